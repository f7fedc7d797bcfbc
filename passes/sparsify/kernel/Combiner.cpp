#include "passes/sparsify/kernel/Combiner.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace spcc::kernel {

static Attribute neutralElement(Operation *op) {
  if (!isa<complex::AddOp, complex::MulOp>(op))
    return isa<arith::MaxNumFOp, arith::MinNumFOp>(op) || !op->hasTrait<OpTrait::IsCommutative>()
               ? nullptr
               : arith::getNeutralElement(op).value_or(nullptr);
  Type part = cast<ComplexType>(op->getResult(0).getType()).getElementType();
  return ArrayAttr::get(op->getContext(), {FloatAttr::get(part, isa<complex::MulOp>(op) ? 1 : 0),
                                           FloatAttr::get(part, 0.0)});
}

std::optional<Monoid> Monoid::of(Region &combiner) {
  if (combiner.empty() || combiner.getNumArguments() != 2)
    return std::nullopt;
  Block &block = combiner.front();
  Operation *op = block.back().getOperand(0).getDefiningOp();
  if (!op || op->getNumOperands() != 2 || op->getNumResults() != 1 ||
      !std::ranges::is_permutation(Values(op->getOperands()), Values(block.getArguments())))
    return std::nullopt;
  Attribute neutral = neutralElement(op);
  return neutral ? std::optional(Monoid(op, neutral)) : std::nullopt;
}

template <class... Ops> static bool isOneOf(OperationName name) {
  return ((name.getTypeID() == TypeID::get<Ops>()) || ...);
}

bool Monoid::isSum() const { return isOneOf<arith::AddFOp, arith::AddIOp, complex::AddOp>(name); }

bool Monoid::isProduct() const {
  return isOneOf<arith::MulFOp, arith::MulIOp, complex::MulOp>(name);
}

bool Monoid::isIdempotent() const {
  return !isSum() && !isProduct() && !isOneOf<arith::XOrIOp>(name);
}

bool Monoid::isIdentity(Value value) const {
  Attribute constant;
  return isSum() ? isZero(value)
                 : matchPattern(value, m_Constant(&constant)) && constant == neutral;
}

Value Monoid::identity(Builder &builder) const {
  // Only -0 leaves a sum of negative zeros as it is.
  Attribute value = isOneOf<arith::AddFOp>(name) ? FloatAttr::get(type, -0.0) : neutral;
  auto *dialect = type.getContext()->getLoadedDialect<KernelDialect>();
  return dialect->materializeConstant(builder, value, type, builder.getLoc())->getResult(0);
}

Value Monoid::combine(Builder &builder, Value earlier, Value later) const {
  if (isOneOf<arith::AddFOp>(name)) {
    // On AArch64 the sum's flag alone would fuse a product that must be rounded.
    auto product = later.getDefiningOp<arith::MulFOp>();
    return builder.make<arith::AddFOp>(
        earlier, later, product ? product.getFastmath() : arith::FastMathFlags::contract);
  }
  OperationState state(builder.getLoc(), name, {earlier, later}, earlier.getType());
  return builder.OpBuilder::create(state)->getResult(0);
}

bool isZero(Value value) {
  if (auto pair = value.getDefiningOp<complex::CreateOp>())
    return llvm::all_of(pair.getOperands(), isZero);
  if (auto constant = value.getDefiningOp<complex::ConstantOp>())
    return llvm::all_of(constant.getValue(),
                        [](Attribute part) { return matchPattern(part, m_AnyZeroFloat()); });
  return matchPattern(value, m_Zero()) || matchPattern(value, m_AnyZeroFloat());
}

} // namespace spcc::kernel
