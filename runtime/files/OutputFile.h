#pragma once

#include "runtime/tensor/Tensor.h"

#include <climits>
#include <cstdio>

namespace spcc::rt {

/// A tensor's file, which appears whole or not at all: it is written beside
/// its place, and renamed. Messages name the file.
class OutputFile {
public:
  OutputFile() = default;
  OutputFile(const OutputFile &) = delete;
  ~OutputFile() { discard(); }

  /// Fails unless a tensor of `type` can be written to `path`, which must outlive this.
  bool prepare(const char *path, const Type &type);
  bool write(const Tensor &tensor);
  /// Puts what was written in its place.
  bool commit();

  /// Removes what is not committed. A signal handler may call this.
  void discard();

private:
  bool chooseWriter(const Type &type);
  bool findPlace();
  std::FILE *open();
  bool writeAndClose(const Tensor &tensor, std::FILE *stream);
  bool named(bool succeeded) const;

  const char *path = nullptr;
  bool (*writer)(const Tensor &, std::FILE *) = nullptr;
  /// Where `path` leads, if it is a link.
  std::array<char, PATH_MAX> place{};
  std::array<char, PATH_MAX> draft{};
  bool hasDraft = false;
};

} // namespace spcc::rt
