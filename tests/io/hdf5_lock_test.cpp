#include <dlfcn.h>
#include <gtest/gtest.h>
#include <hdf5.h>

#include <atomic>
#include <thread>

#include "io/file_helpers.hpp"
#include "mgmoments/io/hdf5/reader.hpp"
#include "mgmoments/io/hdf5/writer.hpp"

namespace {

std::atomic<int> calls_under_way{0};
std::atomic<int> calls_watched{0};
std::atomic<int> calls_overlapped{0};

/// Calls the library's own function slowly, so that any call without the lock meets another.
template <typename Status, typename... Arguments>
Status watched_call(const char* name, Arguments... arguments) {
  ++calls_watched;
  if (++calls_under_way > 1) ++calls_overlapped;
  std::this_thread::sleep_for(std::chrono::microseconds(100));
  const Status status =
      reinterpret_cast<Status (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
  --calls_under_way;
  return status;
}

}  // namespace

// These stand in for the shared library's in all of this program.
hid_t H5Fopen(const char* name, unsigned flags, hid_t access) {
  return watched_call<hid_t>("H5Fopen", name, flags, access);
}
herr_t H5Fflush(hid_t file, H5F_scope_t scope) {
  return watched_call<herr_t>("H5Fflush", file, scope);
}

namespace mgmoments::io::hdf5 {
namespace {

TEST(Hdf5Lock, ThreadsNeverMeetInTheLibrary) {
  const test::ScratchFolder folder;
  const auto write_and_read = [&](const char* name) {
    const std::vector<double> values{1, 2, 3};
    for (int round = 0; round < 30; ++round) {
      Writer writer(folder.path() / name);
      writer.array("values", values);
      writer.close();
      EXPECT_EQ(Reader(folder.path() / name).array<double>("values"), values);
    }
  };
  calls_watched = 0;
  std::thread other(write_and_read, "a.h5");
  write_and_read("b.h5");
  other.join();
  EXPECT_EQ(calls_watched, 120);
  EXPECT_EQ(calls_overlapped, 0);
}

}  // namespace
}  // namespace mgmoments::io::hdf5
