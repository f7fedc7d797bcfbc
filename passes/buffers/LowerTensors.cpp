#include "passes/buffers/Passes.h"
#include "passes/sparsify/kernel/Memory.h"
#include "runtime/Abi.h"
#include "spcc/sparse_tensor.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::buffers {

#define GEN_PASS_DEF_LOWERTENSORS
#include "passes/buffers/Passes.h.inc"

/// Such a tensor may be bare memory. Any other has an `spcc_tensor`.
static bool isPlainMemory(Type type) {
  return !formatOf(type) && cast<TensorType>(type).hasStaticShape();
}

namespace {

/// A tensor becomes two pointers: to the `spcc_tensor` that owns it, which is
/// null for bare memory, and to its values. They travel as one struct, behind a
/// cast to the tensor's type until control flow has been given the new type.
class Lowering {
public:
  Lowering(func::FuncOp function, bool isOpaque)
      : function(function), builder(function.getLoc(), function.getBody()), isOpaque(isOpaque),
        pointer(builder.pointerType()),
        pair(LLVM::LLVMStructType::getLiteral(function.getContext(), {pointer, pointer})),
        argumentCount(function.getNumArguments()) {}

  void run() {
    SmallVector<Operation *> ops;
    function.getBody().walk([&](Operation *op) { ops.push_back(op); });
    enter();
    for (Operation *op : ops) {
      builder.setInsertionPoint(op);
      builder.setLoc(op->getLoc());
      if (std::optional<Values> results = lower(op)) {
        op->replaceAllUsesWith(*results);
        op->erase();
      }
    }
    retype();
  }

private:
  Value tensorOf(Type type, Value owner, Value values) {
    Value both = builder.make<LLVM::PoisonOp>(pair);
    both = builder.make<LLVM::InsertValueOp>(both, owner, ArrayRef<int64_t>{0});
    both = builder.make<LLVM::InsertValueOp>(both, values, ArrayRef<int64_t>{1});
    return builder.make<UnrealizedConversionCastOp>(type, both).getResult(0);
  }
  Value part(Value tensor, int64_t number) {
    Value both = builder.make<UnrealizedConversionCastOp>(pair, tensor).getResult(0);
    return builder.make<LLVM::ExtractValueOp>(both, ArrayRef<int64_t>{number});
  }
  Value ownerOf(Value tensor) { return part(tensor, 0); }
  Value loadPointer(Value base, size_t offset) {
    return builder.load(pointer, builder.field(base, offset));
  }
  Value slot(size_t number) { return loadPointer(slots, number * sizeof(void *)); }

  Value fromHandle(Type type, Value handle) {
    return tensorOf(type, handle, loadPointer(handle, offsetof(rt::Specifier, values)));
  }
  Value own(Type type, Value handle) {
    builder.make<ExitUnlessOp>(builder.isNotNull(handle));
    return fromHandle(type, handle);
  }
  /// Calls a runtime function that takes a context and a type, and makes a tensor.
  Value make(StringRef callee, Type type, ValueRange rest) {
    Values arguments{context, builder.descriptor(type)};
    llvm::append_range(arguments, rest);
    return own(type, builder.call(callee, pointer, arguments));
  }

  void enter() {
    Block &entry = function.front();
    context = entry.addArgument(pointer, function.getLoc());
    slots = entry.addArgument(pointer, function.getLoc());
    for (BlockArgument argument : entry.getArguments().take_front(argumentCount)) {
      Value given = slot(argument.getArgNumber());
      Type type = argument.getType();
      argument.replaceAllUsesWith(isPlainMemory(type) ? tensorOf(type, builder.null(), given)
                                                      : fromHandle(type, given));
    }
    entry.eraseArguments(0, argumentCount);
    function.setType(builder.getFunctionType({pointer, pointer}, builder.getI1Type()));
    function.removeArgAttrsAttr();
    function.removeResAttrsAttr();
    if (Attribute bytes = function->removeAttr(kArenaAttr)) {
      arena = builder.call("spcc_rt_arena", pointer,
                           {context, builder.index(cast<IntegerAttr>(bytes).getInt())});
      builder.make<ExitUnlessOp>(builder.isNotNull(arena));
    }
  }

