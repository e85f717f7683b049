#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/monitor.hpp"

namespace mgmoments::io {

inline constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20;
inline constexpr std::size_t kMaxDocumentBytes = std::size_t{4} << 30;

/// The UTF-8 text of a file, however it was saved: gunzipped, without a byte-order mark, and with
/// every line ended by "\n". "-" is standard input. Throws InputError, naming the file.
std::string read_text(const std::filesystem::path& path);

/// "sha256:" and the digest of the bytes.
std::string checksum_of(std::string_view bytes);

/// Runs `work`, and puts any `name` in front of any InputError that it throws.
template <typename Work>
auto naming_errors(std::string_view name, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    if (name.empty()) throw;
    throw InputError("{}: {}", name, error.what());
  }
}

/// A file, line by line, in constant memory: gzipped or not, with or without a byte-order mark,
/// with LF, CRLF or CR.
class TextInput {
 public:
  /// "-" is standard input. `monitor` sees the progress, and its request to stop makes reading
  /// throw Interrupted.
  explicit TextInput(const std::filesystem::path& path, Monitor monitor = {});
  TextInput(std::string name, std::string bytes);
  ~TextInput();
  TextInput(const TextInput&) = delete;
  TextInput& operator=(const TextInput&) = delete;

  const std::string& name() const { return name_; }

  /// The start of what is left, which stays unread.
  std::string_view peek();
  /// False at the end. The line has no ending, and lasts until the next call.
  bool next_line(std::string_view& line);
  /// All that is left, with its line endings as they are.
  std::string rest();
  /// Of the bytes as stored, like checksum_of. Reads whatever is left.
  std::string checksum();

  /// The line that errors are blamed on: the last one read, or 0 for none, as at the end.
  std::size_t line() const { return blamed_line_; }
  void blame_line(std::size_t line) { blamed_line_ = line; }

  /// Runs `work`, and puts the name and the line in front of any InputError that it throws.
  template <typename Work>
  auto locating_errors(Work work) {
    try {
      return work();
    } catch (const InputError& error) {
      if (blamed_line_ == 0) throw InputError("{}: {}", name_, error.what());
      throw InputError("{}, line {}: {}", name_, blamed_line_, error.what());
    }
  }

 private:
  class Bytes;
  bool refill();

  std::string name_;
  std::unique_ptr<Bytes> bytes_;
  Monitor monitor_;
  double file_size_ = 0;  ///< 0 if unknown
  std::string buffer_;
  std::size_t next_ = 0;
  std::size_t lines_read_ = 0;
  std::size_t blamed_line_ = 0;
  bool started_ = false;
};

}  // namespace mgmoments::io
