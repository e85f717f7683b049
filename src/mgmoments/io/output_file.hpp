#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string_view>
#include <system_error>

namespace mgmoments::io {

/// The disk refused: it is full, read-only or failing, or the folder is not the user's to write.
class WriteError : public std::system_error {
 public:
  WriteError(std::error_code cause, const std::filesystem::path& path,
             std::string_view detail = "");
};

/// Makes a folder for outputs, with its parents, unless it exists. Throws InputError if a file is
/// in the way or the name is a file's, such as out.json, and otherwise WriteError.
void create_folder(const std::filesystem::path& folder);

/// Throws InputError if the extension promises anything but CSV or plain text.
void require_csv_name(const std::filesystem::path& path);

/// The sole right to write one path. Make it before the work starts, so that a bad path is refused
/// at once. Whatever happens later, the path holds either its old content or all of the new.
class OutputFile {
 public:
  /// Throws InputError if the path exists and `replace` is false, if it is no regular file, if its
  /// folder is missing, or if another OutputFile, in any process, holds it. Throws WriteError if
  /// the folder cannot be written.
  OutputFile(std::filesystem::path path, bool replace);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  const std::filesystem::path& path() const { return path_; }

  /// Throws InputError if writing would destroy `input`.
  void require_distinct_from(const std::filesystem::path& input) const;
  /// Throws WriteError if the disk has fewer bytes free.
  void require_space(double bytes) const;

  /// Each of these fills a temporary file, syncs it and renames it, and may be called again.
  /// On failure they remove the temporary and throw WriteError, or whatever else `fill` threw.
  void write(const std::function<void(const std::filesystem::path& temporary)>& fill) const;
  void write_stream(const std::function<void(std::ostream&)>& fill) const;
  void write_text(std::string_view text) const;

 private:
  void claim_without_locks();

  std::filesystem::path path_;
  std::filesystem::path target_;  // path_ with its links followed
  std::filesystem::path temporary_;
  std::filesystem::path lock_;
  int lock_descriptor_ = -1;
};

/// Removes the temporary and lock files of every live OutputFile. For a signal handler that is
/// about to end the process.
void abandon_output_files() noexcept;

}  // namespace mgmoments::io
