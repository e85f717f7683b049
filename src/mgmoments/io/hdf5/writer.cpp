#include "mgmoments/io/hdf5/writer.hpp"

#include <hdf5.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <system_error>

#include "mgmoments/core/parallel.hpp"
#include "mgmoments/io/hdf5/fletcher32.hpp"

namespace mgmoments::io::hdf5 {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 19;
constexpr std::size_t kChunksAtOnce = 16;

template <typename Status>
Status written(Status status) {
  if (status < 0) throw std::system_error(errno != 0 ? errno : EIO, std::generic_category());
  return status;
}

Id create_file(const std::filesystem::path& path) {
  const Lock lock;
  const Handle access = file_access();
  // The 1.10 format is the first with checksums on the index of a dataset's chunks.
  H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
  // Chunks are written whole, so a cache would only put off the report of a full disk.
  H5Pset_cache(access, 0, 0, 0, 1.0);
  return written(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

/// Chunks of equal size, because the last one takes a whole chunk's space however little it holds.
std::size_t rows_in_chunk(std::size_t rows, std::size_t row_bytes) {
  const std::size_t chunks = rows * row_bytes / kChunkBytes + 1;
  return (rows + chunks - 1) / chunks;
}

std::array<std::byte, 4> checksum_bytes(std::span<const std::byte> chunk) {
  return std::bit_cast<std::array<std::byte, 4>>(
      boost::endian::native_to_little(fletcher32(chunk)));
}

/// Only text is, since one long label pads all the others.
bool is_compressed(Id type) {
  return H5Tget_class(type) == H5T_STRING;
}

Id create_dataset(Id file, const std::string& name, Id type, const std::vector<std::size_t>& shape,
                  std::size_t chunk_rows) {
  std::vector<hsize_t> extent(shape.begin(), shape.end());
  const auto rank = static_cast<int>(extent.size());
  const Handle space(H5Screate_simple(rank, extent.data(), nullptr));
  const Handle link(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(link, 1);
  const Handle layout(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_obj_track_times(layout, false);
  if (chunk_rows > 0) {
    extent[0] = chunk_rows;
    H5Pset_chunk(layout, rank, extent.data());
    if (is_compressed(type)) H5Pset_deflate(layout, 1);
    written(H5Pset_fletcher32(layout));
  }
  return written(H5Dcreate2(file, name.c_str(), type, space, link, layout, H5P_DEFAULT));
}

void write_attribute(Id owner, const char* name, Id type, const void* values, hsize_t count) {
  const Handle space(count == 1 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &count, nullptr));
  Handle attribute(written(H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT)));
  if (count > 0) written(H5Awrite(attribute, type, values));
  written(H5Aclose(attribute.release()));
}

}  // namespace

ArrayWriter::ArrayWriter(Id file, const std::string& name, Id type,
                         const std::vector<std::size_t>& shape)
    : type_(H5Tcopy(type)),
      row_bytes_(H5Tget_size(type) * (shape.size() > 1 ? shape[1] : 1)),
      chunk_rows_(rows_in_chunk(shape[0], row_bytes_)),
      dataset_(create_dataset(file, name, type, shape, chunk_rows_)),
      rows_left_(shape[0]),
      zero_blocks_(row_bytes_ == 1) {}

void ArrayWriter::append(std::span<const std::byte> bytes) {
  const std::size_t chunk_bytes = chunk_rows_ * row_bytes_;
  while (!bytes.empty()) {
    const std::size_t left = rows_left_ * row_bytes_ - pending_.size();
    if (bytes.size() > left) throw std::logic_error("too many elements for an HDF5 dataset");
    std::size_t taken = bytes.size() == left ? left : bytes.size() / chunk_bytes * chunk_bytes;
    if (pending_.empty() && taken > 0) {
      write_bytes(bytes.first(taken));
    } else {
      const std::size_t missing = std::min(chunk_bytes - pending_.size(), left);
      taken = std::min(bytes.size(), missing);
      pending_.insert(pending_.end(), bytes.data(), bytes.data() + taken);
      if (taken == missing) {
        write_bytes(pending_);
        pending_.clear();
      }
    }
    bytes = bytes.subspan(taken);
  }
}

void ArrayWriter::write_bytes(std::span<const std::byte> rows) {
  write_rows(rows.size() / row_bytes_, [&](std::size_t first, std::span<std::byte> chunk) {
    std::memcpy(chunk.data(), &rows[first * row_bytes_], chunk.size());
  });
}

void ArrayWriter::write_rows(std::size_t count, const ChunkFiller& fill) {
  const std::size_t chunk_bytes = chunk_rows_ * row_bytes_;
  for (std::size_t done = 0; done < count;) {
    chunks_.resize(std::min(kChunksAtOnce, (count - done - 1) / chunk_rows_ + 1));
    share_out(chunks_.size(), [&](std::size_t index) {
      chunks_[index].resize(chunk_bytes + sizeof(std::uint32_t));
      const std::span<std::byte> chunk = std::span(chunks_[index]).first(chunk_bytes);
      const std::size_t first = done + index * chunk_rows_;
      const std::size_t used = std::min(chunk_rows_, count - first) * row_bytes_;
      fill(first, chunk.first(used));
      std::ranges::fill(chunk.subspan(used), std::byte{0});
      std::ranges::copy(checksum_bytes(chunk), &chunks_[index][chunk_bytes]);
    });
    const Lock lock;
    for (const std::vector<std::byte>& chunk : chunks_) {
      const std::size_t rows = std::min(chunk_rows_, count - done);
      zero_blocks_.add(std::span(chunk).first(rows * row_bytes_));
      if (is_compressed(type_)) {
        const RowSelection selection(dataset_, rows_written_, rows);
        written(
            H5Dwrite(dataset_, type_, selection.memory, selection.file, H5P_DEFAULT, chunk.data()));
      } else {
        const std::array<hsize_t, 2> corner{rows_written_, 0};
        written(
            H5Dwrite_chunk(dataset_, H5P_DEFAULT, 0, corner.data(), chunk.size(), chunk.data()));
      }
      done += rows;
      rows_written_ += rows;
      rows_left_ -= rows;
    }
  }
}

void ArrayWriter::finish() {
  if (rows_left_ > 0) throw std::logic_error("too few elements for an HDF5 dataset");
  const Lock lock;
  if (!is_compressed(type_)) {
    const std::uint64_t count = zero_blocks_.count();
    write_attribute(dataset_, kZeroBlocksAttribute, H5T_NATIVE_UINT64, &count, 1);
  }
  if (zero_blocks_.are_all() && rows_written_ > 0) {
    const std::uint8_t yes = 1;
    write_attribute(dataset_, kAllZeroAttribute, H5T_NATIVE_UINT8, &yes, 1);
  }
  written(H5Dclose(dataset_.release()));
}

Writer::Writer(const std::filesystem::path& path) : file_(create_file(path)) {}

void Writer::text_attribute(const std::string& name, std::string_view text) {
  const Lock lock;
  write_attribute(file_, name.c_str(), text_type(text.size()), std::string(text).c_str(), 1);
}

void Writer::number_attribute(const std::string& name, Element element, const void* values,
                              std::size_t count) {
  const Lock lock;
  write_attribute(file_, name.c_str(), native_type(element), values, count);
}

ArrayWriter Writer::start_array(const std::string& name, Element element,
                                const std::vector<std::size_t>& shape) {
  const Lock lock;
  return {file_, name, native_type(element), shape};
}

void Writer::matrix(const std::string& name, std::size_t rows, std::size_t columns,
                    const RowFiller& fill_row) {
  ArrayWriter array = start_array(name, Element::kReal, {rows, columns});
  array.write_rows(rows, [&](std::size_t first, std::span<std::byte> chunk) {
    auto* const cells = reinterpret_cast<double*>(chunk.data());
    for (std::size_t row = 0; row * columns * sizeof(double) < chunk.size(); ++row) {
      fill_row(first + row, {cells + row * columns, columns});
    }
  });
  array.finish();
}

void Writer::texts(const std::string& name, std::span<const std::string> texts) {
  std::size_t width = 1;
  for (const std::string& text : texts) width = std::max(width, text.size());
  const Lock lock;
  ArrayWriter array(file_, name, text_type(width), {texts.size()});
  std::string padded;
  for (const std::string& text : texts) {
    padded.assign(text).resize(width);
    array.append(padded);
  }
  array.finish();
}

void Writer::close() {
  const Lock lock;
  written(H5Fflush(file_, H5F_SCOPE_LOCAL));
  written(H5Fclose(file_.release()));
}

}  // namespace mgmoments::io::hdf5