  void retype() {
    function.walk([&](Operation *op) {
      if (isa<UnrealizedConversionCastOp>(op)) {
        op->replaceAllUsesWith(op->getOperands());
        op->erase();
        return;
      }
      Values defined(op->getResults());
      for (Region &region : op->getRegions())
        llvm::append_range(defined, region.getArguments());
      for (Value value : defined)
        if (isa<TensorType>(value.getType()))
          value.setType(pair);
    });
  }

  std::optional<Values> lower(Operation *op) {
    return TypeSwitch<Operation *, std::optional<Values>>(op)
        .Case<AllocOp, WritableOp, ConstantOp, ConvertOp, PlaceOp, SizeOp, ValueCountOp,
              PositionsOp, CoordinatesOp>([&](auto typed) { return Values{lower(typed)}; })
        .Case<RoutineOp, RequireOp, func::ReturnOp>([&](auto typed) { return lower(typed); })
        .Case([&](OwnOp typed) { return Values{own(typed.getType(), typed.getHandle())}; })
        .Case([&](ValuesOp typed) { return Values{part(typed.getTensor(), 1)}; })
        .Case([&](HandleOp typed) { return Values{ownerOf(typed.getTensor())}; })
        .Case([&](ContextOp) { return Values{context}; })
        .Case<RetainOp, ReleaseOp>([&](auto typed) {
          builder.call(isa<RetainOp>(op) ? "spcc_rt_retain" : "spcc_rt_release", nullptr,
                       {context, ownerOf(typed.getTensor())});
          return Values();
        })
        .Default([](Operation *) { return std::nullopt; });
  }

  Value lower(AllocOp op) {
    Value result = builder.index(resultNumberOf(op));
    if (op.getInResult())
      return tensorOf(op.getType(), builder.null(), slot(argumentCount + resultNumberOf(op)));
    if (std::optional offset = op.getArenaOffset())
      return tensorOf(op.getType(), builder.null(), builder.field(arena, *offset));
    if (op.getPattern())
      return make("spcc_rt_new_like", op.getType(),
                  {builder.words(op.getSizes()), ownerOf(op.getPattern()), result});
    if (isPlainMemory(op.getType()))
      result = builder.index(rt::kNoResult);
    return make("spcc_rt_new_dense", op.getType(), {builder.words(op.getSizes()), result});
  }

  Value lower(WritableOp op) {
    return make("spcc_rt_writable", op.getType(),
                {builder.words(op.getSizes()), ownerOf(op.getSource()), part(op.getSource(), 1)});
  }

  Value lower(ConstantOp op) {
    if (!isSparse(op))
      return tensorOf(op.getType(), builder.null(), builder.address(op.getValue()));
    Value constant = builder.make<SparseAddressOp>(op.getValue(), op.getType());
    return own(op.getType(), builder.call("spcc_rt_constant", pointer, {context, constant}));
  }

  Value lower(ConvertOp op) {
    Value source = ownerOf(op.getSource());
    if (!isOpaque)
      return make("spcc_rt_convert", op.getType(), {source, builder.index(resultNumberOf(op))});
    Value converted =
        builder.call("newSparseTensor", pointer,
                     {builder.descriptor(op.getType()),
                      builder.number(builder.getI32Type(), SPCC_SPARSE_TO_SPARSE), source});
    return own(op.getType(), builder.call("spcc_rt_adopt", pointer, {context, converted}));
  }

  Value lower(PlaceOp op) {
    Values parts = llvm::map_to_vector(op.getParts(), [&](Value part) { return ownerOf(part); });
    return make("spcc_rt_place", op.getType(),
                {builder.words(op.getSizes()), builder.index(std::ssize(parts)),
                 builder.words(parts), builder.words(op.getOffsets()),
                 builder.index(resultNumberOf(op))});
  }

  Value lower(SizeOp op) {
    Value handle = ownerOf(op.getTensor());
    Value dimension = builder.index(static_cast<int64_t>(op.getDimension()));
    if (int64_t size = op.getTensor().getType().getDimSize(op.getDimension());
        ShapedType::isStatic(size))
      return builder.index(size);
    if (isOpaque && isSparse(op.getTensor()))
      return builder.call("sparseDimSize", builder.getIndexType(), {handle, dimension});
    return builder.load(builder.getIndexType(), loadPointer(handle, offsetof(rt::Specifier, sizes)),
                        dimension);
  }

