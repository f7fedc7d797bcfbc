#include "codegen/ConstantData.h"

#include "codegen/Types.h"

using namespace llvm;

namespace spcc::codegen {

Constant *ConstantData::int32(int32_t value) const {
  return ConstantInt::getSigned(Type::getInt32Ty(module.getContext()), value);
}

Constant *ConstantData::int64(int64_t value) const {
  return ConstantInt::getSigned(Type::getInt64Ty(module.getContext()), value);
}

Constant *ConstantData::null() const {
  return ConstantPointerNull::get(PointerType::getUnqual(module.getContext()));
}

Constant *ConstantData::offset(Constant *address, int64_t bytes) const {
  return ConstantExpr::getGetElementPtr(Type::getInt8Ty(module.getContext()), address,
                                        int64(bytes));
}

Constant *ConstantData::fields(ArrayRef<Constant *> values) const {
  return ConstantStruct::getAnon(module.getContext(), values);
}

Constant *ConstantData::record(ArrayRef<Constant *> values) {
  return add(fields(values), "record");
}

Constant *ConstantData::string(StringRef text) {
  GlobalVariable *global = add(ConstantDataArray::getString(module.getContext(), text), "string");
  global->setAlignment(Align(1));
  return global;
}

Constant *ConstantData::sizes(ArrayRef<int64_t> values) {
  GlobalVariable *global = add(ConstantDataArray::get(module.getContext(), values), "sizes");
  global->setAlignment(Align::Of<int64_t>());
  return global;
}

Constant *ConstantData::bytes(StringRef memory) {
  GlobalVariable *global =
      add(ConstantDataArray::getString(module.getContext(), memory, /*AddNull=*/false), "bytes");
  global->setAlignment(Align(64));
  return global;
}

Constant *ConstantData::type(mlir::RankedTensorType type) {
  Constant *&address = types[type];
  if (address)
    return address;
  RuntimeType runtime(type);
  Constant *shape = sizes(ArrayRef(runtime->shape, runtime->rank));
  auto levels =
      map_to_vector(ArrayRef(runtime->levels, runtime->level_count), [&](const spcc_level &level) {
        return fields({int32(level.kind), int32(level.dimension), int32(level.flags),
                       int32(level.part), int32(level.block_size)});
      });
  address = record({int32(runtime->element), int32(runtime->rank), shape,
                    int32(runtime->level_count), levels.empty() ? null() : record(levels),
                    int32(runtime->position_width), int32(runtime->coordinate_width)});
  return address;
}

Constant *ConstantData::slot() {
  GlobalVariable *global = add(null(), "slot");
  global->setConstant(false);
  return global;
}

GlobalVariable *ConstantData::add(Constant *value, StringRef name) {
  return new GlobalVariable(module, value->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, value, name);
}

} // namespace spcc::codegen
