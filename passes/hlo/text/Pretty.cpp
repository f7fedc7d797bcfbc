#include "passes/hlo/Elementwise.h"
#include "passes/hlo/text/Syntax.h"
#include "passes/hlo/text/Translate.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace spcc::hlo {
namespace {

/// The generic name of an attribute that a pretty form abbreviates, or that it leaves unnamed:
/// "0" and "1" are the first and second bare words or strings.
struct Abbreviation {
  StringLiteral op;
  StringLiteral pretty;
  StringLiteral generic;
};
constexpr auto kAbbreviations = std::to_array<Abbreviation>({
    {"broadcast", "sizes", "broadcast_sizes"},
    {"broadcast_in_dim", "dims", "broadcast_dimensions"},
    {"compare", "0", "comparison_direction"},
    {"compare", "1", "compare_type"},
    {"concatenate", "dim", "dimension"},
    {"dynamic_broadcast_in_dim", "dims", "broadcast_dimensions"},
    {"dynamic_iota", "dim", "iota_dimension"},
    {"dynamic_slice", "sizes", "slice_sizes"},
    {"einsum", "config", "einsum_config"},
    {"fft", "type", "fft_type"},
    {"fft", "length", "fft_length"},
    {"get_dimension_size", "dim", "dimension"},
    {"iota", "dim", "iota_dimension"},
    {"pad", "low", "edge_padding_low"},
    {"pad", "high", "edge_padding_high"},
    {"pad", "interior", "interior_padding"},
    {"reverse", "dims", "dimensions"},
    {"rng", "distribution", "rng_distribution"},
    {"rng_bit_generator", "algorithm", "rng_algorithm"},
    {"set_dimension_size", "dim", "dimension"},
    {"transpose", "dims", "permutation"},
    {"unary_einsum", "config", "einsum_config"},
});

class PrettyParser {
public:
  PrettyParser(OpAsmParser &parser, OperationState &state)
      : parser(parser), builder(parser.getBuilder()), state(state),
        name(state.name.stripDialect()) {}

  ParseResult parse() {
    if (name == "constant" && failed(parser.parseOptionalLParen()))
      return parseConstant();
    if (name == "constant")
      return failure(parser.parseRParen() || parseUsual());
    if (name == "reduce")
      return parseReduce();
    if (name == "while")
      return parseWhile();
    return name == "scan" ? parseScan() : parseUsual();
  }

private:
  /// Nearly every op is a sequence of operands and attributes, then a colon and types.
  ParseResult parseUsual() {
    SMLoc start = parser.getCurrentLocation();
    if (parseItems())
      return failure();
    // With no operands, these have no types either.
    if (operands.empty() && (name == "return" || name == "optimization_barrier"))
      return success();
    if (failed(parser.parseOptionalColon()))
      return parser.emitError(parser.getCurrentLocation(), "expected ':' and the types");
    return parseTypes(start);
  }

  ParseResult parseItems() {
    for (bool needed = false;; needed = succeeded(parser.parseOptionalComma())) {
      SMLoc before = parser.getCurrentLocation();
      if (parseOptionalItem())
        return failure();
      if (parser.getCurrentLocation() == before)
        return needed ? parser.emitError(before, "expected an operand or an attribute") : success();
      if (name == "optimization_barrier" && *before.getPointer() == '(')
        return success();
    }
  }

  ParseResult parseOptionalItem() {
    OpAsmParser::UnresolvedOperand operand;
    if (OptionalParseResult parsed = parser.parseOptionalOperand(operand); parsed.has_value()) {
      operands.push_back(operand);
      return *parsed;
    }
    if (succeeded(parser.parseOptionalLParen()))
      return failure((name == "composite" ? parseRegions() : parseItems()) || parser.parseRParen());
    if (succeeded(parser.parseOptionalLSquare()))
      return name == "slice" ? parseRanges()
                             : failure(parseNamed("index") || parser.parseRSquare());
    if (StringAttr symbol; succeeded(parser.parseOptionalSymbolName(symbol))) {
      set("call_target_name", symbol);
      return success();
    }
    std::string word;
    if (failed(parser.parseOptionalKeywordOrString(&word)))
      return parser.parseOptionalAttrDict(state.attributes);
    if (succeeded(parser.parseOptionalEqual()))
      return parseNamed(word);
    set(std::to_string(bareWords++), builder.getStringAttr(word));
    return success();
  }

  ParseResult parseRegions() {
    return parser.parseCommaSeparatedList([&] { return parser.parseRegion(*state.addRegion()); });
  }

  ParseResult parseNamed(StringRef key) {
    Attribute value;
    if (parseValue(parser, value))
      return failure();
    set(key, value);
    return success();
  }

  /// `start:limit:stride, ...]`
  ParseResult parseRanges() {
    SmallVector<int64_t> starts;
    SmallVector<int64_t> limits;
    SmallVector<int64_t> strides;
    auto parseRange = [&] {
      strides.push_back(1);
      return failure(
          parser.parseInteger(starts.emplace_back()) || parser.parseColon() ||
          parser.parseInteger(limits.emplace_back()) ||
          (succeeded(parser.parseOptionalColon()) && parser.parseInteger(strides.back())));
    };
    if (failed(parser.parseOptionalRSquare()) &&
        (parser.parseCommaSeparatedList(parseRange) || parser.parseRSquare()))
      return failure();
    set("start_indices", builder.getDenseI64ArrayAttr(starts));
    set("limit_indices", builder.getDenseI64ArrayAttr(limits));
    set("strides", builder.getDenseI64ArrayAttr(strides));
    return success();
  }

