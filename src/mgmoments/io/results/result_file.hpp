#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/result.hpp"
#include "mgmoments/io/output_file.hpp"

namespace mgmoments::io {

inline constexpr int kFormatVersion = 1;
/// Up to this many rows x columns, a file repeats its moments by node.
inline constexpr std::size_t kMaxNodeMatrixCells = 1'000'000;

inline bool has_node_matrices(const DegreeSequence& degrees) {
  return degrees.row_count() * degrees.column_count() <= kMaxNodeMatrixCells;
}

/// Writes one array of /state straight to the file. A name may hold slashes.
using StateSink = std::function<void(std::string_view name, std::span<const std::byte> bytes)>;
/// Hands every array of a state to the sink.
using StateSource = std::function<void(const StateSink&)>;

/// What a file holds beyond its Result.
struct ResultExtras {
  bool node_matrices = true;
  StateSource state = nullptr;
};

/// Writes the layout of docs/format.md.
void write_result(const OutputFile& output, const Result& result, const ResultExtras& extras = {});

/// Tells the user, if it is so, that the file of this result holds no matrices by node.
void note_missing_matrices(const Result& result, const Monitor& monitor);

/// Whether this is a regular file that starts as HDF5 does. It may still be foreign or damaged.
bool is_result_file(const std::filesystem::path& path);

/// An open result file. It stays the same file even if a checkpoint replaces its path. Everything
/// throws InputError, naming the file, if that is missing, foreign, damaged or of a newer format.
class ResultFile {
 public:
  explicit ResultFile(const std::filesystem::path& path);
  ~ResultFile();
  ResultFile(const ResultFile&) = delete;
  ResultFile& operator=(const ResultFile&) = delete;

  std::int64_t format_version() const;
  Result read() const;
  /// Quickly, with every matrix and beta left empty.
  Result read_record() const;
  /// Checks the matrices by node, which read() passes over, against what it gave.
  void check_copies(const Result& result) const;
  /// Also checks the copies, and the checksums of /state.
  Result read_and_check() const;

  bool has_state() const;
  /// Hands the arrays of /state to the sink, holding one at a time.
  void copy_state(const StateSink& sink) const;
  std::size_t state_size(std::string_view name) const;
  /// `bytes` must have the size of the array.
  void read_state(std::string_view name, std::span<std::byte> bytes) const;

 private:
  struct Content;
  std::unique_ptr<Content> content_;
};

Result read_result(const std::filesystem::path& path);

}  // namespace mgmoments::io
