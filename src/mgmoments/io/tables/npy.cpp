#include "mgmoments/io/tables/npy.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <system_error>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/tables/matrix_rows.hpp"

namespace mgmoments::io {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr std::size_t kNpyBlockBytes = std::size_t{1} << 25;
constexpr char kNativeOrder = std::endian::native == std::endian::little ? '<' : '>';

struct NpyType {
  std::string_view code;
  std::size_t size;
  double (*load)(const char*);
};

template <typename T>
constexpr NpyType npy_type(std::string_view code) {
  return {code, sizeof(T), [](const char* bytes) {
            T value{};
            std::memcpy(&value, bytes, sizeof(T));
            return static_cast<double>(value);
          }};
}

constexpr std::array kNpyTypes{
    npy_type<double>("f8"),        npy_type<float>("f4"),         npy_type<std::int64_t>("i8"),
    npy_type<std::int32_t>("i4"),  npy_type<std::int16_t>("i2"),  npy_type<std::int8_t>("i1"),
    npy_type<std::uint64_t>("u8"), npy_type<std::uint32_t>("u4"), npy_type<std::uint16_t>("u2"),
    npy_type<std::uint8_t>("u1"),  npy_type<std::uint8_t>("b1")};

/// The header's Python dictionary, without blanks and with one kind of quote.
std::string read_npy_dictionary(std::istream& stream, const std::string& name) {
  std::string start(kNpyMagic.size() + 2, '\0');
  stream.read(start.data(), std::ssize(start));
  if (!start.starts_with(kNpyMagic)) throw InputError("{} is not a NumPy .npy file", name);
  const int length_bytes = start[kNpyMagic.size()] == 1 ? 2 : 4;
  std::size_t length = 0;
  for (int byte = 0; byte < length_bytes; ++byte) {
    length |= static_cast<std::size_t>(stream.get() & 0xff) << (8 * byte);
  }
  std::string dictionary(std::min<std::size_t>(length, 1 << 16), '\0');
  if (!stream.read(dictionary.data(), std::ssize(dictionary)) || dictionary.size() != length) {
    throw InputError("{} is truncated or damaged", name);
  }
  std::erase(dictionary, ' ');
  std::ranges::replace(dictionary, '"', '\'');
  return dictionary;
}

std::string_view text_between(std::string_view text, std::string_view opening, char closing) {
  const std::size_t start = text.find(opening);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + opening.size());
  return text.substr(0, text.find(closing));
}

}  // namespace

std::string npy_header(std::string_view description, const std::vector<std::size_t>& shape) {
  // As NumPy writes it: other parsers take any trailing comma for a single dimension.
  std::string dictionary =
      fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}{}), }}", description,
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  const std::size_t unpadded = kNpyMagic.size() + 4 + dictionary.size() + 1;
  dictionary.append(64 - unpadded % 64, ' ').push_back('\n');
  const std::string version_and_length{1, 0, static_cast<char>(dictionary.size() % 256),
                                       static_cast<char>(dictionary.size() / 256)};
  return std::string(kNpyMagic) + version_and_length + dictionary;
}

std::string npy_native_type(std::string_view code) {
  return fmt::format("'{}{}'", kNativeOrder, code);
}

void read_npy_rows(const std::filesystem::path& path, MatrixSize size, const RowVisitor& visit) {
  const std::string name = path.string();
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw InputError("cannot read {}: {}", name, std::generic_category().message(errno));
  const std::string dictionary = read_npy_dictionary(stream, name);

  const std::string_view description = text_between(dictionary, "'descr':'", '\'');
  const auto type =
      std::ranges::find(kNpyTypes, description.substr(description.empty() ? 0 : 1), &NpyType::code);
  if (type == kNpyTypes.end()) {
    throw InputError("{} does not hold float64, float32 or integer numbers", name);
  }
  std::string_view shape = text_between(dictionary, "'shape':(", ')');
  if (shape.ends_with(',')) shape.remove_suffix(1);
  size.require(name, shape);

  // Fortran's order stores columns, so each block of rows is gathered from all over the file.
  const bool by_columns = dictionary.find("'fortran_order':True") != std::string::npos;
  const std::size_t row_bytes = size.columns * type->size;
  const std::size_t block_rows = by_columns ? kNpyBlockBytes / row_bytes + 1 : 1;
  const std::streamoff start = stream.tellg();
  const bool swapped = type->size > 1 && description.front() != kNativeOrder;
  std::string bytes(std::min(block_rows, size.rows) * row_bytes, '\0');
  std::vector<double> values(size.columns);
  for (std::size_t first = 0; first < size.rows; first += block_rows) {
    const std::size_t count = std::min(block_rows, size.rows - first);
    const std::size_t pieces = by_columns ? size.columns : 1;
    const std::size_t piece_bytes = count * row_bytes / pieces;
    for (std::size_t piece = 0; piece < pieces; ++piece) {
      if (by_columns) {
        stream.seekg(start + static_cast<std::streamoff>((piece * size.rows + first) * type->size));
      }
      if (!stream.read(&bytes[piece * piece_bytes], static_cast<std::streamsize>(piece_bytes))) {
        throw InputError("{} is truncated: it ends in row {} of {}", name, first + 1, size.rows);
      }
    }
    for (std::size_t row = 0; row < count; ++row) {
      for (std::size_t column = 0; column < size.columns; ++column) {
        char* element = &bytes[(column * count + row) * type->size];
        if (swapped) std::reverse(element, element + type->size);
        values[column] = type->load(element);
      }
      visit(first + row, values);
    }
  }
}

}  // namespace mgmoments::io
