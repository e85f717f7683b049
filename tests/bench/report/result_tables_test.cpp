#include "mgmoments/bench/report/data/result_tables.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <sstream>
#include <tuple>

#include "mgmoments/bench/scoring/node_pairs.hpp"
#include "mgmoments/estimators/omega0.hpp"
#include "mgmoments/estimators/omega1.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::bench::report {
namespace {

Result truth_of(const GraphSpace& space, Moments moments) {
  return {{}, space, {}, "reference", std::move(moments), true, 0, 0, {}, {}, {}, std::nullopt};
}

const FigureTable& table_named(const FigureTables& tables, std::string_view name) {
  return tables.at(std::ranges::find(tables, name, &FigureTable::name) - tables.begin());
}

double number_in(const Row& row, std::size_t column) {
  return std::get<double>(row.at(column).value);
}

TEST(ErrorMap, EqualsMeansTakenNodeByNode) {
  const GraphSpace space = test::real_sequence("high-school-subset");
  const test::ReferenceMoments reference = test::high_school_reference();
  CaseMoments moments{truth_of(space, reference.moments), {{"omega0", estimators::omega0(space)}}};
  moments.truth.sampling = Sampling{};
  moments.truth.sampling->standard_errors = reference.standard_errors;
  const FigureTables tables = error_map_tables(moments);

  std::vector<double> bin_of;
  for (const Degree degree : space.degrees()) {
    for (const Row& bin : table_named(tables, "error_map_bins").rows) {
      const auto value = static_cast<double>(degree);
      if (number_in(bin, 1) <= value && value <= number_in(bin, 2)) {
        bin_of.push_back(number_in(bin, 0));
      }
    }
  }
  ASSERT_EQ(bin_of.size(), space.node_count());

  struct Sums {
    double pairs = 0;
    double noise = 0;
    double error = 0;
  };
  std::map<std::pair<double, double>, Sums> cells;
  for (std::size_t i = 0; i < space.node_count(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const std::size_t a = space.class_of(i);
      const std::size_t b = space.class_of(j);
      const double omega = reference.moments.omega(a, b);
      const auto product = static_cast<double>(space.degrees()[i] * space.degrees()[j]);
      Sums& sums = cells[std::minmax(bin_of[i], bin_of[j])];
      sums.pairs += 1;
      sums.noise += reference.standard_errors.omega(a, b) / omega;
      sums.error += product / static_cast<double>(space.degree_sum()) / omega - 1;
    }
  }
  const FigureTable& map = table_named(tables, "error_map");
  EXPECT_EQ(map.columns.back(), "error_omega0");
  ASSERT_EQ(map.rows.size(), cells.size());
  for (const Row& row : map.rows) {
    const Sums& sums = cells.at({number_in(row, 0), number_in(row, 1)});
    EXPECT_NEAR(number_in(row, 3), sums.noise / sums.pairs, 1e-12);
    EXPECT_NEAR(number_in(row, 4), sums.error / sums.pairs, 1e-12);
  }
}

TEST(ErrorMap, PutsEachPairUnderItsRowsAndItsColumnsDegreeInEveryModel) {
  for (const Model& model : kModels) {
    for (const test::ExactCase& exact : test::exact_cases(model)) {
      SCOPED_TRACE(model.words());
      const GraphSpace& space = exact.space;
      const FigureTables tables = error_map_tables({truth_of(space, exact.moments), {}});
      const std::vector<Degree> rows = space.row_degrees();
      const std::vector<Degree> columns = space.column_degrees();
      std::map<std::string, std::vector<Degree>> degree_of_bin;
      for (const Row& bin : table_named(tables, "error_map_bins").rows) {
        degree_of_bin[std::get<std::string>(bin[4].value)].push_back(
            std::llround(number_in(bin, 1)));
      }
      // By whether they are undirected loops, and by the two degrees.
      std::map<std::tuple<bool, Degree, Degree>, std::vector<double>> omegas;
      for_each_node_pair(space, [&](std::size_t i, std::size_t j, std::size_t a, std::size_t b) {
        if (exact.moments.omega(a, b) == 0) return;
        const bool turned = model.is_undirected() && rows[i] > columns[j];
        omegas[{model.is_undirected() && i == j, turned ? columns[j] : rows[i],
                turned ? rows[i] : columns[j]}]
            .push_back(exact.moments.omega(a, b));
      });
      for (const bool loops : {false, true}) {
        for (const Row& row : table_named(tables, loops ? "error_map_loops" : "error_map").rows) {
          const auto degree = [&](const char* side, std::size_t column) {
            return degree_of_bin.at(model.is_undirected() ? "both" : side)
                .at(std::llround(number_in(row, column)));
          };
          const auto own = omegas.extract({loops, degree("row", 0), degree("column", 1)});
          ASSERT_TRUE(own);
          const double sum = std::accumulate(own.mapped().begin(), own.mapped().end(), 0.0);
          EXPECT_NEAR(number_in(row, 2), sum / static_cast<double>(own.mapped().size()), 1e-9);
        }
      }
      EXPECT_TRUE(omegas.empty());
    }
  }
}

// In omega1's own moments the paper's relations hold exactly.
TEST(MomentTables, ShowThePapersRelations) {
  const GraphSpace space = test::real_sequence("high-school-subset");
  const Moments model = estimators::omega1(space);
  Moments doubled = model;
  for (double& sigma : doubled.sigma.cells()) sigma *= 2;
  const FigureTables tables = moment_tables(
      {truth_of(space, model), {{"omega0", estimators::omega0(space)}, {"wide", doubled}}}, {});

  for (const char* name : {"degrees", "omegas", "beta", "chi", "omega", "sigma"}) {
    ASSERT_GT(table_named(tables, name).rows.size(), 50) << name;
  }
  for (const Row& row : table_named(tables, "chi").rows) {
    EXPECT_NEAR(number_in(row, 2) / number_in(row, 3), 1, 1e-9);
  }
  for (const Row& row : table_named(tables, "omega").rows) {
    EXPECT_NEAR(number_in(row, 2) / (1 - number_in(row, 2)) / number_in(row, 3), 1, 1e-9);
  }
  for (const Row& row : table_named(tables, "sigma").rows) {
    EXPECT_EQ(std::get<std::string>(row[0].value), "wide");
    EXPECT_EQ(number_in(row, 3), 2 * number_in(row, 4));
  }
  const FigureTable& beta = table_named(tables, "beta");
  EXPECT_EQ(beta.columns, (std::vector<std::string>{"degree", "beta", "beta_wide", "side"}));
  EXPECT_EQ(number_in(beta.rows.back(), 0), 563);
  EXPECT_EQ(number_in(beta.rows.back(), 1), model.beta.back());
}

TEST(MomentTables, PreferObservedWeightsToExpectedOnes) {
  const GraphSpace space({3, 3, 2, 2});
  const FigureTables tables =
      moment_tables({truth_of(space, estimators::omega1(space)), {}}, {{1, 2}, {3, 1}});
  EXPECT_TRUE(table_named(tables, "omegas").rows.empty());
  std::ostringstream csv;
  write_csv(table_named(tables, "weights"), csv);
  EXPECT_EQ(csv.str(), "from,to,pairs,share_at_least\n1,1,3,1\n2,2,1,0.25\n");
}

TEST(FigureTable, WritesTextAsTextAndNoNumberAsBlank) {
  std::ostringstream csv;
  write_csv({"any", {"=a", "b", "c", "d"}, {{"=1+1", std::nan(""), -0.5, true}}}, csv);
  EXPECT_EQ(csv.str(), "'=a,b,c,d\n'=1+1,,-0.5,true\n");
}

}  // namespace
}  // namespace mgmoments::bench::report
