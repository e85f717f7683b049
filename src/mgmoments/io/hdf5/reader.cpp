#include "mgmoments/io/hdf5/reader.hpp"

#include <fmt/ranges.h>
#include <hdf5.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <exception>
#include <fstream>
#include <system_error>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/hdf5/zero_blocks.hpp"

namespace mgmoments::io::hdf5 {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{1} << 19;

Id open_file(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) {
    throw InputError("{} is a folder, not an HDF5 file", path.string());
  }
  if (!has_signature(path)) {
    if (!error && is_regular_file(path) && !std::ifstream(path)) {
      error.assign(errno, std::generic_category());
    }
    if (error) throw InputError("cannot read {}: {}", path.string(), error.message());
    throw InputError("{} is not an HDF5 file", path.string());
  }
  const Lock lock;
  const Handle access = file_access();
  // Under the default driver, HDF5 refuses a file that h5py has open with other locking flags.
  H5Pset_fapl_stdio(access);
  const Id file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
  if (file < 0) throw InputError("{} is truncated or damaged", path.string());
  return file;
}

/// Decodes strings of fixed length, as ours are, and of variable length, as h5py's are.
class TextDecoder {
 public:
  explicit TextDecoder(Id type)
      : variable_(H5Tis_variable_str(type) > 0), size_(H5Tget_size(type)) {}

  std::size_t size() const { return size_; }

  std::string take(const void* elements, std::size_t index) const {
    if (variable_) {
      char* pointer = static_cast<char* const*>(elements)[index];
      std::string text = pointer != nullptr ? pointer : "";
      H5free_memory(pointer);
      return text;
    }
    const std::string_view padded(static_cast<const char*>(elements) + index * size_, size_);
    return std::string(padded.substr(0, padded.find_last_not_of('\0') + 1));
  }

 private:
  bool variable_;
  std::size_t size_;
};

/// The rows of a chunk, if the dataset is stored as our numbers are: whole rows, under Fletcher-32
/// alone. Otherwise 0. Compressed chunks need no watching, as zeros do not inflate.
std::size_t rows_of_own_chunk(Id dataset, const std::vector<std::size_t>& extent) {
  const Handle layout(H5Dget_create_plist(dataset));
  std::array<hsize_t, 2> chunk{};
  const bool own = H5Pget_nfilters(layout) == 1 &&
                   H5Pget_filter2(layout, 0, nullptr, nullptr, nullptr, 0, nullptr, nullptr) ==
                       H5Z_FILTER_FLETCHER32 &&
                   H5Pget_chunk(layout, 2, chunk.data()) > 0 &&
                   (extent.size() == 1 || chunk[1] == extent[1]);
  return own ? chunk[0] : 0;
}

/// Doubles, for their alignment.
std::vector<double> buffer_of(std::size_t bytes) {
  return std::vector<double>(bytes / sizeof(double) + 1);
}

}  // namespace

/// The zeros in a dataset that is read from its start, in whole chunks.
struct Reader::Zeros {
  Zeros(Id dataset, Id type, std::vector<std::size_t> shape)
      : extent(std::move(shape)),
        row_bytes(H5Tget_size(type) * (extent.size() > 1 ? extent[1] : 1)),
        chunk_rows(rows_of_own_chunk(dataset, extent)),
        blocks(row_bytes == 1) {}

  void add(const void* rows, std::size_t count) {
    const std::span bytes(static_cast<const std::byte*>(rows), count * row_bytes);
    for (std::size_t row = 0; chunk_rows > 0 && row < count; row += chunk_rows) {
      const std::size_t size = std::min(chunk_rows, count - row) * row_bytes;
      if (blocks.add(bytes.subspan(row * row_bytes, size))) first_rows.push_back(rows_seen + row);
    }
    rows_seen += count;
  }

  std::vector<std::size_t> extent;
  std::size_t row_bytes;
  std::size_t chunk_rows;
  ZeroBlocks blocks;
  std::vector<std::size_t> first_rows;  ///< of the chunks that are all zeros
  std::size_t rows_seen = 0;
  UnprovenZeros unproven = UnprovenZeros::kAccept;
};

bool has_signature(const std::filesystem::path& path) {
  constexpr std::string_view kSignature = "\x89HDF\r\n\x1a\n";
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return false;  // reading empties a pipe
  std::string start(kSignature.size(), '\0');
  std::ifstream file(path, std::ios::binary);
  // It may stand behind a user block of 512, 1024, ... bytes, as MATLAB writes one.
  for (std::streamoff at = 0; file.seekg(at).read(start.data(), std::ssize(start));
       at = std::max<std::streamoff>(512, 2 * at)) {
    if (start == kSignature) return true;
  }
  return false;
}

Reader::Reader(const std::filesystem::path& path) : path_(path), file_(open_file(path)) {}

void Reader::damaged(std::string_view cause) const {
  throw InputError("{} is damaged: {}", path_.string(), cause);
}

