#include "mgmoments/io/output_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/algorithm/string/case_conv.hpp>
#include <cerrno>
#include <chrono>
#include <csignal>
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

std::error_code last_error() {
  return {errno, std::generic_category()};
}

/// Whether a call failed only because this file system lacks it, as some on clusters do.
bool is_unsupported(int cause) {
  constexpr int kKernelUnsupported = 524;  // ENOTSUPP, which leaks from Cray's DVS
  constexpr std::array kCauses{ENOSYS, ENOLCK, EINVAL, ENOTSUP, EOPNOTSUPP, kKernelUnsupported};
  return std::ranges::find(kCauses, cause) != kCauses.end();
}

[[noreturn]] void refuse_output(std::error_code cause, const std::filesystem::path& output) {
  constexpr std::array kBadNames{ENOENT, ENOTDIR, EISDIR, EEXIST, ENAMETOOLONG, ELOOP};
  if (std::ranges::find(kBadNames, cause.value()) == kBadNames.end())
    throw WriteError(cause, output);
  throw InputError("cannot write {}: {}", output.string(), cause.message());
}

struct LockFile {
  int descriptor = -1;
  bool is_locked = false;  ///< false where the file system has no locks
};

/// The lock is on a file of its own, because the output itself is replaced at every write.
LockFile acquire_lock(const std::filesystem::path& lock, const std::filesystem::path& output) {
  while (true) {
    const int descriptor = open(lock.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor < 0) refuse_output(last_error(), output);
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
      const std::error_code cause = last_error();
      if (is_unsupported(cause.value())) return {descriptor, false};
      close(descriptor);
      if (cause.value() == EWOULDBLOCK) {
        throw InputError("{} is being written by another process", output.string());
      }
      unlink(lock.c_str());
      throw WriteError(cause, output);
    }
    // The previous holder may have removed the file between the two calls above.
    struct stat held{};
    struct stat named{};
    if (fstat(descriptor, &held) == 0 && stat(lock.c_str(), &named) == 0 &&
        held.st_ino == named.st_ino) {
      return {descriptor, true};
    }
    close(descriptor);
  }
}

/// A process, as it signs a lock file that cannot be locked.
struct Claimant {
  std::size_t host = 0;
  pid_t id = 0;
  std::int64_t since = 0;  ///< tells it from an earlier process with the same id

  static Claimant self() {
    static const auto since = std::chrono::system_clock::now().time_since_epoch().count();
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    return {std::hash<std::string_view>{}(host.data()), getpid(), since};
  }

  bool is_running_here() const {
    const Claimant own = self();
    if (host != own.host || id <= 0) return false;
    return id == own.id ? since == own.since : kill(id, 0) == 0 || errno == EPERM;
  }
  std::string part_suffix() const { return fmt::format("{:x}-{}.part", host, id); }
};

/// Gives 0, or the errno of the failure.
int sync_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const int cause = fsync(descriptor) == 0 || is_unsupported(errno) ? 0 : errno;
  close(descriptor);
  return cause;
}

bool has_extension_among(const std::filesystem::path& path,
                         std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, boost::to_lower_copy(path.extension().string())) > 0;
}

std::string byte_count_text(double bytes) {
  for (const char* unit : {"bytes", "kB", "MB", "GB", "TB"}) {
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
    bytes /= 1000;
  }
  return fmt::format("{:.0f} PB", bytes);
}

}  // namespace

WriteError::WriteError(std::error_code cause, const std::filesystem::path& path,
                       std::string_view detail)
    : std::system_error(cause, fmt::format("cannot write {}{}", path.string(), detail)) {}

void create_folder(const std::filesystem::path& folder) {
  std::error_code error;
  if (std::filesystem::is_directory(folder, error)) return;
  if (has_extension_among(folder, {".csv", ".tsv", ".txt", ".json", ".toml", ".h5", ".hdf5", ".npy",
                                   ".html", ".pdf", ".tex", ".md", ".xlsx", ".gz", ".zip"})) {
    throw InputError("{} looks like a file, but this output is a folder: name one, or end it in /",
                     folder.string());
  }
  std::filesystem::create_directories(folder, error);
  if (error) refuse_output(error, folder);
}

void require_csv_name(const std::filesystem::path& path) {
  if (!has_extension_among(path, {".csv", ".txt", ""})) {
    throw InputError("{} would hold CSV, so its name must end in .csv", path.string());
  }
}

OutputFile::OutputFile(std::filesystem::path path, bool replace) : path_(std::move(path)) {
  if (path_.empty()) throw InputError("the output path is empty");
  std::error_code error;
  const auto status = std::filesystem::status(path_, error);
  if (exists(status) && !is_regular_file(status)) {
    throw InputError("cannot write {}: it is {}", path_.string(),
                     is_directory(status) ? "a folder" : "not a regular file");
  }
  target_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path_), error);
  if (error) refuse_output(error, path_);
  if (!std::filesystem::is_directory(target_.parent_path(), error)) {
    throw InputError("cannot write {}: the folder {} does not exist", path_.string(),
                     path_.parent_path().string());
  }
  temporary_ = hidden_sibling(target_, "part");
  lock_ = hidden_sibling(target_, "lock");
  const LockFile lock = acquire_lock(lock_, path_);
  lock_descriptor_ = lock.descriptor;
  if (!lock.is_locked) claim_without_locks();
  if (!replace && std::filesystem::exists(target_, error)) {
    unlink(lock_.c_str());
    close(lock_descriptor_);
    throw InputError("{} exists; give --force to replace it", path_.string());
  }
  unlink(temporary_.c_str());  // left by a process that was killed
  replace_scratch_path(nullptr, temporary_.c_str());
  replace_scratch_path(nullptr, lock_.c_str());
}

// A writer on another machine cannot be told from a dead one, whose job must be able to resume. So
// it is not refused, and each writer fills a temporary file of its own.
void OutputFile::claim_without_locks() {
  if (Claimant last; std::ifstream(lock_) >> last.host >> last.id >> last.since) {
    if (last.is_running_here()) {
      close(lock_descriptor_);
      throw InputError("{} is being written by another process, {}; if it is not, remove {}",
                       path_.string(), last.id, lock_.string());
    }
    unlink(hidden_sibling(target_, last.part_suffix()).c_str());
  }
  const Claimant own = Claimant::self();
  std::ofstream(lock_) << fmt::format("{} {} {}\n", own.host, own.id, own.since);
  temporary_ = hidden_sibling(target_, own.part_suffix());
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
  // Some file systems cannot tell, and give an error or a capacity of 0.
  std::error_code unknown;
  const auto disk = space(target_.parent_path(), unknown);
  const auto available = static_cast<double>(disk.available);
  if (!unknown && disk.capacity > 0 && bytes > available) {
    throw WriteError(std::make_error_code(std::errc::no_space_on_device), path_,
                     fmt::format(", which would take {} where {} are free", byte_count_text(bytes),
                                 byte_count_text(available)));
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
  } catch (const WriteError&) {  // of another output, which `fill` wrote
    unlink(temporary_.c_str());
    throw;
  } catch (const std::system_error& error) {
    unlink(temporary_.c_str());
    throw WriteError(error.code(), path_);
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
