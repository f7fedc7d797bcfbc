// A reader and a writer for each file format. Their messages leave out the file's name.
#pragma once

#include "runtime/files/Lines.h"
#include "runtime/tensor/Tensor.h"

#include <cstdio>

namespace spcc::rt {

/// In any letter case.
inline bool hasExtension(std::string_view path, std::string_view extension) {
  return path.size() >= extension.size() &&
         isWord(path.substr(path.size() - extension.size()), extension);
}

/// Whether text begins, but for blank lines and comments, with Matrix Market's banner.
bool hasMatrixMarketBanner(std::string_view text);
constexpr std::string_view kNpyMagic = "\x93NUMPY";

TensorPtr readMatrixMarket(Source &source, Lines &lines, const Type &type);
TensorPtr readFrostt(Lines &lines, const Type &type);
TensorPtr readNpy(Source &source, const Type &type);
/// The arrays that scipy.sparse.save_npz writes, unzipped into a folder.
TensorPtr readNpzFolder(const char *folder, const Type &type, Progress *progress);

// Writers take a canonical tensor, and leave the stream's errors for the caller to find.
bool writeMatrixMarket(const Tensor &tensor, std::FILE *stream);
bool writeFrostt(const Tensor &tensor, std::FILE *stream);
bool writeNpy(const Tensor &tensor, std::FILE *stream);

/// Fails unless a file with these sizes can be read as `type`.
bool checkShape(std::span<const int64_t> sizes, const Type &type);

/// A dense tensor in the format of `type`.
TensorPtr inFormat(TensorPtr dense, const Type &type);

} // namespace spcc::rt
