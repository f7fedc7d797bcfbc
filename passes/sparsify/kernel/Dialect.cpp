#include "passes/sparsify/kernel/Ops.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

#include "passes/sparsify/kernel/Dialect.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "passes/sparsify/kernel/Attributes.cpp.inc"

namespace spcc::kernel {
namespace {

// In the order of spcc_level_kind, of spcc_level_flag's bits, and of spcc_level_part.
constexpr std::array<StringRef, 5> kKinds{"dense", "compressed", "loose_compressed", "singleton",
                                          "two_of_four"};
constexpr std::array<StringRef, 3> kFlags{"nonunique", "nonordered", "soa"};
constexpr std::array<StringRef, 3> kParts{"whole", "floordiv", "mod"};

std::optional<unsigned> parseOneOf(AsmParser &parser, ArrayRef<StringRef> words) {
  StringRef word;
  if (parser.parseOptionalKeyword(&word, words))
    return std::nullopt;
  return llvm::find(words, word) - words.begin();
}

ParseResult parseLevel(AsmParser &parser, Level &level) {
  StringRef dimension;
  if (parser.parseKeyword(&dimension) || dimension.drop_front().getAsInteger(10, level.dimension))
    return failure();
  if (std::optional part = parseOneOf(parser, kParts)) {
    level.part = static_cast<spcc_level_part>(*part);
    if (parser.parseInteger(level.block_size))
      return failure();
  }
  if (parser.parseColon())
    return failure();
  std::optional kind = parseOneOf(parser, kKinds);
  if (!kind)
    return parser.emitError(parser.getCurrentLocation(), "expected a kind of level");
  level.kind = static_cast<spcc_level_kind>(*kind);
  while (std::optional flag = parseOneOf(parser, kFlags))
    level.flags |= 1U << *flag;
  return success();
}

/// Prints each format once, at the head of the module.
struct FormatAliases : OpAsmDialectInterface {
  using OpAsmDialectInterface::OpAsmDialectInterface;
  AliasResult getAlias(Attribute attribute, raw_ostream &out) const override {
    if (!isa<FormatAttr, CpuAttr>(attribute))
      return AliasResult::NoAlias;
    out << (isa<FormatAttr>(attribute) ? "format" : "cpu");
    return AliasResult::OverridableAlias;
  }
};

} // namespace

void KernelDialect::initialize() {
  addAttributes<FormatAttr, CpuAttr>();
  addOperations<
#define GET_OP_LIST
#include "passes/sparsify/kernel/Ops.cpp.inc"
      >();
  addInterfaces<FormatAliases>();
}

Operation *KernelDialect::materializeConstant(OpBuilder &builder, Attribute value, Type type,
                                              Location loc) {
  if (auto parts = dyn_cast<ArrayAttr>(value))
    return complex::ConstantOp::create(builder, loc, type, parts);
  return arith::ConstantOp::materialize(builder, value, type, loc);
}

Attribute FormatAttr::parse(AsmParser &parser, Type /*type*/) {
  SmallVector<Level> levels;
  unsigned positionWidth = 0;
  unsigned coordinateWidth = 0;
  auto parseNext = [&] { return parseLevel(parser, levels.emplace_back(SPCC_DENSE, 0)); };
  if (parser.parseLess() ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parseNext) ||
      parser.parseComma() || parser.parseInteger(positionWidth) || parser.parseComma() ||
      parser.parseInteger(coordinateWidth) || parser.parseGreater())
    return {};
  return get(parser.getContext(), levels, positionWidth, coordinateWidth);
}

void FormatAttr::print(AsmPrinter &printer) const {
  printer << "<[";
  llvm::interleaveComma(getLevels(), printer, [&](const Level &level) {
    printer << 'd' << level.dimension;
    if (level.part != SPCC_WHOLE)
      printer << ' ' << kParts[level.part] << ' ' << level.block_size;
    printer << ": " << kKinds[level.kind];
    for (auto [bit, flag] : llvm::enumerate(kFlags))
      if ((level.flags >> bit) & 1U)
        printer << ' ' << flag;
  });
  printer << "], " << getPositionWidth() << ", " << getCoordinateWidth() << '>';
}

FormatAttr formatOf(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? dyn_cast_if_present<FormatAttr>(tensor.getEncoding()) : nullptr;
}

} // namespace spcc::kernel
