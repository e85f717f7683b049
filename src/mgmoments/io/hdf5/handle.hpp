#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <type_traits>
#include <utility>

namespace mgmoments::io::hdf5 {

/// HDF5's hid_t, without its header.
using Id = std::int64_t;

/// Held around every call of HDF5, which is thread-safe only in some builds. It is recursive.
class Lock {
 public:
  Lock();

 private:
  std::scoped_lock<std::recursive_mutex> held_;
};

/// Owns one HDF5 object of any kind.
class Handle {
 public:
  explicit Handle(Id id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  ~Handle();

  operator Id() const { return id_; }
  /// For a caller that closes the object itself, to learn whether that worked.
  Id release() { return std::exchange(id_, -1); }

 private:
  Id id_;
};

enum class Element { kByte, kSigned, kUnsigned, kReal };

template <typename T>
constexpr Element element_of() {
  static_assert(sizeof(T) == 8 || std::is_same_v<T, std::byte>);
  if (std::is_floating_point_v<T>) return Element::kReal;
  if (std::is_signed_v<T>) return Element::kSigned;
  return sizeof(T) == 8 ? Element::kUnsigned : Element::kByte;
}

// What follows needs a Lock.

Id native_type(Element element);

/// UTF-8 text, padded with zero bytes to `width`.
Handle text_type(std::size_t width);

/// How files are opened. It also readies the library, so call it before anything else.
Handle file_access();

/// A dataset's rows from `first` on, in the file and in memory.
struct RowSelection {
  RowSelection(Id dataset, std::size_t first, std::size_t count);

  Handle file;
  Handle memory;
};

}  // namespace mgmoments::io::hdf5
