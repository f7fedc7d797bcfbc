#include "passes/hlo/Ops.h"

using namespace mlir;

namespace spcc::hlo {
namespace {

constexpr StringLiteral kKindAttr = "kind";

// Every op has one syntax: kind(operands) {attributes} ({region}, ...) : type

ParseResult parseOp(OpAsmParser &parser, OperationState &state) {
  StringRef kind;
  if (succeeded(parser.parseOptionalKeyword(&kind)))
    state.addAttribute(kKindAttr, parser.getBuilder().getStringAttr(kind));
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  FunctionType type;
  if (parser.parseOperandList(operands, AsmParser::Delimiter::Paren) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::OptionalParen,
                                     [&] { return parser.parseRegion(*state.addRegion()); }) ||
      parser.parseColonType(type))
    return failure();
  state.addTypes(type.getResults());
  return parser.resolveOperands(operands, type.getInputs(), parser.getNameLoc(), state.operands);
}

void printOp(OpAsmPrinter &printer, Operation *op) {
  if (auto kind = op->getAttrOfType<StringAttr>(kKindAttr))
    printer << ' ' << kind.getValue();
  printer << '(' << op->getOperands() << ')';
  printer.printOptionalAttrDict(op->getAttrDictionary().getValue(), {kKindAttr});
  if (op->getNumRegions() > 0) {
    printer << " (";
    llvm::interleaveComma(op->getRegions(), printer,
                          [&](Region &region) { printer.printRegion(region); });
    printer << ')';
  }
  printer << " : ";
  printer.printFunctionalType(op);
}

} // namespace
} // namespace spcc::hlo

#include "passes/hlo/Dialect.cpp.inc"
#define GET_OP_CLASSES
#include "passes/hlo/Ops.cpp.inc"

namespace spcc::hlo {

void HloDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "passes/hlo/Ops.cpp.inc"
      >();
}

void CustomCallOp::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (getResults().empty())
    effects.emplace_back(MemoryEffects::Write::get());
}

List otherDimensions(int64_t rank, ArrayRef<int64_t> these, ArrayRef<int64_t> those) {
  return llvm::filter_to_vector(llvm::seq(rank), [&](int64_t dimension) {
    return !llvm::is_contained(these, dimension) && !llvm::is_contained(those, dimension);
  });
}

} // namespace spcc::hlo
