#include "runtime/files/Read.h"

#include "runtime/convert/Convert.h"
#include "runtime/files/Formats.h"
#include "spcc/files.h"

#include <algorithm>
#include <cinttypes>
#include <sys/stat.h>

namespace spcc::rt {
namespace {

/// A kind of file that would otherwise be taken for broken text.
struct Wrapping {
  size_t offset;
  std::string_view magic;
  const char *advice;
};

constexpr auto kWrappings = std::to_array<Wrapping>({
    {0, "\x1f\x8b", "is compressed with gzip; decompress it"},
    {0, "BZh", "is compressed with bzip2; decompress it"},
    {0, "\xfd\x37zXZ", "is compressed with xz; decompress it"},
    {0, "\x28\xb5\x2f\xfd", "is compressed with zstd; decompress it"},
    {0, "PK\x03\x04", "is a zip archive; unzip it, and name the folder"},
    {257, {"ustar\0", 6}, "is a tar archive; extract it, and name the file inside"},
    {257, {"ustar  \0", 8}, "is a tar archive; extract it, and name the file inside"},
    {0, "\xff\xfe", "is UTF-16; save it as UTF-8"},
    {0, "\xfe\xff", "is UTF-16; save it as UTF-8"},
});

bool checkUnwrapped(std::string_view start) {
  for (auto [offset, magic, advice] : kWrappings)
    if (offset < start.size() && start.substr(offset).starts_with(magic))
      return fail(SPCC_FILE_ERROR, "the file %s", advice);
  return true;
}

/// `line` is left at the line that a failure is in, if it is in one.
TensorPtr readAnyFormat(const char *path, std::string_view name, const Type &type,
                        Progress *progress, int64_t &line) {
  if (struct stat status{}; stat(path, &status) == 0 && S_ISDIR(status.st_mode))
    return readNpzFolder(path, type, progress);
  Source source(progress);
  if (!source.open(path))
    return nullptr;
  if (source.buffered().starts_with(kNpyMagic))
    return readNpy(source, type);
  if (!checkUnwrapped(source.buffered()))
    return nullptr;
  if (hasExtension(name, ".npy"))
    return readNpy(source, type);

  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (source.buffered().starts_with(kByteOrderMark))
    source.consume(kByteOrderMark.size());
  // FROSTT has no mark of its own, and would misread Matrix Market's sizes as an entry.
  bool isMatrixMarket = hasMatrixMarketBanner(source.buffered()) || hasExtension(name, ".mtx") ||
                        hasExtension(name, ".mtx.gz");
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
  if (!checkNotNull(path, "path") || !checkType(type) ||
      !checkNotNull(static_cast<void *>(tensor), "tensor"))
    return toStatus(false);
  return deliver(readTensor(path, path, *type), tensor);
}
