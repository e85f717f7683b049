#include "mgmoments/io/hdf5/handle.hpp"

#include <hdf5.h>

#include <algorithm>
#include <array>

namespace mgmoments::io::hdf5 {
namespace {

static_assert(std::is_same_v<Id, hid_t>);

Id select_rows(Id file_space, std::size_t first, std::size_t count) {
  std::array<hsize_t, H5S_MAX_RANK> start{first};
  std::array<hsize_t, H5S_MAX_RANK> shape{};
  const int rank = H5Sget_simple_extent_dims(file_space, shape.data(), nullptr);
  shape[0] = count;
  H5Sselect_hyperslab(file_space, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr);
  return H5Screate_simple(rank, shape.data(), nullptr);
}

std::recursive_mutex library_mutex;

}  // namespace

Lock::Lock() : held_(library_mutex) {}

Handle::~Handle() {
  const Lock lock;
  if (id_ >= 0) H5Idec_ref(id_);
}

Id native_type(Element element) {
  if (element == Element::kReal) return H5T_NATIVE_DOUBLE;
  if (element == Element::kSigned) return H5T_NATIVE_INT64;
  return element == Element::kUnsigned ? H5T_NATIVE_UINT64 : H5T_NATIVE_UINT8;
}

Handle text_type(std::size_t width) {
  Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, std::max<std::size_t>(width, 1));
  H5Tset_strpad(type, H5T_STR_NULLPAD);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

Handle file_access() {
  H5dont_atexit();  // after a failed close, HDF5's exit handler crashes
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // OutputFile does the locking, and a finished file is never changed in place.
  H5Pset_file_locking(access, false, true);
  return access;
}

RowSelection::RowSelection(Id dataset, std::size_t first, std::size_t count)
    : file(H5Dget_space(dataset)), memory(select_rows(file, first, count)) {}

}  // namespace mgmoments::io::hdf5
