#include "passes/hlo/text/Catalog.h"

#include "passes/hlo/Elementwise.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace spcc::hlo {
namespace {

using List = Attributes::List;

void readComparison(Attributes &a) {
  StringRef direction = a.word("comparison_direction");
  StringRef type = a.word("compare_type", "NOTYPE");
  a.copied.clear();
  if (std::optional kind = kindNamed(direction); !kind || !isComparison(*kind))
    return a.refuse("the direction ", direction, " is not EQ, NE, LT, LE, GT or GE");
  Type element = getElementTypeOrSelf(a.source->getOperand(0));
  if (!isIn(element, comparedAs(type)))
    return a.refuse("compare_type ", type, " does not suit elements of type ", element);
  a.copied.set("kind", a.builder.getStringAttr(direction));
  if (type == "TOTALORDER")
    a.copied.set("total_order", a.builder.getUnitAttr());
}

/// chlo.broadcast_OP becomes the derived op `broadcasting`, whose options are those of OP.
void readBroadcasting(Attributes &a) {
  StringRef name = a.source->getName().stripDialect().split('_').second;
  if (name == "compare")
    readComparison(a);
  else
    a.copied.set("kind", a.builder.getStringAttr(name));
  a.dimensions({"broadcast_dimensions"});
}

void readReducePrecision(Attributes &a) {
  if (auto format = dyn_cast_if_present<StringAttr>(a.given.get("format"))) {
    StringRef text = format.getValue();
    int32_t exponent = 0;
    int32_t mantissa = 0;
    if (!text.consume_front("e") || text.consumeInteger(10, exponent) || !text.consume_front("m") ||
        text.getAsInteger(10, mantissa))
      return a.refuse("the format must be like e5m10, not ", format.getValue());
    a.given.set("exponent_bits", a.builder.getI64IntegerAttr(exponent));
    a.given.set("mantissa_bits", a.builder.getI64IntegerAttr(mantissa));
  }
  a.integer("exponent_bits");
  a.integer("mantissa_bits");
}

void readDot(Attributes &a) {
  for (std::string role : {"batching", "contracting"}) {
    std::string lhs = "lhs_" + role + "_dimensions";
    std::string rhs = "rhs_" + role + "_dimensions";
    if (Attribute pretty = a.given.get(role + "_dims")) {
      auto sides = dyn_cast<ArrayAttr>(pretty);
      if (!sides || sides.size() != 2 || !isa<ArrayAttr>(sides[0]))
        return a.refuse(role, "_dims must be like [1] x [0]");
      a.given.set(lhs, sides[0]);
      a.given.set(rhs, sides[1]);
    }
    a.dimensions({lhs, rhs});
  }
}

/// One operand's part of `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`.
struct Layout {
  std::array<StringRef, 2> letters;
  std::array<StringRef, 2> names;
  StringRef spatial;

