#include "passes/rewrite/SparseRequest.h"

#include "llvm/ADT/StringExtras.h"

#include <fmt/format.h>

using namespace llvm;

namespace spcc::rewrite {
namespace {

bool isFullEncoding(StringRef format) { return format.contains("->") || format.contains('['); }

/// The fields alone will do, or just the map.
std::string completeEncoding(StringRef format) {
  if (format.starts_with("#"))
    return format.str();
  return ("#sparse_tensor.encoding<{" + Twine(format.starts_with("(") ? "map = " : "") + format +
          "}>")
      .str();
}

/// The levels of the last two dimensions, which are {0} and {1}, or nothing.
std::string matrixLevels(StringRef format) {
  if (format == "csr")
    return "{0}: dense, {1}: compressed";
  if (format == "csc")
    return "{1}: dense, {0}: compressed";
  if (format == "dcsr")
    return "{0}: compressed, {1}: compressed";
  uint16_t rows = 0;
  uint16_t columns = 0;
  if (!format.consume_front("bsr") || format.consumeInteger(10, rows) ||
      !format.consume_front("x") || format.getAsInteger(10, columns) || rows == 0 || columns == 0)
    return "";
  // A block dimension of size 1 needs no level of its own.
  auto outer = [](StringRef dimension, unsigned size) {
    return size == 1 ? dimension.str() : fmt::format("{} floordiv {}", dimension.str(), size);
  };
  auto inner = [](StringRef dimension, unsigned size) {
    return size == 1 ? "" : fmt::format(", {} mod {}: dense", dimension.str(), size);
  };
  return outer("{0}", rows) + ": dense, " + outer("{1}", columns) + ": compressed" +
         inner("{0}", rows) + inner("{1}", columns);
}

bool suitsAnyRank(StringRef format) { return format == "coo" || format == "csf"; }

StringRef levelOf(StringRef format, unsigned dimension, unsigned rank) {
  if (format != "coo" || rank == 1)
    return "compressed";
  if (dimension == 0)
    return "compressed(nonunique)";
  return dimension + 1 < rank ? "singleton(nonunique)" : "singleton";
}

} // namespace

Expected<SparseRequest> SparseRequest::parse(StringRef text) {
  SparseRequest request;
  auto [position, format] = text.split('=');
  request.isResult = position.consume_front("result");
  if (position.getAsInteger(10, request.index))
    return createStringError("'" + text + "' is not N=FORMAT or resultN=FORMAT, such as 0=csr");
  request.format = isFullEncoding(format) ? format.trim().str() : format.trim().lower();
  if (!isFullEncoding(format) && !suitsAnyRank(request.format) &&
      matrixLevels(request.format).empty())
    return createStringError("'" + format +
                             "' is not csr, csc, dcsr, coo, csf, bsrRxC (such as "
                             "bsr4x4) or a #sparse_tensor.encoding<{...}>");
  return request;
}

Expected<std::string> SparseRequest::encoding(unsigned rank) const {
  if (isFullEncoding(format))
    return completeEncoding(format);
  unsigned leastRank = suitsAnyRank(format) ? 1 : 2;
  if (rank < leastRank)
    return createStringError(fmt::format("{} needs a rank of at least {}{}", format, leastRank,
                                         rank == 1 ? "; use coo for a vector" : ""));
  SmallVector<std::string> dimensions;
  SmallVector<std::string> levels;
  for (unsigned dimension = 0; dimension < rank; ++dimension) {
    dimensions.push_back(fmt::format("d{}", dimension));
    if (suitsAnyRank(format))
      levels.push_back(dimensions.back() + ": " + levelOf(format, dimension, rank).str());
    else if (dimension + 2 < rank)
      levels.push_back(dimensions.back() + ": dense");
  }
  if (!suitsAnyRank(format))
    levels.push_back(
        fmt::format(fmt::runtime(matrixLevels(format)), dimensions[rank - 2], dimensions.back()));
  return completeEncoding("(" + join(dimensions, ", ") + ") -> (" + join(levels, ", ") + ")");
}

} // namespace spcc::rewrite