template <typename Status>
Status Reader::readable(Status status, std::string_view name) const {
  if (status < 0) damaged(fmt::format("{} is missing, mistyped or fails its checksum", name));
  return status;
}

Handle Reader::open_dataset(const std::string& name) const {
  return Handle(readable(H5Dopen2(file_, name.c_str(), H5P_DEFAULT), name));
}

Handle Reader::open_attribute(const std::string& name) const {
  return Handle(readable(H5Aopen(file_, name.c_str(), H5P_DEFAULT), name));
}

bool Reader::has_attribute(const std::string& name) const {
  const Lock lock;
  return readable(H5Aexists(file_, name.c_str()), name) > 0;
}

std::size_t Reader::attribute_size(const std::string& name) const {
  const Lock lock;
  const Handle space(H5Aget_space(open_attribute(name)));
  return static_cast<std::size_t>(readable(H5Sget_simple_extent_npoints(space), name));
}

void Reader::read_attribute(const std::string& name, Element element, void* values,
                            std::size_t count) const {
  const Lock lock;
  if (attribute_size(name) != count) damaged(fmt::format("{} has the wrong length", name));
  if (count > 0) readable(H5Aread(open_attribute(name), native_type(element), values), name);
}

std::string Reader::text_attribute(const std::string& name) const {
  const Lock lock;
  const Handle attribute = open_attribute(name);
  const Handle type(H5Aget_type(attribute));
  if (H5Tget_class(type) != H5T_STRING || attribute_size(name) != 1) {
    damaged(fmt::format("{} is not text", name));
  }
  const TextDecoder decoder(type);
  auto buffer = buffer_of(decoder.size());
  readable(H5Aread(attribute, type, buffer.data()), name);
  return decoder.take(buffer.data(), 0);
}

bool Reader::has(const std::string& name) const {
  const Lock lock;
  // HDF5 calls a missing group on the way an error, and so it does a damaged one.
  const std::size_t slash = name.rfind('/');
  if (slash != 0 && slash != std::string::npos && !has(name.substr(0, slash))) return false;
  return readable(H5Lexists(file_, name.c_str(), H5P_DEFAULT), name) > 0;
}

std::vector<std::string> Reader::datasets(const std::string& group) const {
  const Lock lock;
  std::vector<std::string> links;
  const auto collect = [](hid_t, const char* link, const H5L_info_t* info, void* found) -> herr_t {
    if (info->type == H5L_TYPE_HARD) {
      static_cast<std::vector<std::string>*>(found)->emplace_back(link);
    }
    return 0;
  };
  readable(H5Lvisit_by_name(file_, group.c_str(), H5_INDEX_NAME, H5_ITER_NATIVE, collect, &links,
                            H5P_DEFAULT),
           group);
  std::vector<std::string> names;
  for (const std::string& link : links) {
    std::string name = fmt::format("{}/{}", group == "/" ? "" : group, link);
    const Handle object(readable(H5Oopen(file_, name.c_str(), H5P_DEFAULT), name));
    if (H5Iget_type(object) == H5I_DATASET) names.push_back(std::move(name));
  }
  std::ranges::sort(names);
  return names;
}

std::vector<std::size_t> Reader::shape(const std::string& name) const {
  const Lock lock;
  const Handle space(H5Dget_space(open_dataset(name)));
  std::array<hsize_t, H5S_MAX_RANK> extent{};
  const int rank = readable(H5Sget_simple_extent_dims(space, extent.data(), nullptr), name);
  return {extent.begin(), extent.begin() + rank};
}

std::size_t Reader::length(const std::string& name) const {
  const Lock lock;
  const auto extent = shape(name);
  if (extent.size() != 1) damaged(fmt::format("{} is not a list", name));
  // Deflate packs at most 1,032 bytes into one. Past that, the length is no guide to allocate by.
  hsize_t file_size = 0;
  H5Fget_filesize(file_, &file_size);
  if (extent[0] / 1032 > file_size) damaged(fmt::format("{} is longer than the file", name));
  return extent[0];
}

void Reader::require_shape(const std::string& name,
                           const std::vector<std::size_t>& expected) const {
  if (const auto found = shape(name); found != expected) {
    damaged(fmt::format("{} has the shape {}, not {}", name, found, expected));
  }
}