  void unpack(Attribute pretty, Attributes &a) const {
    auto labels = dyn_cast<ArrayAttr>(pretty);
    if (!labels || labels.size() < 2)
      return a.refuse("each part of dim_numbers needs ", letters[0], " and ", letters[1]);
    auto positionOf = [&](Attribute label) -> int64_t {
      const auto *found = llvm::find(labels, label);
      if (found == labels.end())
        a.refuse("a part of dim_numbers lacks ", label);
      return found - labels.begin();
    };
    for (auto [letter, name] : llvm::zip(letters, names))
      a.given.set(name, a.builder.getI64IntegerAttr(positionOf(a.builder.getStringAttr(letter))));
    List positions;
    while (positions.size() < labels.size() - 2 && !a.failed())
      positions.push_back(positionOf(a.builder.getI64IntegerAttr(positions.size())));
    a.given.set(spatial, a.builder.getDenseI64ArrayAttr(positions));
  }
};

constexpr std::array<Layout, 3> kLayouts{{
    {{"b", "f"}, {"input_batch_dimension", "input_feature_dimension"}, "input_spatial_dimensions"},
    {{"i", "o"},
     {"kernel_input_feature_dimension", "kernel_output_feature_dimension"},
     "kernel_spatial_dimensions"},
    {{"b", "f"},
     {"output_batch_dimension", "output_feature_dimension"},
     "output_spatial_dimensions"},
}};

void readConvolution(Attributes &a) {
  a.alias("dim_numbers", "dimension_numbers");
  a.alias("stride", "window_strides");
  a.alias("pad", "padding");
  a.alias("lhs_dilate", "lhs_dilation");
  a.alias("rhs_dilate", "rhs_dilation");
  a.alias("reverse", "window_reversal");
  auto pretty = dyn_cast_if_present<ArrayAttr>(a.given.get("dimension_numbers"));
  for (auto [index, layout] : llvm::enumerate(kLayouts)) {
    if (pretty && pretty.size() == kLayouts.size())
      layout.unpack(pretty[index], a);
    for (StringRef name : layout.names)
      a.integer(name);
    a.dimensions({layout.spatial});
  }
  size_t rank = std::max<int64_t>(a.rank() - 2, 0);
  for (StringRef name : {"window_strides", "lhs_dilation", "rhs_dilation"})
    a.list(name, List(rank, 1));
  a.list("window_reversal", List(rank, 0));
  a.padding(rank);
  a.integer("feature_group_count", 1);
  a.integer("batch_group_count", 1);
}

void readWindow(Attributes &a) {
  a.list("window_dimensions");
  for (StringRef name : {"window_strides", "base_dilations", "window_dilations"})
    a.list(name, List(a.rank(), 1));
  a.padding(a.rank());
}

void readGather(Attributes &a) {
  a.dimensions({"offset_dims", "collapsed_slice_dims", "operand_batching_dims",
                "start_indices_batching_dims", "start_index_map", "slice_sizes"});
  a.integer("index_vector_dim", 0);
}

void readScatter(Attributes &a) {
  a.dimensions({"update_window_dims", "inserted_window_dims", "input_batching_dims",
                "scatter_indices_batching_dims", "scatter_dims_to_operand_dims"});
  a.integer("index_vector_dim", 0);
}

void readSort(Attributes &a) {
  if (int64_t dimension = a.integer("dimension", -1); dimension < 0 && dimension >= -a.rank())
    a.copied.set("dimension", a.builder.getI64IntegerAttr(dimension + a.rank()));
}

void readMap(Attributes &a) {
  List all = llvm::to_vector(llvm::seq(a.rank()));
  if (a.list("dimensions", all) != all)
    a.refuse("dimensions must list all ", a.rank(), " dimensions in order");
  a.copied.clear();
}

void readTriangularSolve(Attributes &a) {
  for (StringRef name : {"left_side", "lower", "unit_diagonal"})
    a.boolean(name);
  a.word("transpose_a");
}

void readCustomCall(Attributes &a) {
  a.word("call_target_name");
  NamedAttrList options;
  for (NamedAttribute option : a.given)
    if (isa<IntegerAttr, FloatAttr, StringAttr>(option.getValue()) &&
        !a.copied.get(option.getName()))
      options.push_back(option);
  a.copied.set("options", options.getDictionary(a.builder.getContext()));
}

void readBatchNorm(Attributes &a) {
  a.integer("feature_index");
  if (auto epsilon = dyn_cast_if_present<FloatAttr>(a.given.get("epsilon")))
    a.copied.set("epsilon", epsilon);
  else
    a.refuse("epsilon must be given, as a float");
}

void readConstantLike(Attributes &a) {
  auto value = dyn_cast_if_present<TypedAttr>(a.given.get("value"));
  if (!value || isa<ShapedType>(value.getType()))
    return a.refuse("value must be a number");
  a.copied.set("value", value);
}

void readRngAlgorithm(Attributes &a) {
  // Until 2022 it was a number.
  constexpr std::array<StringRef, 3> kNames{"DEFAULT", "THREE_FRY", "PHILOX"};
  if (auto number = dyn_cast_if_present<IntegerAttr>(a.given.get("rng_algorithm"));
      number && number.getValue().ult(kNames.size()))
    a.given.set("rng_algorithm", a.builder.getStringAttr(kNames[number.getValue().getZExtValue()]));
  if (StringRef name = a.word("rng_algorithm"); !llvm::is_contained(kNames, name))
    a.refuse("the algorithm ", name, " is not DEFAULT, THREE_FRY or PHILOX");
}

void readTopK(Attributes &a) {
  a.integer("k");
  a.boolean("largest", true);
}

void readScan(Attributes &a) {
  a.integer("dimension");
  a.integer("scan_dim_size", -1);
  a.boolean("is_reverse", false);
  a.boolean("is_associative", false);
  a.alias("operand_segment_sizes", "operandSegmentSizes");
  a.list("operandSegmentSizes");
}

void readDimension(Attributes &a) { a.integer("dimension"); }
void readIota(Attributes &a) { a.integer("iota_dimension"); }
void readDimensions(Attributes &a) { a.list("dimensions"); }
void readEinsum(Attributes &a) { a.word("einsum_config"); }

constexpr StringRef kDerived = "derived";

constexpr auto kCatalog = std::to_array<CatalogEntry>({
    {"bitcast_convert", "bitcast_convert", 1},
    {"broadcast_in_dim", "broadcast_in_dim", 1, [](Attributes &a) { a.list("broadcast_dimensions"); }},
    {"case", "case", 1, nullptr, kAny, kAny},
    {"cholesky", "cholesky", 1, [](Attributes &a) { a.boolean("lower", false); }},
    {"compare", "elementwise", 2, readComparison},
    {"concatenate", "concatenate", kAny, readDimension},
    {"constant", "constant", 0, [](Attributes &a) { a.elements("value"); }},
    {"convolution", "convolution", 2, readConvolution},
    {"custom_call", "custom_call", kAny, readCustomCall, kAny},
    {"dot_general", "dot_general", 2, readDot},
    {"dynamic_broadcast_in_dim", "dynamic_broadcast_in_dim", 2,
     [](Attributes &a) {
       a.list("broadcast_dimensions");
       a.dimensions({"known_nonexpanding_dimensions"});
     }},
    {"dynamic_gather", "gather", 3, readGather},
    {"dynamic_iota", "dynamic_iota", 1, readIota},
    {"dynamic_pad", "dynamic_pad", 5},
    {"dynamic_reshape", "dynamic_reshape", 2},
    {"dynamic_slice", "dynamic_slice", kAny, [](Attributes &a) { a.list("slice_sizes"); }},
    {"dynamic_update_slice", "dynamic_update_slice", kAny},
    {"fft", "fft", 1,
     [](Attributes &a) {
       a.word("fft_type");
       a.list("fft_length");
     }},
    {"gather", "gather", 2, readGather},
    {"get_dimension_size", "get_dimension_size", 1, readDimension},
    {"if", "if", 1, nullptr, kAny, 2},
    {"iota", "iota", 0, readIota},
    {"map", "map", kAny, readMap, 1, 1},
    {"pad", "pad", 2,
     [](Attributes &a) { a.dimensions({"edge_padding_low", "edge_padding_high", "interior_padding"}); }},
    {"real_dynamic_slice", "real_dynamic_slice", 4},
    {"reduce", "reduce", kAny, readDimensions, kAny, 1},
    {"reduce_precision", "reduce_precision", 1, readReducePrecision},
    {"reduce_window", "reduce_window", kAny, readWindow, kAny, 1},
    {"reshape", "reshape", 1},
    {"return", "return", kAny, nullptr, 0},
    {"reverse", "reverse", 1, readDimensions},
    {"scatter", "scatter", kAny, readScatter, kAny, 1},
    {"slice", "slice", 1,
     [](Attributes &a) { a.dimensions({"start_indices", "limit_indices", "strides"}); }},
    {"sort", "sort", kAny, readSort, kAny, 1},
    {"transpose", "transpose", 1, [](Attributes &a) { a.list("permutation"); }},
    {"triangular_solve", "triangular_solve", 2, readTriangularSolve},
    {"while", "while", kAny, nullptr, kAny, 2},

    {"_asin_acos_kernel", kDerived, 1},
    {"add_dependency", kDerived, 2},
    {"after_all", kDerived, kAny},
    {"batch_norm_grad", kDerived, 5, readBatchNorm, 3},
    {"batch_norm_inference", kDerived, 5, readBatchNorm},
    {"batch_norm_training", kDerived, 3, readBatchNorm, 3},
    {"broadcast", kDerived, 1, [](Attributes &a) { a.list("broadcast_sizes"); }},
    {"conj", kDerived, 1},
    {"constant_like", kDerived, 1, readConstantLike},
    {"copy", kDerived, 1},
    {"create_token", kDerived, 0},
    {"domain", kDerived, 1},
    {"dot", kDerived, 2},
    {"dynamic_conv", kDerived, 3, readConvolution},
    {"einsum", kDerived, 2, readEinsum},
    {"fusion", kDerived, kAny, nullptr, kAny, 1},
    {"get_tuple_element", kDerived, 1, [](Attributes &a) { a.integer("index"); }},
    {"is_inf", kDerived, 1},
    {"is_neg_inf", kDerived, 1},
    {"is_pos_inf", kDerived, 1},
    {"optimization_barrier", kDerived, kAny, nullptr, kAny},
    {"partition_id", kDerived, 0},
    {"ragged_dot", kDerived, 3,
     [](Attributes &a) {
       readDot(a);
       a.dimensions({"lhs_ragged_dimensions", "rhs_group_dimensions"});
     }},
    {"replica_id", kDerived, 0},
    {"rng", kDerived, 3, [](Attributes &a) { a.word("rng_distribution"); }},
    {"rng_bit_generator", kDerived, 1, readRngAlgorithm, 2},
    {"scan", kDerived, kAny, readScan, kAny, 1},
    {"select_and_scatter", kDerived, 3,
     [](Attributes &a) {
       if (!a.given.get("window_dimensions"))
         a.given.set("window_dimensions", a.builder.getDenseI64ArrayAttr(List(a.rank(), 1)));
       readWindow(a);
     },
     1, 2},
    {"set_dimension_size", kDerived, 2, readDimension},
    {"square", kDerived, 1},
    {"top_k", kDerived, 1, readTopK, 2},
    {"torch_index_select", kDerived, 2,
     [](Attributes &a) {
       a.integer("dim");
       a.integer("batch_dims");
     }},
    {"trace", kDerived, 1, nullptr, 0},
    {"tuple", kDerived, kAny},
    {"unary_einsum", kDerived, 1, readEinsum},
});

} // namespace

std::optional<CatalogEntry> lookUp(StringRef name) {
  if (name == "topk")
    name = "top_k";
  if (const auto *found = std::ranges::find(kCatalog, name, &CatalogEntry::name);
      found != kCatalog.end())
    return *found;
  bool broadcasts = name.consume_front("broadcast_");
  std::optional kind = kindNamed(broadcasts && name == "compare" ? "EQ" : name);
  if (!kind || (isComparison(*kind) && name != "compare"))
    return std::nullopt;
  const KindInfo &info = infoOf(*kind);
  int operands = info.operands;
  if (broadcasts)
    return operands < 2
               ? std::nullopt
               : std::optional(CatalogEntry{"broadcasting", kDerived, operands, readBroadcasting});
  return CatalogEntry{info.name, "elementwise", operands};
}

} // namespace spcc::hlo
