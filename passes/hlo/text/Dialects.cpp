#include "passes/hlo/text/Syntax.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"

using namespace mlir;

namespace spcc::hlo {
namespace {

constexpr std::array<StringLiteral, 3> kNames{"mhlo", "stablehlo", "chlo"};

ParseResult parseField(AsmParser &parser, NamedAttrList &fields) {
  StringRef name;
  Attribute value;
  if (parser.parseKeyword(&name) || parser.parseEqual() || parseValue(parser, value))
    return failure();
  fields.set(name, value);
  return success();
}

/// `name = value, ...` up to a closing bracket; a comma may trail.
ParseResult parseFields(AsmParser &parser, function_ref<ParseResult()> parseOptionalEnd,
                        Attribute &value) {
  NamedAttrList fields;
  while (failed(parseOptionalEnd())) {
    if (parseField(parser, fields))
      return failure();
    (void)parser.parseOptionalComma();
  }
  value = fields.getDictionary(parser.getContext());
  return success();
}

/// What follows a `[`.
ParseResult parseItems(AsmParser &parser, SmallVectorImpl<Attribute> &lists) {
  SmallVector<Attribute> items;
  if (failed(parser.parseOptionalRSquare()) && (parser.parseCommaSeparatedList([&] {
        return parseValue(parser, items.emplace_back());
      }) || parser.parseRSquare()))
    return failure();
  lists.push_back(parser.getBuilder().getArrayAttr(items));
  return success();
}

ParseResult parseLists(AsmParser &parser, Attribute &value) {
  SmallVector<Attribute> lists;
  if (parseItems(parser, lists))
    return failure();
  while (succeeded(parser.parseOptionalKeyword("x")) || succeeded(parser.parseOptionalArrow()))
    if (parser.parseLSquare() || parseItems(parser, lists))
      return failure();
  value = lists.size() == 1 ? lists.front() : parser.getBuilder().getArrayAttr(lists);
  return success();
}

ParseResult parseDialectAttribute(DialectAsmParser &parser, Attribute &value) {
  Builder &builder = parser.getBuilder();
  // #mhlo<"comparison_direction EQ">
  if (std::string quoted; succeeded(parser.parseOptionalString(&quoted))) {
    value = builder.getStringAttr(StringRef(quoted).rsplit(' ').second);
    return success();
  }
  StringRef name;
  if (parser.parseKeyword(&name))
    return failure();
  if (name == "encoding") {
    DictionaryAttr fields;
    if (parser.parseLess() || parser.parseAttribute(fields))
      return failure();
    value = readOldEncoding(fields, [&] { return parser.emitError(parser.getNameLoc()); });
    return success(value != nullptr);
  }
  if (llvm::is_contained({"conv", "dot", "gather", "ragged_dot", "scatter"}, name)) {
    if (parser.parseLess())
      return failure();
    if (name == "conv" && failed(parser.parseOptionalKeyword("raw")))
      return parseValue(parser, value);
    return parseFields(parser, [&] { return parser.parseOptionalGreater(); }, value);
  }
  // #mhlo<comparison_direction EQ> or #mhlo.rng_algorithm<PHILOX>. Of any other attribute, which
  // does not change values, MLIR skips the rest.
  (void)parser.parseOptionalLess();
  (void)parser.parseOptionalKeyword(&name);
  value = builder.getStringAttr(name);
  return success();
}

template <size_t Index> class SourceDialect : public Dialect {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SourceDialect)

  explicit SourceDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<SourceDialect>()) {
    allowUnknownOperations();
  }

  static StringRef getDialectNamespace() { return kNames[Index]; }

  std::optional<ParseOpHook> getParseOperationHook(StringRef /*name*/) const override {
    return ParseOpHook(parsePrettyOp);
  }

  Attribute parseAttribute(DialectAsmParser &parser, Type /*type*/) const override {
    Attribute value;
    return succeeded(parseDialectAttribute(parser, value)) ? value : nullptr;
  }

  /// A token only orders effects, and ops run in order anyway. It becomes an empty tensor.
  Type parseType(DialectAsmParser &parser) const override {
    if (succeeded(parser.parseOptionalKeyword("token")))
      return RankedTensorType::get({0}, parser.getBuilder().getI1Type());
    parser.emitError(parser.getNameLoc())
        << "the type " << parser.getFullSymbolSpec() << " is not supported; use tensors and tuples";
    return {};
  }
};

} // namespace

void loadSourceDialects(MLIRContext *context) {
  context->loadDialect<SourceDialect<0>, SourceDialect<1>, SourceDialect<2>>();
}

bool isSourceDialect(StringRef name) { return llvm::is_contained(kNames, name); }

ParseResult parseValue(AsmParser &parser, Attribute &value) {
  Builder &builder = parser.getBuilder();
  if (succeeded(parser.parseOptionalLSquare()))
    return parseLists(parser, value);
  if (succeeded(parser.parseOptionalLess()))
    return parseFields(parser, [&] { return parser.parseOptionalGreater(); }, value);
  if (succeeded(parser.parseOptionalLBrace()))
    return parseFields(parser, [&] { return parser.parseOptionalRBrace(); }, value);
  if (StringRef truth; succeeded(parser.parseOptionalKeyword(&truth, {"true", "false"}))) {
    value = builder.getBoolAttr(truth == "true");
    return success();
  }
  // An integer or a string takes no type here: a colon after it starts the op's.
  int64_t number = 0;
  if (OptionalParseResult parsed = parser.parseOptionalInteger(number); parsed.has_value()) {
    value = builder.getI64IntegerAttr(number);
    return *parsed;
  }
  std::string word;
  if (failed(parser.parseOptionalString(&word))) {
    if (OptionalParseResult parsed = parser.parseOptionalAttribute(value); parsed.has_value())
      return *parsed;
    if (failed(parser.parseOptionalKeywordOrString(&word)))
      return parser.emitError(parser.getCurrentLocation(), "expected a value");
  }
  value = builder.getStringAttr(word);
  return success();
}

} // namespace spcc::hlo
