#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <set>

#include "io/file_helpers.hpp"
#include "mgmoments/core/parallel.hpp"
#include "mgmoments/io/results/digest.hpp"
#include "mgmoments/io/results/export.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/io/tables/graph_writer.hpp"
#include "mgmoments/io/tables/matrix_rows.hpp"
#include "mgmoments/io/tables/npy.hpp"

namespace mgmoments::io {
namespace {

/// Rare classes beside a large one, so that a pair list takes both of its ways to find partners.
GraphSpace skewed_space(const Model& model) {
  const auto skewed = [](std::size_t count, std::size_t phase) {
    std::vector<Degree> degrees(count, 2);
    for (std::size_t step = 0; step < 4; ++step) {
      degrees[phase + 9 * step] += 2 * static_cast<Degree>(std::min<std::size_t>(step + 1, 3));
    }
    return degrees;
  };
  if (model.is_undirected()) return GraphSpace(skewed(70, 3), model);
  if (model.is_directed()) return {skewed(70, 3), skewed(70, 12), model};
  std::vector<Degree> rows = skewed(40, 3);
  rows[0] += 20;
  rows[1] += 40;
  return {rows, skewed(70, 5), model};
}

class ResultOfModel : public testing::TestWithParam<Model> {
 protected:
  ResultOfModel() {
    result.labels = index_labels(space);
    for (std::string& label : result.labels) label.insert(0, "v");
    result.moments.omega = space.pairs().tabulate([&](std::size_t a, std::size_t b) {
      return static_cast<double>(100 * (a + 1) * (b + 1) + a);
    });
    result.moments.beta = row_sums(space, result.moments.omega);
    write_result(OutputFile(path, false), result);
  }

  double entry(std::size_t source, std::size_t target) const {
    const auto [a, b] = space.cell_of(source, target);
    return space.has_pair(source, target) ? result.moments.omega(a, b) : 0;
  }
  std::string exported(const char* name, const ExportOptions& options) const {
    export_result(path, folder.path() / name, options);
    return bytes_of(folder.path() / name);
  }

