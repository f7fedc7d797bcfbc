#include "runtime/support/Error.h"

#include "spcc/spcc.h"

#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace spcc::rt {

Error &lastError() {
  thread_local Error error;
  return error;
}

// NOLINTBEGIN(modernize-avoid-variadic-functions): the compiler checks printf formats.
Failure fail(spcc_status status, const char *format, ...) {
  // An argument may be the previous message.
  Error error{status, {}};
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(error.message.data(), error.message.size(), format, arguments);
  va_end(arguments);
  lastError() = error;
  return {};
}

Failure failWithin(const char *format, ...) {
  decltype(Error::message) prefix;
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(prefix.data(), prefix.size(), format, arguments);
  va_end(arguments);
  return fail(lastError().status, "%s%s", prefix.data(), lastError().message.data());
}
// NOLINTEND(modernize-avoid-variadic-functions)

} // namespace spcc::rt

const char *spcc_last_error() { return spcc::rt::lastError().message.data(); }
