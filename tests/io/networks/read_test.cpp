#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <map>
#include <random>

#include "io/networks/reading.hpp"
#include "mgmoments/io/networks/from_memory.hpp"
#include "mgmoments/io/networks/pair_tally.hpp"
#include "mgmoments/io/text/input.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::test {
namespace {

using testing::HasSubstr;
using LabelledPairs = std::map<std::pair<std::string, std::string>, Degree>;

LabelledPairs labelled_pairs(const Network& network) {
  LabelledPairs pairs;
  for (const Edge& edge : network.graph->edges()) {
    pairs[std::minmax(network.labels[edge.source], network.labels[edge.target])] = edge.weight;
  }
  return pairs;
}

std::string with_each_replaced(std::string_view text, char old, std::string_view replacement) {
  std::string result;
  for (const char c : text) result += c == old ? replacement : std::string_view(&c, 1);
  return result;
}

TEST(ReadNetwork, EveryFixtureHoldsTheSameNetworkHoweverItIsSaved) {
  const std::vector<Edge> expected = {{0, 1, 3}, {0, 2, 2}, {1, 2, 1}, {2, 3, 1}};
  const std::map<std::string, std::string> last_labels = {{"snap.txt", "3"},
                                                          {"konect.txt", "5"},
                                                          {"netzschleuder.csv", "3"},
                                                          {"gephi.csv", "Di"},
                                                          {"r-write-csv.csv", "Di"},
                                                          {"r-write-table.txt", "Di"},
                                                          {"networkx.edgelist", "Di"},
                                                          {"contacts.txt", "14"},
                                                          {"matrix.txt", "4"},
                                                          {"matrix-labelled.csv", "Eve"},
                                                          {"sparse.mtx", "5"},
                                                          {"dense.mtx", "5"},
                                                          {"pajek.net", "Eve"},
                                                          {"graph.gml", "Eve"},
                                                          {"graph.graphml", "Eve"},
                                                          {"graph.gexf", "Eve"},
                                                          {"hyperedges-small.txt", "Eve"}};
  for (const auto& [name, last_label] : last_labels) {
    const std::string text = io::read_text(source_path("tests/data/networks") / name);
    std::vector<std::string> versions = {text, "\xEF\xBB\xBF" + text, "\n" + text};
    for (const char* ending : {"\r\n", "\r", "\n\n", " \n"}) {
      versions.push_back(with_each_replaced(text, '\n', ending));
    }
    for (const char* delimiter : {";", "\t", " , "}) {
      if (name.ends_with(".csv")) versions.push_back(with_each_replaced(text, ',', delimiter));
    }
    if (name.ends_with(".csv")) versions.push_back("A title above\n\n" + text);
    for (const std::string& version : versions) {
      SCOPED_TRACE(version);
      const Network network = io::parse_network(name, version);
      EXPECT_EQ(network.graph->edges(), expected);
      EXPECT_EQ(network.labels.back(), last_label);
    }
  }
}

TEST(ReadNetwork, ReadsTheRealGraphSpaces) {
  const std::string name = "high-school-subset";
  const Network network =
      io::read_network(source_path("data/degrees/" + name + ".txt"), reading_options("credit us"));
  EXPECT_EQ(network.space, real_sequence(name));
  EXPECT_EQ(network.provenance.name, name + ".txt");
  EXPECT_EQ(network.provenance.credit, "us");
}

TEST(ReadSimplices, FindsTheSetFromAnyOfItsNames) {
  for (const char* name : {"timed", "timed-nverts.txt", "timed-times.txt", ""}) {
    const Network network = io::read_network(source_path("tests/data/networks") / name);
    EXPECT_EQ(spelled(network), "1-2:3 1-3:2 2-3:1 3-4:1");
    EXPECT_EQ(network.provenance.name, "timed");
  }
  EXPECT_EQ(spelled(io::read_network(source_path("tests/data/networks/timed"),
                                     reading_options("from_time 20 to_time 40"))),
            "1-2:2 1-3:1");
}

TEST(ReadSimplices, RefusesFilesThatDisagree) {
  const ScratchFolder folder;
  const auto path = folder.write("s-nverts.txt", "2\n2\n");
  const auto refusal = [&] { return refusal_of([&] { io::read_network(path); }); };
  EXPECT_THAT(refusal(), HasSubstr("s-simplices.txt is missing"));
  folder.write("s-simplices.txt", "1\n2\n3\n");
  EXPECT_THAT(refusal(), HasSubstr("s-simplices.txt: ends before"));
  folder.write("s-simplices.txt", "1\n2\n3\n4\n5\n");
  EXPECT_THAT(refusal(), HasSubstr("s-simplices.txt, line 5: goes on"));
}

TEST(ReadOptions, NameTheFlagOfABadValue) {
  const std::map<std::string, std::string> messages = {
      {"format csv", "--format: 'csv' is not one of auto, degrees"},
      {"columns source,source", "--columns: name one source"},
      {"columns source,target,", "--columns: '' is not one of"},
      {"weight_unit 0", "--weight-unit: '0'"},
      {"weight_unit nan", "--weight-unit: 'nan'"},
      {"from_time 2021-02-29", "--from-time: the time '2021-02-29'"},
      {"colour red", "unknown reading option 'colour'"}};
  for (const auto& entry : messages) {
    EXPECT_THAT(refusal_of([&] { reading_options(entry.first); }), HasSubstr(entry.second));
  }
}

TEST(NetworkFromMemory, FollowsTheRulesOfFiles) {
  const std::array<std::int64_t, 4> sources = {0, 1, 1, 2};
  const std::array<std::int64_t, 4> targets = {1, 0, 2, 2};
  const std::array<double, 4> weights = {3, 2, 1, 4};
  io::EdgeArrays edges{4, sources, targets, weights, false};
  const Network network = edges_in_memory(edges, {"a", "b", "c", "d"});
  EXPECT_EQ(spelled(network), "a-b:5 b-c:1 d");
  EXPECT_EQ(network.provenance.loops_dropped, 4);
  edges.directed = true;
  EXPECT_EQ(spelled(edges_in_memory(edges)), "0>1:3 1>0:2 1>2:1 3");
  EXPECT_EQ(spelled(edges_in_memory(edges, {}, reading_options("symmetrize max"))),
            "0-1:3 1-2:1 3");
  edges.node_count = 2;
  EXPECT_THAT(refusal_of([&] { edges_in_memory(edges); }), HasSubstr("index 2"));

  std::array<double, 4> cells = {0, 1.5, 1.5, 0};
  const auto refusal = [&] { return refusal_of([&] { matrix_in_memory(cells, 2, 2); }); };
  EXPECT_THAT(refusal(), HasSubstr("--weight-unit"));
  EXPECT_EQ(spelled(matrix_in_memory(cells, 2, 2, {}, reading_options("weight_unit 0.5"))),
            "0-1:3");
  cells[1] = std::nan("");
  EXPECT_THAT(refusal(), HasSubstr("not a finite number"));
  cells = {0, 1, 1, 0};
  EXPECT_THAT(refusal_of([&] { matrix_in_memory(cells, 1, 4); }), HasSubstr("bipartite"));
}

TEST(ReadNetwork, HeedsAnAttributeThatComesAfterTheSampleSlow) {
  const std::string rows = rows_of(21'000, [](int) { return std::string("a b {}"); }) + "b c {}\n";
  EXPECT_EQ(spelled(parse_case({rows + "c a {'count': 7}\n", ""})), "a-b:21000 a-c:7 b-c:1");
  EXPECT_THAT(refusal_of([&] { parse_case({rows + "c a {'calls': 7}\n", ""}); }),
              HasSubstr("could be the weight"));
  EXPECT_EQ(spelled(parse_case({rows + "c a {'calls': 7}\n", "", "weight calls"})),
            "a-b:21000 a-c:7 b-c:1");
  EXPECT_THAT(refusal_of([&] { parse_case({rows, "", "weight calls"}); }), HasSubstr("no edge"));
}

TEST(PairTally, AgreesWithAMap) {
  std::mt19937 random(1);
  for (const NodeId node_count : {40U, 3000U, 5'000'000U}) {
    io::PairTally tally;
    std::map<std::pair<NodeId, NodeId>, std::array<double, 4>> expected;
    for (int line = 0; line < 12'000; ++line) {
      const NodeId source = random() % node_count;
      const NodeId target = (source + 1 + random() % (node_count - 1)) % node_count;
      const bool directed = random() % 2 == 0;
      const double weight = 0.1 * line;
      tally.add(source, target, weight, directed);
      expected[std::minmax(source, target)][2 * directed + (source > target)] += weight;
    }
    tally.settle();
    auto next = expected.begin();
    tally.consume([&](const io::PairSums& sums) {
      ASSERT_TRUE(next != expected.end() && next->first == std::pair(sums.low, sums.high));
      ASSERT_TRUE(next->second ==
                  (std::array{sums.edges[0], sums.edges[1], sums.arcs[0], sums.arcs[1]}));
      ++next;
    });
    EXPECT_TRUE(next == expected.end());
  }
}

/// A random connected network with awkward labels, written in several formats.
struct WrittenNetwork {
  LabelledPairs pairs;
  std::vector<std::string> files;

  explicit WrittenNetwork(std::mt19937& random) {
    const std::array<std::string, 12> pieces = {"a",  "Zoë", "7", ",", ";", " x",
                                                "\"", "#",   "<", "&", "'", "a-longer-piece"};
    const std::size_t count = 3 + random() % 8;
    std::vector<std::string> labels(count);
    for (std::size_t node = 0; node < count; ++node) {
      labels[node] = "n" + pieces[random() % 12] + pieces[random() % 12] + std::to_string(node);
    }
    std::vector<std::vector<Degree>> weights(count, std::vector<Degree>(count));
    for (std::size_t high = 1; high < count; ++high) {
      for (std::size_t low = 0; low < high; ++low) {
        const auto weight = static_cast<Degree>(random() % 3 + (low + 1 == high));
        weights[low][high] = weights[high][low] = weight;
        if (weight > 0) pairs[std::minmax(labels[low], labels[high])] = weight;
      }
    }
    write(labels, weights, std::string(1, ",;\t "[random() % 4]));
  }

  void write(const std::vector<std::string>& labels,
             const std::vector<std::vector<Degree>>& weights, const std::string& gap) {
    const auto cell = [&](std::size_t node) {
      return '"' + with_each_replaced(labels[node], '"', "\"\"") + '"';
    };
    const auto escaped = [&](std::size_t node) {
      std::string text = with_each_replaced(labels[node], '&', "&amp;");
      return with_each_replaced(with_each_replaced(text, '<', "&lt;"), '"', "&quot;");
    };
    std::string mirrored = "from" + gap + "to" + gap + "weight\n";
    std::string repeated;
    std::string matrix = "\"\"";
    std::string gml = "graph [\n";
    std::string graphml = "<graphml><key id='w' for='edge' attr.name='weight'/><graph>";
    for (std::size_t row = 0; row < labels.size(); ++row) matrix += gap + cell(row);
    for (std::size_t row = 0; row < labels.size(); ++row) {
      matrix += "\n" + cell(row);
      gml += fmt::format("node [ id {} label \"{}\" ]\n", row, escaped(row));
      graphml += fmt::format("<node id=\"{}\"/>", escaped(row));
      for (std::size_t column = 0; column < labels.size(); ++column) {
        const Degree weight = weights[row][column];
        const std::string ends = cell(row) + gap + cell(column);
        matrix += gap + std::to_string(weight);
        if (weight > 0) mirrored += fmt::format("{}{}{}.0\n", ends, gap, weight);
        if (weight == 0 || column > row) continue;
        for (Degree copy = 0; copy < weight; ++copy) repeated += ends + "\n";
        gml += fmt::format("edge [ source {} target {} weight {} ]\n", row, column, weight);
        graphml += fmt::format(R"(<edge source="{}" target="{}"><data key="w">{}</data></edge>)",
                               escaped(row), escaped(column), weight);
      }
    }
    files = {mirrored, repeated, matrix, gml + "]", graphml + "</graph></graphml>"};
  }
};

TEST(ReadNetwork, RandomNetworksSurviveARoundTrip) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 100; ++trial) {
    const WrittenNetwork written(random);
    for (const std::string& file : written.files) {
      SCOPED_TRACE(file);
      ASSERT_EQ(labelled_pairs(io::parse_network("f", file)), written.pairs);
    }
  }
}

TEST(ReadNetwork, SlowListLongerThanTheSampleAndTheBufferAgreesWithAMap) {
  std::mt19937 random(3);
  const std::array<const char*, 4> kinds = {"", "9000000", "n", "a-label-of-many-bytes-"};
  const auto label = [&] { return kinds[random() % 4] + std::to_string(random() % 900); };
  LabelledPairs expected;
  std::string text = "source,target,weight\r\n";
  for (int line = 0; line < 60'000; ++line) {
    const std::string source = label();
    const std::string target = label();
    text += fmt::format("{},{},{}\r\n", source, target, 1 + line % 5);
    if (source != target) expected[std::minmax(source, target)] += 1 + line % 5;
  }
  const ScratchFolder folder;
  EXPECT_TRUE(labelled_pairs(io::read_network(folder.write("f", text))) == expected);
  EXPECT_THAT(refusal_of([&] { io::read_network(folder.write("f", text + "a,b,-1")); }),
              HasSubstr("line 60002:"));
}

}  // namespace
}  // namespace mgmoments::test
