#include "driver/Unpack.h"

#include "runtime/program/Report.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <fstream>
#include <zip.h>
#include <zlib.h>

using namespace llvm;

namespace spcc::driver {
namespace {

constexpr unsigned kBlockBytes = 1 << 20;

/// Writes what `next` gives to `path`, until it gives nothing.
Error save(const std::string &path, function_ref<StringRef()> next) {
  std::ofstream file(path, std::ios::binary);
  for (StringRef bytes; file && !(bytes = next()).empty();)
    file.write(bytes.data(), bytes.size());
  file.close();
  if (file)
    return Error::success();
  return createStringError("cannot unpack it in the temporary folder: " +
                           errnoAsErrorCode().message() + "; set TMPDIR to a folder with room");
}

/// Saves what `read` puts in a buffer, as read(2) would.
Error saveStream(const std::string &path, rt::Progress &progress,
                 function_ref<int64_t(char *)> read) {
  std::vector<char> block(kBlockBytes);
  int64_t total = 0;
  return save(path, [&] {
    int64_t bytes = std::max<int64_t>(read(block.data()), 0);
    progress.report(total += bytes, 0);
    return StringRef(block.data(), bytes);
  });
}

Expected<std::string> gunzip(const std::string &input, const std::string &place) {
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(input.c_str(), "rb"), gzclose);
  if (!file)
    return errorCodeToError(errnoAsErrorCode());
  rt::ProgressLine progress(input.c_str());
  auto read = [&](char *block) { return gzread(file.get(), block, kBlockBytes); };
  if (Error error = saveStream(place, progress, read))
    return error;
  int status = Z_OK;
  StringRef problem = gzerror(file.get(), &status);
  if (status != Z_OK)
    return createStringError("cannot decompress it: " + problem.rsplit(": ").second);
  return place;
}

Error refuseZip(zip_error_t *error) {
  return createStringError("cannot unzip it: " + Twine(zip_error_strerror(error)));
}

Error extract(zip_t *archive, int64_t index, const std::string &path, rt::Progress &progress) {
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, index, 0),
                                                          zip_fclose);
  if (!file)
    return refuseZip(zip_get_error(archive));
  auto read = [&](char *block) { return zip_fread(file.get(), block, kBlockBytes); };
  if (Error error = saveStream(path, progress, read))
    return error;
  zip_error_t *error = zip_file_get_error(file.get());
  return zip_error_code_zip(error) == ZIP_ER_OK ? Error::success() : refuseZip(error);
}

/// An archive of one file stands for that file. Of any other, a sparse matrix's arrays are taken.
Expected<std::string> unzip(const std::string &input, const std::string &place) {
  int status = ZIP_ER_OK;
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open(input.c_str(), ZIP_RDONLY, &status), zip_discard);
  if (!archive) {
    zip_error_t error;
    zip_error_init_with_code(&error, status);
    scope_exit release([&] { zip_error_fini(&error); });
    return refuseZip(&error);
  }
  rt::ProgressLine progress(input.c_str());
  if (zip_get_num_entries(archive.get(), 0) == 1) {
    if (Error error = extract(archive.get(), 0, place, progress))
      return error;
    return place;
  }
  if (std::error_code error = sys::fs::create_directory(place))
    return errorCodeToError(error);
  // No name from the archive becomes a path.
  for (std::string name :
       {"format", "shape", "data", "indptr", "indices", "row", "col", "coords", "offsets"}) {
    name += ".npy";
    if (int64_t index = zip_name_locate(archive.get(), name.c_str(), 0); index >= 0)
      if (Error error = extract(archive.get(), index, (place + Twine('/') + name).str(), progress))
        return error;
  }
  return place;
}

Expected<std::string> toUtf8(StringRef bytes, const std::string &place) {
  std::string text;
  if (bytes.size() % 2 != 0 || !convertUTF16ToUTF8String({bytes.data(), bytes.size()}, text))
    return createStringError("it starts as UTF-16 does, but is not valid UTF-16");
  StringRef left = text;
  if (Error error = save(place, [&] { return std::exchange(left, {}); }))
    return error;
  return place;
}

} // namespace

Expected<std::string> unpack(const std::string &input, const std::string &place) {
  // A look at a pipe would use up its start. The runtime explains a file that it cannot open.
  if (!sys::fs::is_regular_file(input))
    return input;
  auto file = MemoryBuffer::getFile(input, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  StringRef bytes = file ? (*file)->getBuffer() : "";
  if (bytes.starts_with("\x1f\x8b"))
    return gunzip(input, place);
  if (bytes.starts_with("PK\x03\x04"))
    return unzip(input, place);
  if (hasUTF16ByteOrderMark({bytes.data(), bytes.size()}))
    return toUtf8(bytes, place);
  return input;
}

} // namespace spcc::driver
