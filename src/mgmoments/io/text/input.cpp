#include "mgmoments/io/text/input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <boost/iostreams/concepts.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <cerrno>
#include <cstdio>
#include <new>
#include <optional>
#include <system_error>
#include <utility>

#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

constexpr std::size_t kReadBlockBytes = std::size_t{1} << 19;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

class Sha256Digest {
 public:
  Sha256Digest() {
    if (!context_ || EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) != 1) {
      throw std::bad_alloc();
    }
  }

  void add(std::string_view bytes) { EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()); }

  std::string finish() {
    std::array<unsigned char, 32> digest{};
    EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
    return fmt::format("sha256:{:02x}", fmt::join(digest, ""));
  }

 private:
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

struct InputFileCloser {
  void operator()(std::FILE* file) const {
    if (file != stdin) std::fclose(file);
  }
};

/// The stored bytes, digested as they pass, and gunzipped if they need it.
class TextInput::Bytes : public boost::iostreams::source {
 public:
  Bytes(std::FILE* file, std::string held) : file_(file), held_(std::move(held)) {}

  /// The stored bytes, for Boost's filter: -1 at the end.
  std::streamsize read(char* into, std::streamsize size) {
    if (held_next_ == held_.size() && !load()) return -1;
    const std::size_t count = held_.copy(into, static_cast<std::size_t>(size), held_next_);
    held_next_ += count;
    passed_ += count;
    digest_.add({into, count});
    return static_cast<std::streamsize>(count);
  }

  /// Appends a block of text. False at the end.
  bool append_to(std::string& text) {
    if (!std::exchange(opened_, true)) {
      if (held_.empty()) load();
      if (held_.starts_with("\x1F\x8B")) gunzip_.emplace();
    }
    if (ended_) return false;
    const std::size_t before = text.size();
    const std::size_t block = gunzip_ || file_ ? kReadBlockBytes : held_.size() + 1;
    text.resize(before + block);
    const std::streamsize count = decode(&text[before], static_cast<std::streamsize>(block));
    ended_ = count <= 0;
    text.resize(before + (ended_ ? 0 : static_cast<std::size_t>(count)));
    return !ended_;
  }

  /// How many of the stored bytes have been read.
  std::size_t passed() const { return passed_; }

  std::string checksum() {
    for (std::string unused; append_to(unused);) unused.clear();
    return digest_.finish();
  }

 private:
  std::streamsize decode(char* into, std::streamsize size) {
    try {
      return gunzip_ ? gunzip_->read(*this, into, size) : read(into, size);
    } catch (const std::ios_base::failure&) {
      throw InputError("the gzip data are damaged or cut short");
    }
  }

  bool load() {
    if (!file_) return false;
    held_.resize(kReadBlockBytes);
    held_.resize(std::fread(held_.data(), 1, held_.size(), file_.get()));
    held_next_ = 0;
    if (std::ferror(file_.get()) != 0) {
      throw InputError("cannot be read: {}", std::generic_category().message(errno));
    }
    return !held_.empty();
  }

  std::unique_ptr<std::FILE, InputFileCloser> file_;
  std::string held_;
  std::size_t held_next_ = 0;
  std::size_t passed_ = 0;
  Sha256Digest digest_;
  std::optional<boost::iostreams::gzip_decompressor> gunzip_;
  bool opened_ = false;
  bool ended_ = false;
};

TextInput::TextInput(const std::filesystem::path& path, Monitor monitor)
    : name_(path == "-" ? "standard input" : path.string()), monitor_(std::move(monitor)) {
  std::FILE* file = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (file == nullptr) {
    throw InputError("{}: cannot be opened: {}", name_, std::generic_category().message(errno));
  }
  bytes_ = std::make_unique<Bytes>(file, "");
  std::error_code unknown;
  const std::uintmax_t size = std::filesystem::file_size(path, unknown);
  if (file != stdin && !unknown) file_size_ = static_cast<double>(size);
}

TextInput::TextInput(std::string name, std::string bytes)
    : name_(std::move(name)), bytes_(std::make_unique<Bytes>(nullptr, std::move(bytes))) {}

TextInput::~TextInput() = default;

void TextInput::report_progress() const {
  if (monitor_.stop_requested()) throw Interrupted();
  const auto passed = static_cast<double>(bytes_->passed());
  monitor_.progress(
      {"reading", {}, file_size_ > 0 ? std::optional(passed / file_size_) : std::nullopt, {}});
}

bool TextInput::refill() {
  report_progress();
  buffer_.erase(0, std::exchange(next_, 0));
  const std::size_t before = buffer_.size();
  if (!bytes_->append_to(buffer_)) return false;
  if (buffer_.find('\0', before) != std::string::npos) {
    throw InputError(
        "is not UTF-8 text: export a spreadsheet as CSV, unpack an archive, or convert UTF-16 "
        "with iconv -f UTF-16 -t UTF-8");
  }
  if (!std::exchange(started_, true) && buffer_.starts_with(kByteOrderMark)) {
    next_ = kByteOrderMark.size();
  }
  return true;
}

std::string_view TextInput::peek() {
  if (!started_) refill();
  return std::string_view(buffer_).substr(next_);
}

bool TextInput::next_line(std::string_view& line) {
  blamed_line_ = lines_read_ + 1;
  std::size_t length = 0;
  for (bool more = true;; more = refill()) {
    const char* start = buffer_.data() + next_;
    const std::size_t held = buffer_.size() - next_;
    while (length < held && start[length] != '\n' && start[length] != '\r') ++length;
    if (length > kMaxLineBytes) {
      throw InputError("the line is longer than the limit of {} MiB", kMaxLineBytes >> 20);
    }
    // The byte after a CR must be in sight, as it may be an LF.
    if (more && length + 1 >= held) continue;
    if (held == 0) {
      blamed_line_ = 0;
      return false;
    }
    line = {start, length};
    const bool crlf = length + 1 < held && start[length] == '\r' && start[length + 1] == '\n';
    next_ += std::min(held, length + (crlf ? 2 : 1));
    ++lines_read_;
    // Files joined by cat keep their marks.
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    return true;
  }
}

std::string TextInput::rest() {
  while (refill()) {
    if (buffer_.size() > kMaxDocumentBytes) {
      throw InputError("is larger than the limit of {} GiB", kMaxDocumentBytes >> 30);
    }
  }
  return std::exchange(buffer_, {});
}

std::string TextInput::checksum() {
  return bytes_->checksum();
}

std::string checksum_of(std::string_view bytes) {
  Sha256Digest digest;
  digest.add(bytes);
  return digest.finish();
}

std::string read_text(const std::filesystem::path& path) {
  TextInput input(path);
  return input.locating_errors([&] {
    std::string text;
    for (std::string_view line; input.next_line(line);) {
      require_utf8(line);
      text.append(line).push_back('\n');
    }
    return text;
  });
}

}  // namespace mgmoments::io
