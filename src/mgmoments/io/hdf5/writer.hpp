#pragma once

#include <filesystem>
#include <functional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/io/hdf5/handle.hpp"
#include "mgmoments/io/hdf5/zero_blocks.hpp"

namespace mgmoments::io::hdf5 {

/// Fills the row of that index. It may be called from several threads at once.
using RowFiller = std::function<void(std::size_t, std::span<double>)>;

/// A dataset being filled from its first element to its last, one checksummed chunk at a time.
class ArrayWriter {
 public:
  void append(std::span<const std::byte> bytes);
  void append(const std::ranges::contiguous_range auto& values) {
    append(std::span<const std::byte>(std::as_bytes(std::span(values))));
  }
  /// Must follow the last element.
  void finish();

 private:
  friend class Writer;
  /// Needs a Lock.
  ArrayWriter(Id file, const std::string& name, Id type, const std::vector<std::size_t>& shape);
  /// Fills some whole rows, given how many of those asked for come before them.
  using ChunkFiller = std::function<void(std::size_t, std::span<std::byte>)>;
  /// The next rows, which are whole chunks or all that are left. Idle threads help with all but the
  /// writing.
  void write_rows(std::size_t count, const ChunkFiller& fill);
  void write_bytes(std::span<const std::byte> rows);

  Handle type_;
  std::size_t row_bytes_;
  std::size_t chunk_rows_;
  Handle dataset_;
  std::size_t rows_left_;
  std::size_t rows_written_ = 0;
  std::vector<std::byte> pending_;
  std::vector<std::vector<std::byte>> chunks_;  ///< each with room for its checksum
  ZeroBlocks zero_blocks_;
};

/// A new HDF5 file. Groups are made as names need them. Failures throw std::system_error.
class Writer {
 public:
  explicit Writer(const std::filesystem::path& path);

  /// Attributes of the root. A single number is stored as a scalar.
  void text_attribute(const std::string& name, std::string_view text);
  template <typename T>
  void attribute(const std::string& name, const std::vector<T>& values) {
    number_attribute(name, element_of<T>(), values.data(), values.size());
  }
  template <typename T>
  void attribute(const std::string& name, T value) {
    number_attribute(name, element_of<T>(), &value, 1);
  }

  ArrayWriter start_array(const std::string& name, Element element,
                          const std::vector<std::size_t>& shape);
  template <std::ranges::contiguous_range Range>
  void array(const std::string& name, const Range& values) {
    auto array =
        start_array(name, element_of<std::ranges::range_value_t<Range>>(), {values.size()});
    array.append(values);
    array.finish();
  }
  void matrix(const std::string& name, std::size_t rows, std::size_t columns,
              const RowFiller& fill_row);
  void texts(const std::string& name, std::span<const std::string> texts);

  /// The file is whole only if this returns.
  void close();

 private:
  void number_attribute(const std::string& name, Element element, const void* values,
                        std::size_t count);

  Handle file_;
};

}  // namespace mgmoments::io::hdf5
