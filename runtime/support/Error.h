// The runtime does not throw. A function that fails records why for its thread,
// and returns false or null; the C API turns that into a status.
#pragma once

#include "spcc/types.h"

#include <array>

namespace spcc::rt {

struct Error {
  spcc_status status;
  std::array<char, 1024> message;
};

/// The calling thread's latest failure.
Error &lastError();

/// Converts to false or null, so that any function can `return fail(...)`.
struct Failure {
  operator bool() const { return false; }
  template <typename T> operator T *() const { return nullptr; }
};

[[gnu::cold, gnu::format(printf, 2, 3)]] Failure fail(spcc_status status, const char *format, ...);

/// Puts text such as "argument 2: " in front of the latest failure's message.
[[gnu::cold, gnu::format(printf, 1, 2)]] Failure failWithin(const char *format, ...);

/// Fails if the parameter called `name` is null.
inline bool checkNotNull(const void *pointer, const char *name) {
  return pointer || fail(SPCC_INVALID_ARGUMENT, "%s is NULL", name);
}

/// Fails unless a tensor, which has `count` of what `noun` names, has one of this number.
inline bool checkBelow(int64_t number, int64_t count, const char *noun) {
  return (number >= 0 && number < count) ||
         fail(SPCC_INVALID_ARGUMENT, "there is no %s %ld in a tensor with %ld", noun, number,
              count);
}

/// Sets a C function's output, unless the caller does not want it.
template <typename T, typename Value> void give(T *output, Value value) {
  if (output)
    *output = static_cast<T>(value);
}

inline spcc_status toStatus(bool succeeded) { return succeeded ? SPCC_OK : lastError().status; }

} // namespace spcc::rt
