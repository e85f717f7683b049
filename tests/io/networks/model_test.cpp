#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>

#include "io/networks/reading.hpp"
#include "mgmoments/io/networks/formats/formats.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::test {
namespace {

Network read_with(const std::string& text, const std::string& options = "") {
  return io::parse_network("f", text, reading_options(options));
}

Law law_of(const std::string& text, const std::string& options = "") {
  return read_with(text, options).space.model().law;
}

TEST(ReadModel, IsSimpleByDefaultWhereNoEdgesAreParallel) {
  const std::string nodes = "node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 ] ]";
  for (const std::string& text : std::vector<std::string>{
           "a b\nb c\n", "a b 1\nb c 1\nc c 5\n", "a b\nb a\nb c\nc b\n", ",a,b\na,0,1\nb,1,0\n",
           "% sym unweighted\n1 2\n2 3\n", "graph [ multigraph 0 " + nodes}) {
    EXPECT_EQ(law_of(text), Law::kSimple) << text;
    EXPECT_EQ(law_of(text, "model multigraph"), Law::kMultigraph) << text;
  }
  for (const std::string& text :
       std::vector<std::string>{"a b\na b\nb c\n", "a b 2\nb c 1\n", "a b\nb a\nb c\nb c\n",
                                "% sym positive\n1 2\n2 3\n", "graph [ multigraph 1 " + nodes}) {
    EXPECT_EQ(law_of(text), Law::kMultigraph) << text;
    EXPECT_EQ(law_of(text, "model simple"), Law::kSimple) << text;
  }
  EXPECT_EQ(law_of("a b 2\nb c 7\n", "weight none"), Law::kSimple);
  EXPECT_EQ(law_of("a b 20\nb c 29\n", "weight_unit 20"), Law::kSimple);
}

TEST(ReadModel, EveryWindowHasTheModelOfTheWholeFile) {
  std::mt19937 random(4);
  std::map<Law, int> seen;
  for (int trial = 0; trial < 120; ++trial) {
    std::string list = "source,target,weight,time\n";
    std::string gml = trial % 2 == 0 ? "graph [ " : "graph [ directed 1 ";
    for (int node = 0; node < 8; ++node) gml += fmt::format("node [ id {} ] ", node);
    for (int time = 0; time < 5; ++time) {
      const auto ends = std::array{random() % 8, random() % 8};
      const int weight = random() % 12 == 0 ? 2 : 1;
      for (std::size_t way = 0; way < (trial % 2 == 0 ? 1 : 2); ++way) {
        list += fmt::format("{},{},{},{}\n", ends[way], ends[1 - way], weight, time);
        gml += fmt::format("edge [ source {} target {} weight {} time {} ] ", ends[way],
                           ends[1 - way], weight, time);
      }
    }
    const std::string options = std::array{"", "weight_unit 2", "symmetrize max"}[trial % 3] +
                                std::string(" shape undirected");
    const Law whole = law_of(list, options);
    ++seen[whole];
    EXPECT_EQ(law_of(list, options + " from_time 2"), whole) << list;
    EXPECT_EQ(law_of(gml + "]", options + " to_time 2"), whole) << list;
  }
  EXPECT_GT(std::min(seen[Law::kSimple], seen[Law::kMultigraph]), 20);

  EXPECT_EQ(spelled(read_with("from,to,weight,t\na,b,-1,1\na,b,2,5\n", "from_time 2")), "a-b:2");

  const Network last =
      io::read_network(source_path("tests/data/networks/timed"), reading_options("from_time 40"));
  EXPECT_EQ(std::ranges::max(last.graph->edges(), {}, &Edge::weight).weight, 1);
  EXPECT_EQ(last.space.model(), kMultigraphs);
}

TEST(ReadModel, SimpleKeepsOneEdgeForEachPairAndSaysSo) {
  const Network network = read_with("a b 3\nb c 1\nc d 0.25\nd a 0\na a 7\n", "model simple");
  EXPECT_EQ(spelled(network), "a-b:1 b-c:1 c-d:1");
  EXPECT_EQ(network.space.model(), kSimpleGraphs);
  EXPECT_THAT(
      network.provenance.reading,
      testing::EndsWith("one edge kept for each pair, which drops the weights of 2 pairs; "
                        "1 self-loop dropped; 4 nodes, 3 edges; model: uniform simple graph"));
  EXPECT_EQ(spelled(read_with("a b 3\nb c 0.4\n", "model simple weight_unit 1")), "a-b:1 c");
  EXPECT_THAT(read_with("a b\nb c\n", "model simple").provenance.reading,
              testing::Not(testing::HasSubstr("kept")));
}

TEST(ReadModel, BareDegreesAreOfMultigraphsUnlessToldOtherwise) {
  EXPECT_EQ(read_with("2\n2\n2\n2\n").space.model(), kMultigraphs);
  EXPECT_EQ(read_with("2\n2\n2\n2\n", "model simple").space.model(), kSimpleGraphs);
  EXPECT_THAT(refusal_of([] { read_with("3\n3\n1\n1\n", "model simple"); }),
              testing::HasSubstr("simple graph"));
}

TEST(ReadModel, ADeclaredMultigraphCountsAnEdgeAndItsReverseAsTwo) {
  EXPECT_EQ(spelled(read_with("% sym positive\n1 2\n2 1\n2 3\n3 2\n")), "1-2:2 2-3:2");
  EXPECT_EQ(spelled(read_with("% sym unweighted\n1 2\n2 1\n2 3\n3 2\n")), "1-2:1 2-3:1");
}

TEST(ReadModel, AResultBringsItsModelToANetworkThatFits) {
  const auto read_under = [](const Model& model, const char* text, const char* words = "") {
    io::ReadOptions options = reading_options(words);
    options.brought = {model, "null.h5"};
    return io::parse_network("f", text, options);
  };
  for (const Model& model : {kMultigraphs, kSimpleGraphs}) {
    EXPECT_EQ(read_under(model, "a b\nb c\n").space.model(), model);
    EXPECT_EQ(read_under(model, "1\n2\n1\n").space.model(), model);
  }
  EXPECT_THAT(refusal_of([&] { read_under(kSimpleGraphs, "a b 1\nb c 2\n"); }),
              testing::HasSubstr("null.h5 is for the uniform simple graph, and 2 edges join 'b'"));
  EXPECT_EQ(spelled(read_under(kSimpleGraphs, "a b 1\nb c 2\n", "model simple")), "a-b:1 b-c:1");
  EXPECT_THAT(refusal_of([&] { read_under(kMultigraphs, "a b\nb c\n", "model simple"); }),
              testing::HasSubstr("--model asks for the uniform simple graph"));
}

TEST(ReadModel, TakesEveryModelByItsOptions) {
  for (const Model& model : kModels) {
    const Network network = read_with("user,item\n1,2\n2,3\n2,2\n3,2\n",
                                      fmt::format("shape {} model {} loops {}", model.shape_name(),
                                                  model.law_name(), model.loops_name()));
    EXPECT_EQ(network.space.model(), model);
    const std::string loop = model.has_loops() ? " 2-2:1" : "";
    EXPECT_EQ(spelled(network),
              model.is_bipartite() ? "1|2:1 2|2:1 2|3:1 3|2:1"
              : model.is_directed()
                  ? (model.has_loops() ? "1>2:1 2>2:1 2>3:1 3>2:1" : "1>2:1 2>3:1 3>2:1")
                  : "1-2:1" + loop + (model.is_simple() ? " 2-3:1" : " 2-3:2"));
  }
}

TEST(ReadNetwork, ShowsProgressAndStopsOnRequest) {
  std::string text;
  for (int line = 0; text.size() < 600'000; ++line) text += fmt::format("a{:060} b\n", line);
  const ScratchFolder folder;
  const auto path = folder.write("f", text);
  std::vector<double> shares;
  Monitor monitor{.progress = [&](const Progress& step) { shares.push_back(*step.fraction); }};
  monitor.stop_requested = [&] { return shares.size() == 2; };
  EXPECT_THROW(io::read_network(path, {}, monitor), Interrupted);
  EXPECT_THAT(shares, testing::ElementsAre(0, testing::AllOf(testing::Gt(0), testing::Lt(1))));
}

}  // namespace
}  // namespace mgmoments::test