  test::ScratchFolder folder;
  std::filesystem::path path = folder.path() / "result.h5";
  GraphSpace space = skewed_space(GetParam());
  Result result{{}, space, {}, "made up", {}, true, 0, 0, {}, {}, {}, {}};
};

TEST_P(ResultOfModel, ReadsBackWhole) {
  const Result read = ResultFile(path).read_and_check();
  EXPECT_TRUE(read.space == space);
  EXPECT_EQ(read.labels, result.labels);
  EXPECT_EQ(read.moments.beta, result.moments.beta);
  EXPECT_THAT(read.moments.omega.cells(),
              testing::Pointwise(testing::NanSensitiveDoubleEq(), result.moments.omega.cells()));
  EXPECT_EQ(content_digest(read), content_digest(result));
}

TEST_P(ResultOfModel, DigestSeesEveryPair) {
  std::set<std::string> digests{content_digest(result)};
  std::size_t changes = 0;
  space.pairs().for_each([&](std::size_t a, std::size_t b) {
    result.moments.omega(a, b) += 1;
    digests.insert(content_digest(result));
    ++changes;
  });
  EXPECT_EQ(digests.size(), changes + 1);
}

TEST_P(ResultOfModel, MatricesAreRowsByColumns) {
  exported("m.npy", {});
  exported("m.h5", {});
  for (const auto& [name, read_rows] :
       {std::pair("result.h5", &read_hdf5_rows), std::pair("m.h5", &read_hdf5_rows),
        std::pair("m.npy", &read_npy_rows)}) {
    std::size_t right = 0;
    read_rows(folder.path() / name, {space.row_count(), space.column_count()},
              [&](std::size_t i, std::span<const double> row) {
                for (std::size_t j = 0; j < row.size(); ++j) {
                  right += row[j] == entry(i, space.first_column() + j) ? 1 : 0;
                }
              });
    EXPECT_EQ(right, space.row_count() * space.column_count()) << name;
  }
  EXPECT_EQ(read_hdf5_labels(folder.path() / "m.h5", "columns").size(), space.column_count());

  std::string expected;
  for (std::size_t j = 0; j < space.column_count(); ++j) expected += fmt::format(",v{}", j);
  for (std::size_t i = 0; i < space.row_count(); ++i) {
    expected += fmt::format("\nv{}", i);
    for (std::size_t j = space.first_column(); j < space.node_count(); ++j) {
      expected += fmt::format(",{}", entry(i, j));
    }
  }
  EXPECT_EQ(exported("m.csv", {}), expected + "\n");
}

TEST_P(ResultOfModel, PairListsMatchAPlainDoubleLoop) {
  std::set<double> values;
  space.pairs().for_each(
      [&](std::size_t a, std::size_t b) { values.insert(result.moments.omega(a, b)); });
  for (const double at_least : {1.0, *std::next(values.begin(), 3), *std::prev(values.end(), 4)}) {
    std::string expected = "source,target,omega\n";
    std::vector<std::uint64_t> last_ends;
    for (std::size_t i = 0; i < space.row_count(); ++i) {
      for (std::size_t j = GetParam().is_undirected() ? i : space.first_column();
           j < space.node_count(); ++j) {
        if (entry(i, j) < at_least) continue;
        last_ends = {i, j - space.first_column()};
        expected += fmt::format("v{},v{},{}\n", i, last_ends[1], entry(i, j));
      }
    }
    const ExportOptions options{.shape = ExportShape::kPairs, .at_least = at_least, .force = true};
    EXPECT_EQ(exported("pairs.csv", options), expected) << at_least;
    const std::string records = exported("pairs.npy", options);
    EXPECT_THAT(records, testing::HasSubstr(fmt::format("'shape': ({},)",
                                                        std::ranges::count(expected, '\n') - 1)));
    EXPECT_EQ(records.substr(records.size() - 24, 16),
              std::string(reinterpret_cast<const char*>(last_ends.data()), 16));
  }
}

INSTANTIATE_TEST_SUITE_P(All, ResultOfModel, testing::ValuesIn(kModels),
                         [](const auto& each) { return test::name_of(each.param); });

TEST(ResultFile, SlowAMatrixOfManyChunksIsWrittenAlikeOnAnyThreads) {
  std::vector<Degree> degrees(1100);
  std::iota(degrees.begin(), degrees.end(), 1);
  Result result{index_labels(degrees.size()),
                {degrees, degrees, {Shape::kDirected}},
                {},
                "",
                {},
                true,
                0,
                0,
                {},
                {},
                {},
                {}};
  result.moments.omega = result.space.pairs().table(0.0);
  std::iota(result.moments.omega.cells().begin(), result.moments.omega.cells().end(), 0);
  const test::ScratchFolder folder;
  write_result(OutputFile(folder.path() / "one.h5", false), result);
  with_threads(2, [&] { write_result(OutputFile(folder.path() / "two.h5", false), result); });
  // Their bytes differ in the times that HDF5 stamps on groups.
  EXPECT_EQ(file_size(folder.path() / "one.h5"), file_size(folder.path() / "two.h5"));
  for (const char* name : {"one.h5", "two.h5"}) {
    EXPECT_TRUE(read_result(folder.path() / name).moments.omega.cells() ==
                result.moments.omega.cells());
  }
}

TEST(GraphWriter, MarksTheShapeAndEscapesText) {
  const auto written = [](GraphFormat format, Shape shape, const std::vector<std::string>& labels) {
    std::ostringstream stream;
    GraphWriter graph(stream, format, {labels, shape, 1},
                      {{"weight", WrittenAttribute::Type::kInteger}, {"z"}});
    graph.add(0, 1, graph.fields({std::int64_t{3}, -HUGE_VAL}));
    graph.finish();
    return stream.str();
  };
  EXPECT_EQ(written(GraphFormat::kCsv, Shape::kUndirected, {"=a", "b,"}),
            "source,target,weight,z\n'=a,\"b,\",3,-Inf\n");
  EXPECT_EQ(written(GraphFormat::kCsv, Shape::kBipartite, {"a", "a"}),
            "source,target,weight,z,type\na,a,3,-Inf,bipartite\n");
  EXPECT_THAT(written(GraphFormat::kGraphml, Shape::kDirected, {"<\"", "b"}),
              testing::AllOf(testing::HasSubstr("\"directed\""),
                             testing::HasSubstr("source=\"&#60;&#34;\""),
                             testing::HasSubstr(">-Infinity<")));
  EXPECT_THAT(written(GraphFormat::kGraphml, Shape::kBipartite, {"a", "a"}),
              testing::HasSubstr(R"("n1"><data key="label">a</data><data key="bipartite">1<)"));
  EXPECT_THAT([&] { written(GraphFormat::kGraphml, Shape::kDirected, {"\a", "b"}); },
              Refuses("control character"));
}

TEST(NpyRows, FortranOrderGivesTheSameRows) {
  const test::ScratchFolder folder;
  std::string header = npy_header("'|u1'", {2, 3});
  header.replace(header.find("False"), 5, " True");
  const auto path = folder.write("m.npy", header + std::string{1, 4, 2, 5, 3, 6});
  std::vector<double> all;
  read_npy_rows(path, {2, 3}, [&](std::size_t, std::span<const double> row) {
    all.insert(all.end(), row.begin(), row.end());
  });
  EXPECT_THAT(all, testing::ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT([&] { read_npy_rows(path, MatrixSize(3, 2), {}); }, Refuses("transposed"));
}

}  // namespace
}  // namespace mgmoments::io
