#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/io/hdf5/handle.hpp"

namespace mgmoments::io::hdf5 {

/// Whether this is a regular file that starts with HDF5's signature.
bool has_signature(const std::filesystem::path& path);

/// What to make of a chunk of zeros that nothing in the file confirms or contradicts.
enum class UnprovenZeros { kAccept, kRefuse };

/// An open HDF5 file. Whatever is missing, damaged or of the wrong shape throws InputError.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  [[noreturn]] void damaged(std::string_view cause) const;

  /// Attributes of the root.
  bool has_attribute(const std::string& name) const;
  std::string text_attribute(const std::string& name) const;
  std::size_t attribute_size(const std::string& name) const;
  template <typename T>
  std::vector<T> attribute(const std::string& name, std::size_t count) const {
    std::vector<T> values(count);
    read_attribute(name, element_of<T>(), values.data(), count);
    return values;
  }
  template <typename T>
  T attribute(const std::string& name) const {
    return attribute<T>(name, 1).front();
  }

  bool has(const std::string& name) const;
  /// The paths of the datasets in a group and the groups below it.
  std::vector<std::string> datasets(const std::string& group) const;
  std::vector<std::size_t> shape(const std::string& name) const;
  /// Of a dataset with one dimension.
  std::size_t length(const std::string& name) const;

  void read_array(const std::string& name, Element element, void* values, std::size_t count,
                  UnprovenZeros unproven = UnprovenZeros::kAccept) const;
  template <typename T>
  std::vector<T> array(const std::string& name, std::size_t count) const {
    std::vector<T> values(count);
    read_array(name, element_of<T>(), values.data(), count);
    return values;
  }
  template <typename T>
  std::vector<T> array(const std::string& name) const {
    return array<T>(name, length(name));
  }
  /// `visit` runs under the Lock. Damage may come to light only after the last row.
  void matrix(const std::string& name, std::size_t rows, std::size_t columns,
              const std::function<void(std::size_t, std::span<const double>)>& visit) const;
  std::vector<std::string> texts(const std::string& name) const;
  /// Reads an array of bytes for the sake of its checksums.
  void check_bytes(const std::string& name) const;

 private:
  struct Zeros;
  using BlockVisitor = std::function<void(const void* rows, std::size_t count)>;

  template <typename Status>
  Status readable(Status status, std::string_view name) const;
  Handle open_dataset(const std::string& name) const;
  Handle open_attribute(const std::string& name) const;
  void read_attribute(const std::string& name, Element element, void* values,
                      std::size_t count) const;
  void require_shape(const std::string& name, const std::vector<std::size_t>& expected) const;
  bool is_wiped(const std::string& name, Id dataset, const Zeros& zeros) const;
  void require_unwiped(const std::string& name, Id dataset, const Zeros& zeros) const;
  /// Reads a few chunks at a time, so that memory does not grow with the dataset.
  void visit_blocks(const std::string& name, Id dataset, Id type, const BlockVisitor& visit) const;
  /// The same, and then requires that nothing was wiped.
  void read_blocks(const std::string& name, Id type, const BlockVisitor& visit) const;

  std::filesystem::path path_;
  Handle file_;
};

}  // namespace mgmoments::io::hdf5
