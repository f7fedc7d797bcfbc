// What a program tells the person who runs it.
#pragma once

#include "runtime/files/Source.h"
#include "runtime/tensor/Tensor.h"

#include <chrono>
#include <vector>

namespace spcc::rt {

using Clock = std::chrono::steady_clock;

/// Shows how far a long read has come, if standard error is a terminal.
class ProgressLine final : public Progress {
public:
  explicit ProgressLine(const char *name);
  ProgressLine(const ProgressLine &) = delete;
  ~ProgressLine() override;

  void report(int64_t bytes, int64_t total) override;

private:
  const char *name;
  Clock::time_point due;
  bool isShown = false;
};

/// A result's type, the range and sum of its cells, and the first few.
void printSummary(int index, const Tensor &result);

void printTimes(Clock::duration first, std::vector<Clock::duration> later);

} // namespace spcc::rt