  ParseResult parseTypes(SMLoc start) {
    SmallVector<Type> types;
    if (parser.parseTypeList(types) || parser.parseOptionalArrowTypeList(state.types))
      return failure();
    if (auto function = dyn_cast<FunctionType>(types.front()); function && types.size() == 1) {
      types.assign(function.getInputs());
      state.types.assign(function.getResults());
    } else if (state.types.empty()) {
      expandShortTypes(types);
    }
    return parser.resolveOperands(operands, types, start, state.operands);
  }

  /// Turns the types that a short form lists into those of the operands, and sets the results'.
  void expandShortTypes(SmallVector<Type> &types) {
    if (name == "return" || name == "trace")
      return;
    if (name == "optimization_barrier") {
      state.addTypes(types);
      return;
    }
    Type result = types.pop_back_val();
    state.addTypes(result);
    auto tensor = dyn_cast<RankedTensorType>(result);
    if (auto tuple = dyn_cast<TupleType>(result); tuple && name == "tuple")
      types.assign(tuple.getTypes());
    else if (tensor && name == "complex")
      types.assign(2, tensor.clone(resultElement(Kind::Real, tensor.getElementType())));
    else if (types.size() < operands.size())
      types.resize(operands.size(), result);
  }

  ParseResult parseConstant() {
    ElementsAttr value;
    if (parser.parseOptionalAttrDict(state.attributes) || parser.parseAttribute(value))
      return failure();
    set("value", value);
    state.addTypes(value.getType());
    return success();
  }

  /// `(%x init: %a), ... [applies OP] across dimensions = [...] : type [reducer(%p, %q) ... {}]`
  ParseResult parseReduce() {
    SmallVector<OpAsmParser::UnresolvedOperand> inits;
    auto parsePair = [&] {
      return failure(parser.parseLParen() || parser.parseOperand(operands.emplace_back()) ||
                     parser.parseKeyword("init") || parser.parseColon() ||
                     parser.parseOperand(inits.emplace_back()) || parser.parseRParen());
    };
    StringRef applied;
    if (parser.parseCommaSeparatedList(parsePair) ||
        (succeeded(parser.parseOptionalKeyword("applies")) && parser.parseKeyword(&applied)) ||
        parser.parseKeyword("across"))
      return failure();
    operands.append(inits);
    if (parseUsual())
      return failure();
    if (!applied.empty()) {
      buildReducer(applied);
      return success();
    }
    if (parser.parseKeyword("reducer"))
      return failure();
    SmallVector<OpAsmParser::Argument> arguments(2 * inits.size());
    for (size_t index = 0; index < inits.size(); ++index)
      if (parser.parseLParen() || parser.parseArgument(arguments[index], true) ||
          parser.parseComma() || parser.parseArgument(arguments[inits.size() + index], true) ||
          parser.parseRParen())
        return failure();
    return parser.parseRegion(*state.addRegion(), arguments);
  }

  void buildReducer(StringRef applied) {
    Type scalar = state.operands.back().getType();
    Location location = state.location;
    OpBuilder inner(builder.getContext());
    Block *body = inner.createBlock(state.addRegion(), {}, {scalar, scalar}, {location, location});
    Operation *op =
        inner.create(location, inner.getStringAttr(applied), body->getArguments(), scalar);
    inner.create(location, inner.getStringAttr("stablehlo.return"), op->getResults());
  }

  /// `(%carried = %init, ...) : types [attributes {...}] cond {...} do {...}`
  ParseResult parseWhile() {
    SmallVector<OpAsmParser::Argument> arguments;
    if (parser.parseAssignmentList(arguments, operands) ||
        (!operands.empty() && parser.parseColonTypeList(state.types)) ||
        parser.resolveOperands(operands, state.types, parser.getNameLoc(), state.operands))
      return failure();
    for (auto [argument, type] : llvm::zip(arguments, state.types))
      argument.type = type;
    return failure(parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
                   parser.parseKeyword("cond") ||
                   parser.parseRegion(*state.addRegion(), arguments) || parser.parseKeyword("do") ||
                   parser.parseRegion(*state.addRegion(), arguments));
  }

  /// `(%x, ...) inits (%a, ...) dimension = 0 [attributes {...}] {...} : type`
  ParseResult parseScan() {
    SmallVector<OpAsmParser::UnresolvedOperand> inits;
    if (parser.parseOperandList(operands, AsmParser::Delimiter::Paren) ||
        parser.parseKeyword("inits") || parser.parseOperandList(inits, AsmParser::Delimiter::Paren))
      return failure();
    set("operandSegmentSizes", builder.getDenseI32ArrayAttr({static_cast<int32_t>(operands.size()),
                                                             static_cast<int32_t>(inits.size())}));
    operands.append(inits);
    for (StringRef key; succeeded(parser.parseOptionalKeyword(&key));) {
      if (key == "attributes" ? parser.parseOptionalAttrDict(state.attributes)
                              : ParseResult(failure(parser.parseEqual() || parseNamed(key))))
        return failure();
      (void)parser.parseOptionalComma();
    }
    return failure(parser.parseRegion(*state.addRegion()) || parseUsual());
  }

  void set(StringRef key, Attribute value) {
    for (const Abbreviation &known : kAbbreviations)
      if (known.op == name && known.pretty == key)
        key = known.generic;
    if (!key.empty())
      state.attributes.set(key, value);
  }

  OpAsmParser &parser;
  Builder &builder;
  OperationState &state;
  StringRef name;
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  unsigned bareWords = 0;
};

} // namespace

ParseResult parsePrettyOp(OpAsmParser &parser, OperationState &state) {
  // The syntax of an op that is left out may be anything, so it is refused first.
  if (failed(checkKnown(state.name, state.location)))
    return failure();
  return PrettyParser(parser, state).parse();
}

} // namespace spcc::hlo
