#include <gmock/gmock.h>

#include <boost/iostreams/device/back_inserter.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_stream.hpp>

#include "io/networks/reading.hpp"
#include "mgmoments/io/text/input.hpp"
#include "mgmoments/io/text/instant.hpp"
#include "mgmoments/io/text/matrix.hpp"
#include "mgmoments/io/text/table_reader.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string gzipped_text(std::string_view text) {
  std::string bytes;
  boost::iostreams::filtering_ostream stream;
  stream.push(boost::iostreams::gzip_compressor());
  stream.push(boost::iostreams::back_inserter(bytes));
  stream << text;
  stream.reset();
  return bytes;
}

TEST(ReadText, IsTheSameHoweverItWasSaved) {
  const ScratchFolder folder;
  for (const std::string& bytes :
       {std::string("é\n\nb"), std::string("\xEF\xBB\xBFé\r\n\r\nb\r\n"), std::string("é\r\rb\r"),
        gzipped_text("\xEF\xBB\xBFé\n\nb\n"), gzipped_text("é\r") + gzipped_text("\n\nb")}) {
    EXPECT_EQ(io::read_text(folder.write("f", bytes)), "é\n\nb\n");
  }
}

TEST(ReadText, RefusesDamagedGzipAndMissingFiles) {
  const ScratchFolder folder;
  const std::string whole = gzipped_text("1 2\n2 3\n3 4\n");
  for (std::size_t size = 2; size < whole.size(); ++size) {
    EXPECT_THAT(refusal_of([&] { io::read_text(folder.write("f", whole.substr(0, size))); }),
                HasSubstr("gzip"))
        << size;
  }
  std::string flipped = whole;
  flipped[whole.size() - 6] ^= 1;
  EXPECT_THAT(refusal_of([&] { io::read_text(folder.write("f", flipped)); }), HasSubstr("gzip"));
  EXPECT_THAT(refusal_of([&] { io::read_text(folder.path() / "g"); }), HasSubstr("g: cannot be"));
  EXPECT_THAT(refusal_of([&] { io::read_text(folder.path()); }), HasSubstr("cannot be read"));
}

TEST(TextInput, SlowRefusesAnEndlessLine) {
  io::TextInput input("f", std::string(io::kMaxLineBytes + 1, 'a'));
  std::string_view line;
  EXPECT_THAT(refusal_of([&] { input.next_line(line); }), HasSubstr("longer than the limit"));
}

TEST(TextInput, DigestsTheStoredBytes) {
  // The first example of FIPS 180-2.
  EXPECT_EQ(io::checksum_of("abc"),
            "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  const std::string bytes = gzipped_text("abc");
  EXPECT_EQ(io::TextInput("f", bytes).checksum(), io::checksum_of(bytes));
}

TEST(ParseInstant, CountsSecondsInUtc) {
  EXPECT_EQ(io::parse_instant("2013-12-06T11:42:02Z").value, 1386330122);
  EXPECT_EQ(io::parse_instant("2013-12-06 06:12:02.5-0530").value, 1386330122.5);
  for (const char* text : {"", "2013-13-01", "2013-12-06T", "2013-12-06 11:42 PM", "06/12/2013"}) {
    EXPECT_THROW(io::parse_instant(text), InputError) << text;
  }
}

TEST(ReadTable, KeepsTheHeaderAndTheLines) {
  const ScratchFolder folder;
  const auto rows =
      io::read_table(folder.write("f", "Teams;\r\n;\r\nlabel;group\r\n\"A; b\";1\r\nc ; 2\r\n"));
  ASSERT_EQ(rows.size(), 3);
  EXPECT_THAT(rows[0].fields, ElementsAre("label", "group"));
  EXPECT_THAT(rows[1].fields, ElementsAre("A; b", "1"));
  EXPECT_THAT(rows[2].fields, ElementsAre("c", "2"));
  EXPECT_EQ(rows[2].line, 5);
  EXPECT_EQ(io::read_table(folder.write("f", "label,group\n#a,1\n#b,1\n#c,2\n")).size(), 4);
}

TEST(ReadTextMatrix, GivesAnyRectangleAsItStands) {
  const ScratchFolder folder;
  io::TextMatrix labelled = io::read_matrix(folder.write("f", ";b;a\na;0,125;NA\nb;3;-4\n"));
  EXPECT_THAT(labelled.row_labels, ElementsAre("a", "b"));
  EXPECT_THAT(labelled.cells, ElementsAre(0.125, testing::IsNan(), 3, -4));
  EXPECT_THAT(io::match_axes(labelled), ElementsAre(1, 0));
  const io::TextMatrix plain = io::read_matrix(folder.write("f", "0 5 2\n1e-3 0 3\n"));
  EXPECT_THAT(plain.row_labels, testing::IsEmpty());
  EXPECT_EQ(plain.columns, 3);
  EXPECT_THAT(plain.cells, ElementsAre(0, 5, 2, 0.001, 0, 3));
}

}  // namespace
}  // namespace mgmoments::test
