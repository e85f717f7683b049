#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <limits>

#include "io/file_helpers.hpp"
#include "mgmoments/core/class_pairs.hpp"
#include "mgmoments/core/random.hpp"
#include "mgmoments/io/tables/csv_writer.hpp"
#include "mgmoments/io/tables/matrix_rows.hpp"
#include "mgmoments/io/tables/npy.hpp"

namespace mgmoments::io {
namespace {

TEST(CsvWriter, LeavesSafeLabelsUnchanged) {
  for (const std::string label :
       {"Zoë", "a b", "007", "-1", "+2.5", "-1e-3", "-", "a=b", "O'Neil", "'quoted'", "x-1", ""}) {
    EXPECT_EQ(csv_text(label), label);
  }
}

TEST(CsvWriter, NeverWritesAFormula) {
  for (const std::string label :
       {"=1+1", "@SUM(A1)", "-2+3", "+A1", "-e1", "-1e", " =1", "\t=1", "\r=1", "'=1"}) {
    EXPECT_EQ(spreadsheet_safe(label), "'" + label);
  }
}

TEST(CsvWriter, GuardsComeOffOnlyWhereEveryFormulaHasOne) {
  const std::vector<std::string> labels{"@ann", "'@ann", "''=1", " =1", "'quoted'", "'-1", "-1"};
  std::vector<std::string> read(labels.size());
  std::ranges::transform(labels, read.begin(), spreadsheet_safe);
  remove_spreadsheet_guards(read);
  EXPECT_EQ(read, labels);
  remove_spreadsheet_guards(read);
  EXPECT_EQ(read, labels);
}

TEST(CsvWriter, QuotesWhatWouldSplitARow) {
  std::ostringstream stream;
  CsvWriter csv(stream);
  csv.header({"a,b", "say \"hi\"", "two\nlines", " padded", "x;=1"});
  csv.text("").integer(-3).number(0.1).number(kNoPair).number(-HUGE_VAL).end_row();
  EXPECT_EQ(stream.str(),
            "\"a,b\",\"say \"\"hi\"\"\",\"two\nlines\",\" padded\",\"x;=1\"\n,-3,0.1,NaN,-Inf\n");
}

TEST(CsvWriter, NumbersReadBackExactly) {
  RandomStream random(1, 0, Purpose::kTest);
  for (int trial = 0; trial < 10000; ++trial) {
    const auto value = std::bit_cast<double>(random());
    if (std::isnan(value)) continue;
    ASSERT_EQ(std::strtod(csv_number(value).c_str(), nullptr), value);
  }
}

TEST(NpyRows, ConvertsTypesAndRefusesTheRest) {
  const test::ScratchFolder folder;
  const auto read = [&](const std::string& bytes) {
    std::vector<double> all;
    read_npy_rows(folder.write("m.npy", bytes), 2, [&](std::size_t, std::span<const double> row) {
      all.insert(all.end(), row.begin(), row.end());
    });
    return all;
  };
  const std::string shorts{0, 1, 1, 0, '\xff', '\xfe', 0, 0};
  EXPECT_THAT(read(npy_header("'>i2'", {2, 2}) + shorts), testing::ElementsAre(1, 256, -2, 0));
  EXPECT_THAT(read(npy_header("'<u2'", {2, 2}) + shorts), testing::ElementsAre(256, 1, 65279, 0));
  EXPECT_THAT([&] { read(npy_header("'<f8'", {2, 2}) + shorts); }, Refuses("truncated"));
  EXPECT_THAT([&] { read(npy_header("'|O'", {2, 2}) + shorts); }, Refuses("does not hold"));
  EXPECT_THAT([&] { read(npy_header("'<i2'", {4}) + shorts); }, Refuses("shape (4)"));
  EXPECT_THAT([&] { read(npy_header("'<i2'", {2, 2}).substr(0, 20)); }, Refuses("truncated"));
  EXPECT_THAT([&] { read("0,1\n1,0\n"); }, Refuses("not a NumPy"));
}

}  // namespace
}  // namespace mgmoments::io
