#include "mgmoments/bench/report/data/thinning.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/fixtures.hpp"

namespace mgmoments::bench::report {
namespace {

ClassMatrix degree_products(const GraphSpace& space) {
  ClassMatrix products(space.class_count());
  for (std::size_t b = 0; b < products.side(); ++b) {
    for (std::size_t a = 0; a <= b; ++a) {
      products(a, b) = static_cast<double>(space.classes()[a].degree * space.classes()[b].degree);
    }
  }
  return products;
}

TEST(ThinScatter, KeepsRealPointsThatAccountForEveryPairAndEveryOutlier) {
  const GraphSpace space = test::real_sequence("high-school-subset");
  const ClassMatrix x = degree_products(space);
  ClassMatrix y = x;
  for (std::size_t i = 0; i < y.cells().size(); ++i) {
    y.cells()[i] *= 1 + 0.5 * std::sin(static_cast<double>(i));
  }
  y(40, 70) *= 30;

  const std::vector<ScatterPoint> points = thin_scatter(space, x, y);
  EXPECT_LE(points.size(), kMaxScatterPoints);
  EXPECT_GT(points.size(), kMaxScatterPoints / 2);
  double pairs = 0;
  for (const ScatterPoint& point : points) {
    EXPECT_EQ(point.x, x(point.a, point.b));
    EXPECT_EQ(point.y, y(point.a, point.b));
    pairs += point.pairs;
  }
  EXPECT_EQ(pairs, 268 * 267 / 2);
  EXPECT_TRUE(std::ranges::any_of(
      points, [](const ScatterPoint& point) { return point.a == 70 && point.b == 40; }));
}

TEST(ThinScatter, PassesOverWhatNoAxisCanShow) {
  const GraphSpace space({0, 1, 2, 2, 3});
  const ClassMatrix x = degree_products(space);
  ClassMatrix y = x;
  y(1, 2) = kNoPair;
  y(1, 3) = std::numeric_limits<double>::infinity();
  EXPECT_EQ(thin_scatter(space, x, y).size(), 2);  // degrees 2 with 2, and 2 with 3
  EXPECT_TRUE(thin_scatter(space, ClassMatrix(), y).empty());
}

TEST(TailRows, GivesExactSharesHoweverValuesAreMerged) {
  std::vector<double> values;
  std::vector<double> counts;
  for (int i = 2000; i > 0; --i) {
    values.push_back(i);
    counts.push_back(1 + i % 7);
  }
  const auto count_between = [&](double from, double to) {
    double sum = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] >= from && values[i] <= to) sum += counts[i];
    }
    return sum;
  };
  const std::vector<Row> rows = tail_rows(values, counts);
  EXPECT_LE(rows.size(), kMaxTailRows);
  double next = 1;
  for (const Row& row : rows) {
    const auto at = [&row](std::size_t column) { return std::get<double>(row[column].value); };
    EXPECT_EQ(at(0), next);
    EXPECT_EQ(at(2), count_between(at(0), at(1)));
    EXPECT_EQ(at(3), count_between(at(0), 2000) / count_between(1, 2000));
    next = at(1) + 1;
  }
  EXPECT_EQ(next, 2001);
}

TEST(BinClasses, CoversRealSequencesWithNarrowBins) {
  for (const char* name : {"high-school-subset", "congress-bills", "threads-ask-ubuntu"}) {
    const GraphSpace space = test::real_sequence(name);
    const auto& classes = space.classes();
    const std::vector<ClassBin> bins = bin_classes(space, kMaxMapBins);
    EXPECT_LE(bins.size(), kMaxMapBins) << name;
    EXPECT_GE(bins.size(), kMaxMapBins * 9 / 10) << name;
    std::size_t next = 0;
    for (const ClassBin& bin : bins) {
      ASSERT_EQ(bin.begin, next) << name;
      ASSERT_GT(bin.end, bin.begin) << name;
      EXPECT_LT(2 * classes[bin.end - 1].degree, 3 * classes[bin.begin].degree) << name;
      next = bin.end;
    }
    EXPECT_EQ(next, classes.size()) << name;
  }
}

TEST(BinClasses, GivesFewClassesABinEachAndIsolatedNodesNone) {
  const std::vector<ClassBin> bins = bin_classes(GraphSpace({0, 1000, 1001, 1, 2}), 4);
  ASSERT_EQ(bins.size(), 4);
  for (std::size_t i = 0; i < bins.size(); ++i) {
    EXPECT_EQ(bins[i].begin, i + 1);
    EXPECT_EQ(bins[i].end, i + 2);
  }
}

}  // namespace
}  // namespace mgmoments::bench::report
