#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace mgmoments {

/// Bad input or usage. The message names the cause, and the file and line where there is one.
class InputError : public std::runtime_error {
 public:
  template <typename... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// A stop was requested during work that has no partial result to give.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace mgmoments
