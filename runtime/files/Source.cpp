#include "runtime/files/Source.h"

#include "runtime/support/Parallel.h"

#include <cerrno>
#include <cinttypes>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace spcc::rt {

Failure failFromErrno(const char *action) {
  std::array<char, 128> reason;
  return fail(SPCC_FILE_ERROR, "cannot %s: %s", action,
              strerror_r(errno, reason.data(), reason.size()));
}

Source::~Source() {
  if (descriptor >= 0)
    close(descriptor);
}

bool Source::open(const char *path) {
  descriptor = ::open(path, O_RDONLY | O_CLOEXEC);
  struct stat status{};
  if (descriptor < 0 || fstat(descriptor, &status) != 0)
    return failFromErrno("open the file");
  fileBytes = S_ISREG(status.st_mode) ? status.st_size : 0;
  // A block for each thread that will parse one.
  constexpr int64_t kMostBlocks = 32;
  int64_t blocks = std::min({threadCount(), kMostBlocks, fileBytes / kBlockBytes + 1});
  buffer = Array::allocate(blocks, kBlockBytes);
  return buffer && fill();
}

int64_t Source::read(char *target, int64_t bytes) {
  int64_t done = 0;
  while (done < bytes && !drained) {
    ssize_t count = ::read(descriptor, target + done, std::min(bytes - done, 8 * kBlockBytes));
    if (count < 0 && errno == EINTR)
      continue;
    if (count < 0) {
      failFromErrno("read the file");
      return -1;
    }
    drained = count == 0;
    done += count;
    bytesRead += count;
    if (progress)
      progress->report(bytesRead, fileBytes);
  }
  return done;
}

bool Source::fill() {
  if (drained)
    return true;
  char *start = buffer.data<char>();
  if (!unread.empty())
    std::memmove(start, unread.data(), unread.size());
  int64_t added = read(start + unread.size(), buffer.capacity() - unread.size());
  unread = {start, unread.size() + std::max<int64_t>(added, 0)};
  return added >= 0;
}

int64_t Source::knownBytesLeft() const {
  return unread.size() + std::max<int64_t>(fileBytes - bytesRead, 0);
}

Array Source::take(int64_t bytes) {
  int64_t capacity = std::min(bytes, knownBytesLeft());
  Array data = Array::allocate(capacity, 1);
  if (!data)
    return {};
  int64_t size = unread.copy(data.data<char>(), capacity);
  consume(size);
  while (size < bytes) {
    if (drained)
      return fail(SPCC_FILE_ERROR,
                  "the file is cut off: %" PRId64 " of the next %" PRId64 " bytes are missing",
                  bytes - size, bytes);
    if (size == capacity) {
      capacity = std::min(bytes, 2 * size + kBlockBytes);
      if (!data.grow(capacity, 1, size))
        return {};
    }
    int64_t added = read(data.data<char>() + size, capacity - size);
    if (added < 0)
      return {};
    size += added;
  }
  return data;
}

} // namespace spcc::rt
