#include "mgmoments/io/output_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <fstream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "mgmoments/core/error.hpp"

namespace mgmoments::io {
namespace {

/// What a signal handler must remove. It can take no lock, hence a fixed table.
std::array<std::atomic<const char*>, 256> scratch_paths;

void replace_scratch_path(const char* from, const char* to) {
  for (auto& slot : scratch_paths) {
    const char* expected = from;
    if (slot.compare_exchange_strong(expected, to)) return;
  }
}

std::filesystem::path hidden_sibling(const std::filesystem::path& path, std::string_view suffix) {
  return path.parent_path() / fmt::format(".{}.{}", path.filename().string(), suffix);
}

/// The lock is on a file of its own, because the output itself is replaced at every write.
int acquire_lock(const std::filesystem::path& lock, const std::filesystem::path& output) {
  while (true) {
    const int descriptor = open(lock.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor < 0) {
      throw InputError("cannot write {}: {}", output.string(),
                       std::generic_category().message(errno));
    }
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
      const int cause = errno;
      close(descriptor);
      if (cause == EWOULDBLOCK) {
        throw InputError("{} is being written by another process", output.string());
      }
      unlink(lock.c_str());
      throw InputError("cannot lock {}: {}", output.string(),
                       std::generic_category().message(cause));
    }
    // The previous holder may have removed the file between the two calls above.
    struct stat held{};
    struct stat named{};
    if (fstat(descriptor, &held) == 0 && stat(lock.c_str(), &named) == 0 &&
        held.st_ino == named.st_ino) {
      return descriptor;
    }
    close(descriptor);
  }
}

/// Gives 0, or the errno of the failure.
int sync_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const int cause = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  return cause;
}

std::string byte_count_text(double bytes) {
  for (const char* unit : {"bytes", "kB", "MB", "GB", "TB"}) {
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
    bytes /= 1000;
  }
  return fmt::format("{:.0f} PB", bytes);
}

}  // namespace

OutputFile::OutputFile(std::filesystem::path path, bool replace) : path_(std::move(path)) {
  if (path_.empty()) throw InputError("the output path is empty");
  std::error_code error;
  const auto status = std::filesystem::status(path_, error);
  if (exists(status) && !is_regular_file(status)) {
    throw InputError("cannot write {}: it is {}", path_.string(),
                     is_directory(status) ? "a folder" : "not a regular file");
  }
  target_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path_), error);
  if (error) throw InputError("cannot write {}: {}", path_.string(), error.message());
  if (!std::filesystem::is_directory(target_.parent_path(), error)) {
    throw InputError("cannot write {}: the folder {} does not exist", path_.string(),
                     path_.parent_path().string());
  }
  temporary_ = hidden_sibling(target_, "part");
  lock_ = hidden_sibling(target_, "lock");
  lock_descriptor_ = acquire_lock(lock_, path_);
  if (!replace && std::filesystem::exists(target_, error)) {
    unlink(lock_.c_str());
    close(lock_descriptor_);
    throw InputError("{} exists; give --force to replace it", path_.string());
  }
  unlink(temporary_.c_str());  // left by a process that was killed
  replace_scratch_path(nullptr, temporary_.c_str());
  replace_scratch_path(nullptr, lock_.c_str());
}

OutputFile::~OutputFile() {
  replace_scratch_path(temporary_.c_str(), nullptr);
  replace_scratch_path(lock_.c_str(), nullptr);
  unlink(lock_.c_str());
  close(lock_descriptor_);
}

void OutputFile::require_distinct_from(const std::filesystem::path& input) const {
  std::error_code missing;
  if (std::filesystem::equivalent(input, target_, missing)) {
    throw InputError("{} is an input, so it cannot be the output too", path_.string());
  }
}

void OutputFile::require_space(double bytes) const {
  const auto available = static_cast<double>(space(target_.parent_path()).available);
  if (bytes > available) {
    throw InputError("{} would take {}, and its disk has {} free", path_.string(),
                     byte_count_text(bytes), byte_count_text(available));
  }
}

void OutputFile::write(const std::function<void(const std::filesystem::path&)>& fill) const {
  // A file that its owner made private stays private, also while its successor is being written.
  struct stat replaced{};
  const bool replaces = stat(target_.c_str(), &replaced) == 0;
  try {
    if (replaces) close(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    fill(temporary_);
    if (const int cause = sync_to_disk(temporary_)) {
      throw std::system_error(cause, std::generic_category());
    }
    if (replaces) chmod(temporary_.c_str(), replaced.st_mode & 0777);
    std::filesystem::rename(temporary_, target_);
  } catch (const std::system_error& error) {
    unlink(temporary_.c_str());
    throw std::system_error(error.code(), "cannot write " + path_.string());
  } catch (...) {
    unlink(temporary_.c_str());
    throw;
  }
  sync_to_disk(target_.parent_path());  // some file systems cannot sync a folder
}

void OutputFile::write_stream(const std::function<void(std::ostream&)>& fill) const {
  write([&](const std::filesystem::path& temporary) {
    std::vector<char> buffer(std::size_t{1} << 18);
    std::ofstream stream;
    stream.rdbuf()->pubsetbuf(buffer.data(), std::ssize(buffer));
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    try {
      stream.open(temporary, std::ios::binary);
      fill(stream);
      stream.close();
    } catch (const std::ios::failure&) {
      throw std::system_error(errno, std::generic_category());
    }
  });
}

void OutputFile::write_text(std::string_view text) const {
  write_stream([&](std::ostream& stream) { stream << text; });
}

void abandon_output_files() noexcept {
  for (auto& slot : scratch_paths) {
    if (const char* path = slot.exchange(nullptr)) unlink(path);
  }
}

}  // namespace mgmoments::io
