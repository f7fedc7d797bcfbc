#include "passes/hlo/text/Attributes.h"

#include "passes/hlo/Elementwise.h"
#include "passes/hlo/Limits.h"

#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;

namespace spcc::hlo {
namespace {

using List = Attributes::List;

/// Padding has the longest lists.
constexpr int64_t kMaxListSize = 2 * kMaxRank;

bool append(const APInt &value, Type type, List &list) {
  bool isUnsigned = type.isUnsignedInteger() || value.getBitWidth() <= 1;
  std::optional number = llvm::APSInt(value, isUnsigned).tryExtValue();
  list.push_back(number.value_or(0));
  return number && *number >= -kMaxSize && *number <= kMaxSize && list.size() <= kMaxListSize;
}

/// Appends the integers of any kind of list, however it nests.
bool flattenIntegers(Attribute attribute, List &list) {
  if (auto number = dyn_cast<IntegerAttr>(attribute))
    return append(number.getValue(), number.getType(), list);
  if (auto items = dyn_cast<ArrayAttr>(attribute))
    return llvm::all_of(items, [&](Attribute item) { return flattenIntegers(item, list); });
  if (auto array = dyn_cast<DenseArrayAttr>(attribute)) {
    auto appendAll = [&](auto typed) {
      return typed && llvm::all_of(typed.asArrayRef(), [&](int64_t value) {
               return append(APInt(64, value, true), array.getElementType(), list);
             });
    };
    return appendAll(dyn_cast<DenseI64ArrayAttr>(array)) ||
           appendAll(dyn_cast<DenseI32ArrayAttr>(array)) ||
           appendAll(dyn_cast<DenseBoolArrayAttr>(array));
  }
  auto dense = dyn_cast<DenseIntElementsAttr>(attribute);
  return dense && llvm::all_of(dense, [&](const APInt &value) {
           return append(value, dense.getElementType(), list);
         });
}

/// It stops at the largest uint64_t.
uint64_t cellsOf(ShapedType type) {
  uint64_t cells = 1;
  for (uint64_t size : type.getShape())
    cells = llvm::SaturatingMultiply(cells, size);
  return cells;
}

/// Null if the bytes are too few or too many.
DenseElementsAttr fromResource(ShapedType type, ArrayRef<char> bytes) {
  if (type.getElementType().isInteger(1)) {
    if (bytes.size() != cellsOf(type))
      return {};
    return DenseElementsAttr::get(
        type, ArrayRef<bool>(llvm::map_to_vector(bytes, [](char byte) { return byte != 0; })));
  }
  bool isSplat = false;
  if (!DenseElementsAttr::isValidRawBuffer(type, bytes, isSplat) || (isSplat && cellsOf(type) != 1))
    return {};
  return DenseElementsAttr::getFromRawBuffer(type, bytes);
}

} // namespace

Attributes::Attributes(Operation *source) : builder(source->getContext()), source(source) {
  flatten(source->getAttrDictionary());
  if (!source->isRegistered())
    if (auto properties = dyn_cast_if_present<DictionaryAttr>(source->getPropertiesAsAttribute()))
      flatten(properties);
}

void Attributes::flatten(DictionaryAttr attributes) {
  for (NamedAttribute attribute : attributes) {
    StringRef name = attribute.getName();
    auto nested = dyn_cast<DictionaryAttr>(attribute.getValue());
    if (nested && (name.ends_with("_numbers") || name.ends_with("backend_config") ||
                   name == "mhlo.attributes" || name == "window"))
      flatten(nested);
    else
      given.set(name, attribute.getValue());
  }
}

Attribute Attributes::find(StringRef name, bool hasDefault) {
  Attribute value = given.get(name);
  if (!value && !hasDefault)
    refuse("the attribute ", name, " is missing");
  return value;
}

void Attributes::alias(StringRef other, StringRef name) {
  if (Attribute value = given.get(other))
    given.set(name, value);
}

int64_t Attributes::rank() const {
  auto type = source->getNumOperands() == 0
                  ? RankedTensorType()
                  : dyn_cast<RankedTensorType>(source->getOperand(0).getType());
  return type ? type.getRank() : 0;
}

int64_t Attributes::integer(StringRef name, std::optional<int64_t> otherwise) {
  Attribute value = find(name, otherwise.has_value());
  List values;
  if (value && !(isa<IntegerAttr>(value) && flattenIntegers(value, values)))
    refuse(name, " must be an integer of at most 2^62, not ", value);
  int64_t number = values.empty() ? otherwise.value_or(0) : values.front();
  copied.set(name, builder.getI64IntegerAttr(number));
  return number;
}

void Attributes::boolean(StringRef name, std::optional<bool> otherwise) {
  int64_t number = integer(name, otherwise);
  if (number != 0 && number != 1)
    refuse(name, " must be true or false, not ", number);
  copied.set(name, builder.getBoolAttr(number == 1));
}

StringRef Attributes::word(StringRef name, std::optional<StringRef> otherwise) {
  Attribute value = find(name, otherwise.has_value());
  auto text = dyn_cast_if_present<StringAttr>(value);
  if (value && !text)
    refuse(name, " must be a name or a string, not ", value);
  text = builder.getStringAttr(text ? text.getValue() : otherwise.value_or(""));
  copied.set(name, text);
  return text.getValue();
}

List Attributes::list(StringRef name, const std::optional<List> &otherwise) {
  Attribute value = find(name, otherwise.has_value());
  List values;
  if (value && !flattenIntegers(value, values))
    refuse(name, " must be a list of up to ", kMaxListSize, " integers of at most 2^62");
  // Some printers write an empty list for the default.
  if (values.empty())
    values = otherwise.value_or(List());
  copied.set(name, builder.getDenseI64ArrayAttr(values));
  return values;
}

void Attributes::dimensions(std::initializer_list<StringRef> names) {
  for (StringRef name : names)
    list(name, List());
}

void Attributes::padding(size_t rank) {
  List pairs = list("padding", List(2 * rank, 0));
  copied.erase("padding");
  if (pairs.size() != 2 * rank)
    return refuse("padding must have ", rank, " pairs, but has ", pairs.size(), " values");
  std::array<List, 2> sides;
  for (auto [index, amount] : llvm::enumerate(pairs))
    sides[index % 2].push_back(amount);
  copied.set("padding_low", builder.getDenseI64ArrayAttr(sides[0]));
  copied.set("padding_high", builder.getDenseI64ArrayAttr(sides[1]));
}

void Attributes::elements(StringRef name) {
  Attribute value = find(name, false);
  auto elements = dyn_cast_if_present<ElementsAttr>(value);
  if (!elements || !isa<RankedTensorType>(elements.getType()) ||
      isa<DenseStringElementsAttr>(value) ||
      !(isIn(elements.getType(), AnyElement) || elements.getElementType().isIndex()))
    return refuse(name, " must be a tensor of numbers");
  auto type = RankedTensorType::get(elements.getShapedType().getShape(), elements.getElementType());
  auto dense = dyn_cast<DenseElementsAttr>(value);
  if (auto sparse = dyn_cast<SparseElementsAttr>(value)) {
    if (isa<DenseStringElementsAttr>(sparse.getValues()))
      return refuse(name, " must be a tensor of numbers");
    value = SparseElementsAttr::get(type, sparse.getIndices(), sparse.getValues());
  } else if (!type.hasStaticShape() ||
             (cellsOf(type) > kMaxSize / 128 && !(dense && dense.isSplat()))) {
    return refuse(name, " cannot hold all the elements of ", type);
  } else if (dense) {
    value = dense.reshape(type);
  } else if (auto resource = dyn_cast<DenseResourceElementsAttr>(value)) {
    const AsmResourceBlob *blob = resource.getRawHandle().getBlob();
    StringRef key = resource.getRawHandle().getKey();
    if (blob == nullptr)
      return refuse("the file has no data for dense_resource<", key,
                    ">; print the model without eliding large constants");
    if (value = fromResource(type, blob->getData()); !value)
      return refuse("the ", blob->getData().size(), " bytes of dense_resource<", key,
                    "> do not make a ", type);
  }
  copied.set(name, value);
}

} // namespace spcc::hlo