bool Reader::is_wiped(const std::string& name, Id dataset, const Zeros& zeros) const {
  if (zeros.blocks.count() == 0) return false;
  if (readable(H5Aexists(dataset, kZeroBlocksAttribute), name) > 0) {
    const Handle record(H5Aopen(dataset, kZeroBlocksAttribute, H5P_DEFAULT));
    if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(record))) != 1) return true;
    std::uint64_t written = 0;
    readable(H5Aread(record, H5T_NATIVE_UINT64, &written), name);
    return zeros.blocks.count() > written;
  }
  // Our first files have no such record, and other programs' files promise nothing.
  if (zeros.first_rows.empty() || H5Aexists(dataset, kAllZeroAttribute) > 0 ||
      !has("/nodes/label")) {
    return false;
  }
  if (zeros.blocks.are_all()) return true;
  if (zeros.extent.size() == 1) return zeros.unproven == UnprovenZeros::kRefuse;
  // Their matrices are symmetric, so rows of zeros need columns of zeros.
  const std::size_t side = zeros.extent[0];
  if (zeros.extent[1] != side) return false;
  bool wiped = false;
  visit_blocks(name, dataset, H5T_NATIVE_DOUBLE, [&](const void* rows, std::size_t count) {
    for (std::size_t index = 0; index < count; ++index) {
      const std::span row(static_cast<const double*>(rows) + index * side, side);
      for (const std::size_t first : zeros.first_rows) {
        const auto mirror = row.subspan(first, std::min(zeros.chunk_rows, side - first));
        wiped = wiped || !all_zero(std::as_bytes(mirror));
      }
    }
  });
  return wiped;
}

void Reader::require_unwiped(const std::string& name, Id dataset, const Zeros& zeros) const {
  if (is_wiped(name, dataset, zeros)) {
    damaged(fmt::format("part of {} has been overwritten with zeros", name));
  }
}

void Reader::read_array(const std::string& name, Element element, void* values, std::size_t count,
                        UnprovenZeros unproven) const {
  const Lock lock;
  require_shape(name, {count});
  if (count == 0) return;
  const Handle dataset = open_dataset(name);
  const Id type = native_type(element);
  readable(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values), name);
  Zeros zeros(dataset, type, {count});
  zeros.unproven = unproven;
  zeros.add(values, count);
  require_unwiped(name, dataset, zeros);
}

void Reader::visit_blocks(const std::string& name, Id dataset, Id type,
                          const BlockVisitor& visit) const {
  const auto extent = shape(name);
  if (extent[0] == 0) return;
  const std::size_t row_bytes = H5Tget_size(type) * (extent.size() > 1 ? extent[1] : 1);
  std::array<hsize_t, 2> chunk{1, 1};  // as it stays if the dataset has no chunks
  H5Pget_chunk(Handle(H5Dget_create_plist(dataset)), 2, chunk.data());
  const std::size_t block_rows = std::min<std::size_t>(
      extent[0], std::max<std::size_t>(1, kBlockBytes / row_bytes / chunk[0]) * chunk[0]);
  auto buffer = buffer_of(block_rows * row_bytes);
  for (std::size_t first = 0; first < extent[0]; first += block_rows) {
    const std::size_t count = std::min(block_rows, extent[0] - first);
    const RowSelection rows(dataset, first, count);
    readable(H5Dread(dataset, type, rows.memory, rows.file, H5P_DEFAULT, buffer.data()), name);
    visit(buffer.data(), count);
  }
}

void Reader::read_blocks(const std::string& name, Id type, const BlockVisitor& visit) const {
  const Handle dataset = open_dataset(name);
  Zeros zeros(dataset, type, shape(name));
  // If the visitor refuses wiped rows, the damage is the cause to name.
  std::exception_ptr refusal;
  visit_blocks(name, dataset, type, [&](const void* rows, std::size_t count) {
    zeros.add(rows, count);
    try {
      if (!refusal) visit(rows, count);
    } catch (const InputError&) {
      refusal = std::current_exception();
    }
  });
  require_unwiped(name, dataset, zeros);
  if (refusal) std::rethrow_exception(refusal);
}

void Reader::matrix(const std::string& name, std::size_t rows, std::size_t columns,
                    const std::function<void(std::size_t, std::span<const double>)>& visit) const {
  const Lock lock;
  require_shape(name, {rows, columns});
  std::size_t row = 0;
  read_blocks(name, H5T_NATIVE_DOUBLE, [&](const void* block, std::size_t count) {
    const auto* values = static_cast<const double*>(block);
    for (std::size_t index = 0; index < count; ++index) {
      visit(row++, {values + index * columns, columns});
    }
  });
}

std::vector<std::string> Reader::texts(const std::string& name) const {
  const Lock lock;
  const Handle type(H5Dget_type(open_dataset(name)));
  if (H5Tget_class(type) != H5T_STRING) damaged(fmt::format("{} is not text", name));
  const TextDecoder decoder(type);
  std::vector<std::string> texts;
  texts.reserve(length(name));
  read_blocks(name, type, [&](const void* rows, std::size_t count) {
    for (std::size_t index = 0; index < count; ++index) texts.push_back(decoder.take(rows, index));
  });
  return texts;
}

void Reader::check_bytes(const std::string& name) const {
  const Lock lock;
  length(name);
  read_blocks(name, H5T_NATIVE_UINT8, [](const void*, std::size_t) {});
}

}  // namespace mgmoments::io::hdf5
