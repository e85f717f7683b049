#include "mgmoments/io/text/input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <unistd.h>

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

using Digest = std::array<unsigned char, 32>;

std::string checksum_text(const Digest& digest) {
  return fmt::format("sha256:{:02x}", fmt::join(digest, ""));
}

}  // namespace

/// The stored bytes, digested as they pass, and gunzipped if they need it.
class TextInput::Bytes : public boost::iostreams::source {
 public:
  /// Without a `path`, the file is `held`.
  Bytes(const char* path, std::string held) : held_(std::move(held)) {
    file_.reset(path == nullptr                 ? fmemopen(held_.data(), held_.size(), "rb")
                : std::string_view(path) == "-" ? fdopen(dup(STDIN_FILENO), "rb")
                                                : std::fopen(path, "rb"));
    if (!file_) throw InputError("cannot be opened: {}", std::generic_category().message(errno));
    if (!digest_ || EVP_DigestInit_ex(digest_.get(), EVP_sha256(), nullptr) != 1) {
      throw std::bad_alloc();
    }
  }

  /// The stored bytes, for Boost's filter: -1 at the end.
  std::streamsize read(char* into, std::streamsize size) {
    const std::size_t count = std::fread(into, 1, static_cast<std::size_t>(size), file_.get());
    if (std::ferror(file_.get()) != 0) {
      throw InputError("cannot be read: {}", std::generic_category().message(errno));
    }
    passed_ += count;
    EVP_DigestUpdate(digest_.get(), into, count);
    return count == 0 ? -1 : static_cast<std::streamsize>(count);
  }

  /// Appends a block of text. False at the end.
  bool append_to(std::string& text) try {
    if (ended_) return false;
    if (passed_ == 0 && std::ungetc(std::getc(file_.get()), file_.get()) == 0x1F) gunzip_.emplace();
    const std::size_t before = text.size();
    text.resize(before + kReadBlockBytes);
    const std::streamsize count = gunzip_ ? gunzip_->read(*this, &text[before], kReadBlockBytes)
                                          : read(&text[before], kReadBlockBytes);
    ended_ = count <= 0;
    text.resize(before + (ended_ ? 0 : static_cast<std::size_t>(count)));
    return !ended_;
  } catch (const std::ios_base::failure&) {
    throw InputError("the gzip data are damaged or cut short");
  }

  /// How many of the stored bytes have been read.
  std::size_t passed() const { return passed_; }

  std::string checksum() {
    for (std::string unused; append_to(unused);) unused.clear();
    Digest digest{};
    EVP_DigestFinal_ex(digest_.get(), digest.data(), nullptr);
    return checksum_text(digest);
  }

 private:
  std::string held_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> digest_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  std::optional<boost::iostreams::gzip_decompressor> gunzip_;
  std::size_t passed_ = 0;
  bool ended_ = false;
};

TextInput::TextInput(const std::filesystem::path& path, Monitor monitor)
    : name_(path == "-" ? "standard input" : path.string()),
      bytes_(naming_errors(name_, [&] { return std::make_unique<Bytes>(path.c_str(), ""); })),
      monitor_(std::move(monitor)) {
  std::error_code unknown;
  const std::uintmax_t size = std::filesystem::file_size(path, unknown);
  if (path != "-" && !unknown) file_size_ = static_cast<double>(size);
}

TextInput::TextInput(std::string name, std::string bytes)
    : name_(std::move(name)), bytes_(std::make_unique<Bytes>(nullptr, std::move(bytes))) {}

TextInput::~TextInput() = default;

bool TextInput::refill() {
  if (monitor_.stop_requested()) throw Interrupted();
  const auto passed = static_cast<double>(bytes_->passed());
  monitor_.progress(
      {"reading", {}, file_size_ > 0 ? std::optional(passed / file_size_) : std::nullopt, {}});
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
  Digest digest{};
  EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha256(), nullptr);
  return checksum_text(digest);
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
