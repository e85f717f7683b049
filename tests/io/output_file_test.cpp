#include "mgmoments/io/output_file.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <fstream>

#include "io/file_helpers.hpp"

namespace mgmoments::io {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(OutputFile, RefusesBadPathsBeforeAnyWork) {
  const test::ScratchFolder folder;
  const auto old = folder.write("old", "kept");
  const auto pipe = folder.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  EXPECT_THAT([&] { OutputFile(old, false); }, Refuses("--force"));
  EXPECT_THAT([&] { OutputFile(folder.path() / "no" / "x", true); }, Refuses("does not exist"));
  EXPECT_THAT([&] { OutputFile(old / "x", true); }, Refuses("cannot write"));
  EXPECT_THAT([&] { OutputFile(folder.path(), true); }, Refuses("a folder"));
  EXPECT_THAT([&] { OutputFile(pipe, true); }, Refuses("not a regular file"));
  EXPECT_THAT([&] { OutputFile("", true); }, Refuses("empty"));
  EXPECT_THAT([&] { OutputFile(old, true).require_distinct_from(old); }, Refuses("is an input"));
  EXPECT_THAT([&] { OutputFile(old, true).require_space(2e18); },
              testing::ThrowsMessage<WriteError>(testing::HasSubstr("2000 PB")));
  EXPECT_THAT([&] { create_folder(old / "x"); }, Refuses("cannot write"));
  EXPECT_THAT([&] { create_folder(folder.path() / "out.JSON"); }, Refuses("is a folder"));
  EXPECT_EQ(bytes_of(old), "kept");
  EXPECT_THAT(names_in(folder), ElementsAre("old", "pipe"));
}

TEST(OutputFile, HasOneHolderUnderAnyName) {
  const test::ScratchFolder folder;
  const auto path = folder.path() / "result";
  const auto link = folder.path() / "link";
  {
    const OutputFile first(path, false);
    first.write_text("1");
    std::filesystem::create_symlink(path, link);
    EXPECT_THAT([&] { OutputFile(path, true); }, Refuses("another process"));
    EXPECT_THAT([&] { OutputFile(link, true); }, Refuses("another process"));
  }
  OutputFile(link, true).write_text("2");
  EXPECT_EQ(bytes_of(path), "2");
  EXPECT_TRUE(is_symlink(link));
  EXPECT_THAT(names_in(folder), ElementsAre("link", "result"));
}

TEST(OutputFile, AFailedWriteKeepsTheOldContentAndLeavesNothing) {
  const test::ScratchFolder folder;
  const auto path = folder.write("result", "old");
  {
    const OutputFile output(path, true);
    const auto give_up = [](std::ostream& stream) {
      stream << "half" << std::flush;
      throw Interrupted();
    };
    EXPECT_THROW(output.write_stream(give_up), Interrupted);
    const FileSizeLimit limit(1000);
    EXPECT_THAT([&] { output.write_text(std::string(2000, 'x')); },
                testing::ThrowsMessage<std::system_error>(testing::HasSubstr("too large")));
  }
  EXPECT_EQ(bytes_of(path), "old");
  EXPECT_THAT(names_in(folder), ElementsAre("result"));
}

TEST(OutputFile, ClearsWhatAKilledProcessLeft) {
  const test::ScratchFolder folder;
  folder.write(".result.lock", "");
  folder.write(".result.part", "half");
  {
    const OutputFile unused(folder.path() / "result", false);
  }
  EXPECT_THAT(names_in(folder), IsEmpty());
}

TEST(OutputFile, APrivateFileStaysPrivate) {
  const test::ScratchFolder folder;
  const auto path = folder.write("result", "old");
  const auto owner_only = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  permissions(path, owner_only);
  OutputFile(path, true).write([&](const std::filesystem::path& temporary) {
    std::ofstream(temporary) << "new";
    EXPECT_EQ(status(temporary).permissions(), owner_only);
  });
  EXPECT_EQ(status(path).permissions(), owner_only);
}

}  // namespace
}  // namespace mgmoments::io
