#include "runtime/files/Read.h"

#include "runtime/convert/Convert.h"
#include "runtime/files/Formats.h"
#include "spcc/files.h"

#include <algorithm>
#include <cinttypes>
#include <sys/stat.h>

namespace spcc::rt {
namespace {

/// Files that `spcc run` unpacks first, by their first bytes.
bool checkNotPacked(std::string_view start) {
  constexpr std::array<std::array<const char *, 2>, 4> kPacked = {{
      {"\x1f\x8b", "is compressed with gzip; decompress it"},
      {"PK\x03\x04", "is a zip archive; unzip it, and name the folder"},
      {"\xff\xfe", "is UTF-16; save it as UTF-8"},
      {"\xfe\xff", "is UTF-16; save it as UTF-8"},
  }};
  for (auto [magic, advice] : kPacked)
    if (start.starts_with(magic))
      return fail(SPCC_FILE_ERROR, "the file %s", advice);
  return true;
}

/// `line` is left at the line that a failure is in, if it is in one.
TensorPtr readAnyFormat(const char *path, std::string_view name, const Type &type,
                        Progress *progress, int64_t &line) {
  if (struct stat status{}; stat(path, &status) == 0 && S_ISDIR(status.st_mode))
    return readNpzFolder(path, type, progress);
  Source source(progress);
  if (!source.open(path) || !checkNotPacked(source.buffered()))
    return nullptr;
  if (source.buffered().starts_with(kNpyMagic) || name.ends_with(".npy"))
    return readNpy(source, type);

  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (source.buffered().starts_with(kByteOrderMark))
    source.consume(kByteOrderMark.size());
  // FROSTT has no mark of its own, and would misread Matrix Market's sizes as an entry.
  bool isMatrixMarket = hasMatrixMarketBanner(source.buffered()) || name.ends_with(".mtx") ||
                        name.ends_with(".mtx.gz");
  Lines lines(source);
  TensorPtr tensor =
      isMatrixMarket ? readMatrixMarket(source, lines, type) : readFrostt(lines, type);
  line = lines.current;
  return tensor;
}

} // namespace

bool checkShape(std::span<const int64_t> sizes, const Type &type) {
  auto fits = [](int64_t size, int64_t wanted) { return wanted == SPCC_DYNAMIC || size == wanted; };
  if (std::ranges::equal(sizes, std::span(type.shape, type.rank), fits))
    return true;
  Type found{type.element, static_cast<int32_t>(sizes.size()), sizes.data(), 0, nullptr, 0, 0};
  return fail(SPCC_FILE_ERROR, "the file's shape makes it %s, but %s is wanted",
              describe(found).data(), describe(type).data());
}

TensorPtr inFormat(TensorPtr dense, const Type &type) {
  return isSparse(type) ? convert(*dense, type) : std::move(dense);
}

TensorPtr readTensor(const char *path, const char *name, const Type &type, Progress *progress) {
  int64_t line = 0;
  TensorPtr tensor = readAnyFormat(path, name, type, progress, line);
  if (!tensor && line != 0)
    failWithin("%s:%" PRId64 ": ", name, line);
  else if (!tensor)
    failWithin("%s: ", name);
  return tensor;
}

} // namespace spcc::rt

spcc_status spcc_tensor_read(const char *path, const spcc_tensor_type *type, spcc_tensor **tensor) {
  using namespace spcc::rt;
  if (!checkNotNull(path, "path") || !checkType(type) || !checkNotNull(tensor, "tensor"))
    return toStatus(false);
  return deliver(readTensor(path, path, *type), tensor);
}