  Value lower(ValueCountOp op) {
    return builder.load(builder.getIndexType(), builder.field(ownerOf(op.getTensor()),
                                                              offsetof(rt::Specifier, valueCount)));
  }

  /// `outputs` is how many words `accessor` writes; the first is the array.
  Value levelArray(Value tensor, uint64_t level, size_t offset, StringRef accessor,
                   size_t outputs) {
    if (!isOpaque)
      return loadPointer(loadPointer(ownerOf(tensor), offsetof(rt::Specifier, levels)),
                         (level * sizeof(rt::LevelArrays)) + offset);
    Values arguments{ownerOf(tensor), builder.index(static_cast<int64_t>(level))};
    for (size_t output = 0; output < outputs; ++output)
      arguments.push_back(builder.stack(pointer));
    builder.call(accessor, builder.getI32Type(), arguments);
    return builder.load(pointer, arguments[2]);
  }
  Value lower(PositionsOp op) {
    return levelArray(op.getTensor(), op.getLevel(), offsetof(rt::LevelArrays, positions),
                      "sparsePositions", 2);
  }
  Value lower(CoordinatesOp op) {
    return levelArray(op.getTensor(), op.getLevel(), offsetof(rt::LevelArrays, coordinates),
                      "sparseCoordinates", 3);
  }

  Values lower(RoutineOp op) {
    Values arguments{context};
    for (Value argument : op.getArguments())
      arguments.push_back(isa<TensorType>(argument.getType())
                              ? part(argument, isSparse(argument) ? 0 : 1)
                              : argument);
    Values results;
    ValueRange rest = op.getSizes();
    for (Value result : op.getResults()) {
      Value sizes = builder.words(rest.take_front(tensorTypeOf(result).getRank()));
      rest = rest.drop_front(tensorTypeOf(result).getRank());
      if (isSparse(result)) {
        results.push_back(builder.stack(pointer));
        arguments.append({builder.descriptor(result.getType()), sizes, results.back()});
      } else {
        results.push_back(
            make("spcc_rt_new_dense", result.getType(), {sizes, builder.index(rt::kNoResult)}));
        arguments.push_back(part(results.back(), 1));
      }
    }
    builder.callOrExit(op.getCallee(), arguments);
    for (auto [lowered, result] : llvm::zip(results, op.getResults()))
      if (isSparse(result))
        lowered = fromHandle(result.getType(), builder.load(pointer, lowered));
    return results;
  }

  Values lower(RequireOp op) {
    std::string kinds;
    for (Type type : op.getValues().getTypes())
      kinds += type.isF64() ? "f" : StringRef(op.getIsUnsigned() ? "u" : "i");
    builder.ifThen(builder.unlikely(builder.negate(op.getCondition())), [&] {
      builder.call("spcc_rt_fail", nullptr,
                   {context, builder.address(op.getMessageAttr()),
                    builder.address(builder.getStringAttr(kinds)), builder.words(op.getValues())});
      builder.make<ExitUnlessOp>(builder.boolean(false));
    });
    return {};
  }

  Values lower(func::ReturnOp op) {
    for (auto [number, result] : llvm::enumerate(op.getOperands())) {
      RankedTensorType type = tensorTypeOf(result);
      if (!isPlainMemory(type)) {
        builder.callOrExit("spcc_rt_set_result", {context, builder.index(number), ownerOf(result)});
        continue;
      }
      Value target = slot(argumentCount + number);
      Value values = part(result, 1);
      builder.ifThen(builder.make<LLVM::ICmpOp>(LLVM::ICmpPredicate::ne, target, values), [&] {
        builder.copy(target, values, type.getElementType(), builder.product(builder.sizes(result)));
      });
    }
    builder.make<func::ReturnOp>(builder.boolean(true));
    return {};
  }

  func::FuncOp function;
  MemoryBuilder builder;
  bool isOpaque;
  Type pointer;
  Type pair;
  unsigned argumentCount;
  Value context;
  Value slots;
  Value arena;
};

struct LowerTensorsPass : impl::LowerTensorsBase<LowerTensorsPass> {
  using LowerTensorsBase::LowerTensorsBase;

  void runOnOperation() override {
    if (getOperation()->hasAttr(kSignatureAttr))
      Lowering(getOperation(), runtimeStorage).run();
  }
};

} // namespace
} // namespace spcc::buffers
