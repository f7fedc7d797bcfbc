#include "runtime/files/OutputFile.h"

#include "runtime/convert/Convert.h"
#include "runtime/files/Formats.h"
#include "spcc/files.h"

#include <cerrno>
#include <cstdlib>
#include <sys/stat.h>
#include <unistd.h>

namespace spcc::rt {
namespace {

/// The length of the folder's part of a path, with its slash.
int folderLength(std::string_view path) { return path.rfind('/') + 1; }

} // namespace

bool OutputFile::named(bool succeeded) const { return succeeded || failWithin("%s: ", path); }

bool OutputFile::chooseWriter(const Type &type) {
  if (hasExtension(path, ".npy"))
    writer = writeNpy;
  else if (hasExtension(path, ".tns"))
    writer = writeFrostt;
  else if (!hasExtension(path, ".mtx"))
    return fail(SPCC_FILE_ERROR, "the name must end in .mtx, .tns or .npy, to choose the format");
  else if (type.rank > 2)
    return fail(SPCC_FILE_ERROR,
                "Matrix Market has two dimensions, too few for %s; use .tns or .npy",
                describe(type).data());
  else
    writer = writeMatrixMarket;
  return true;
}

bool OutputFile::findPlace() {
  struct stat status{};
  if (stat(path, &status) == 0) {
    if (S_ISDIR(status.st_mode))
      return fail(SPCC_FILE_ERROR, "cannot write the file: a folder has its name");
    return (access(path, W_OK) == 0 && realpath(path, place.data())) ||
           failFromErrno("write the file");
  }
  if (errno != ENOENT)
    return failFromErrno("write the file");
  std::snprintf(place.data(), place.size(), "%.*s.", folderLength(path), path);
  if (access(place.data(), W_OK) != 0)
    return failFromErrno("write in the file's folder");
  std::snprintf(place.data(), place.size(), "%s", path);
  return true;
}

bool OutputFile::prepare(const char *newPath, const Type &type) {
  path = newPath;
  return named(chooseWriter(type) && findPlace());
}

std::FILE *OutputFile::open() {
  struct stat status{};
  bool exists = stat(place.data(), &status) == 0;
  // A pipe or a device is written to, not replaced.
  if (exists && !S_ISREG(status.st_mode))
    return std::fopen(place.data(), "we");
  static std::atomic<unsigned> drafts = 0;
  std::FILE *stream = nullptr;
  do {
    std::snprintf(draft.data(), draft.size(), "%.*s.spcc-%d-%u", folderLength(place.data()),
                  place.data(), getpid(), drafts++);
    stream = std::fopen(draft.data(), "wxe");
  } while (!stream && errno == EEXIST);
  hasDraft = stream != nullptr;
  if (stream && exists)
    fchmod(fileno(stream), status.st_mode & ACCESSPERMS);
  return stream;
}

bool OutputFile::writeAndClose(const Tensor &tensor, std::FILE *stream) {
  if (!stream)
    return failFromErrno("create the file");
  bool isWritten = writer(tensor, stream) && (!std::ferror(stream) || failFromErrno("write"));
  bool isClosed = std::fclose(stream) == 0;
  return isWritten && (isClosed || failFromErrno("write"));
}

bool OutputFile::write(const Tensor &tensor) {
  if (tensor.order == Order::Canonical)
    return named(writeAndClose(tensor, open()));
  TensorPtr sorted = convert(tensor, tensor.type);
  return named(sorted != nullptr) && write(*sorted);
}

bool OutputFile::commit() {
  if (hasDraft && std::rename(draft.data(), place.data()) != 0)
    return named(failFromErrno("replace the file"));
  hasDraft = false;
  return true;
}

void OutputFile::discard() {
  if (std::exchange(hasDraft, false))
    unlink(draft.data());
}

} // namespace spcc::rt

spcc_status spcc_tensor_write(const spcc_tensor *tensor, const char *path) {
  using namespace spcc::rt;
  OutputFile file;
  return toStatus(checkHandle(tensor) && checkNotNull(path, "path") &&
                  file.prepare(path, tensor->type) && file.write(*tensor) && file.commit());
}
