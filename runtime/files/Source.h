#pragma once

#include "runtime/support/Memory.h"

#include <string_view>

namespace spcc::rt {

/// Told how far a read has come. `total` is 0 for a pipe.
struct Progress {
  virtual void report(int64_t bytes, int64_t total) = 0;
  virtual ~Progress() = default;
};

/// A file or pipe, read once from start to end through a buffer.
class Source {
public:
  /// The buffer holds at least this much, which makes it the limit on a line.
  static constexpr int64_t kBlockBytes = 1 << 20;

  explicit Source(Progress *progress) : progress(progress) {}
  Source(const Source &) = delete;
  ~Source();

  /// Also fills the buffer.
  bool open(const char *path);

  /// Reads until the buffer is full or the file ends, keeping what is not consumed.
  bool fill();
  std::string_view buffered() const { return unread; }
  void consume(size_t bytes) { unread.remove_prefix(bytes); }
  /// Whether all that is left of the file is in the buffer.
  bool isDrained() const { return drained; }

  /// The bytes not yet consumed. A pipe may have more.
  int64_t knownBytesLeft() const;

  /// Takes the next `bytes`. Memory grows with what arrives, not with what is asked for.
  Array take(int64_t bytes);

private:
  /// Returns how many of the `bytes` the file had, or -1.
  int64_t read(char *target, int64_t bytes);

  Progress *progress;
  int descriptor = -1;
  int64_t fileBytes = 0, bytesRead = 0;
  bool drained = false;
  Array buffer;
  std::string_view unread;
};

/// Fails with the reason that errno gives.
Failure failFromErrno(const char *action);

} // namespace spcc::rt
