#include <gmock/gmock.h>

#include <array>
#include <random>

#include "io/networks/reading.hpp"
#include "mgmoments/io/networks/from_memory.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(ReadShape, IsDirectedWhereTheInputSaysSo) {
  const std::string gml = "node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 2 target 1 ] ";
  const std::string arcs = "*Vertices 3\n*Arcs\n1 2 2\n2 1 3\n2 3 1\n";
  expect_networks({
      {"# Directed graph: g\n1 3\n1 4\n2 3\n2 4\n", "1>3:1 1>4:1 2>3:1 2>4:1"},
      {"# Directed graph: g\n1 2\n2 1\n", "1-2:1"},
      {"# Directed graph: g\n1 2\n2 1\n", "1>2:1 2>1:1", "shape directed"},
      {"% asym unweighted\n% 3 4 4\n1 2\n2 1\n2 3\n", "1>2:1 2>1:1 2>3:1 4"},
      {"Source,Target,Type,Weight\na,b,Directed,3\nb,c,Undirected,2\n", "a>b:3 b>c:2 c>b:2"},
      {"from,to,directed\na,b,1\nb,c,0\n", "a>b:1 b>c:1 c>b:1"},
      {"graph [ directed \"false\" " + gml + "]", "1-2:1 3"},
      {"graph [ " + gml + "edge [ source 2 target 3 directed 1 ] ]", "1>2:1 2>1:1 2>3:1"},
      {arcs, "1>2:2 2>1:3 2>3:1"},
      {arcs + "*Edges\n1 2 4\n", "1>2:6 2>1:7 2>3:1"},
      {"graph [ directed 1 " + gml + "]", "2>1:1 3"},
      {"graph [ directed 1 " + gml + "]", "1-2:1 3", "shape undirected"},
      {"graph [ " + gml + "]", "1>2:1 2>1:1 3", "shape directed"},
      {"<gexf><graph defaultedgetype='directed'><nodes><node id='a'/><node id='b'/></nodes><edges>"
       "<edge source='b' target='a'/></edges></graph></gexf>",
       "b>a:1"},
      {",b,a\na,1,0\nb,0,5\n", "a>b:1 b>a:5"},
      {",a,b,c\na,0,1,0\nb,0,0,2\nc,0,0,0\n", "a>b:1 b>c:2"},
      {"%%MatrixMarket matrix coordinate integer general\n2 2 1\n2 1 3\n", "2>1:3"},
      {"%%MatrixMarket matrix coordinate integer symmetric\n2 2 1\n2 1 3\n", "1>2:3 2>1:3",
       "shape directed"},
      {"a b\nc b\n", "a>b:1 c>b:1", "shape directed"},
      {"a b c\nb a\n", "a>b:1 a>c:1 b>a:1", "format adjacency shape directed"},
  });
  expect_refusals({{arcs, "does not go with --shape directed", "shape directed symmetrize sum"}});
}

TEST(ReadShape, IsBipartiteWhereTheInputSaysSo) {
  const std::string marked =
      "graph [ node [ id 0 label \"x\" type 1 ] node [ id 1 label \"x\" type 0 ] "
      "node [ id 2 label \"y\" type 0 ] edge [ source 0 target 1 ] ]";
  expect_networks({
      {"% bip unweighted\n% 3 2 4\n1 3\n2 1\n2 2\n", "1|3:1 2|1:1 2|2:1 4"},
      {"plant,pollinator,n\np,x,1\np,y,2\nq,y,1\nr,z,0\n", "p|x:1 p|y:2 q|y:1 r z"},
      {"user,item,rating\nu,10,1\nu,11,2\nv,11,1\n", "u|10:1 u|11:2 v|11:1", "weight rating"},
      {"source,target,weight,type\na,a,2,bipartite\nb,a,1,bipartite\n", "a|a:2 b|a:1"},
      {",x,y\np,1,0\nq,1,3\n", "p|x:1 q|x:1 q|y:3"},
      {",x,y,\np,1,0,\nq,1,3,\nr,0,2,\n", "p|x:1 q|x:1 q|y:3 r|y:2"},
      {"site,x,y,\np,1,0,\nq,1,3,\nr,0,2,\n", "p|x:1 q|x:1 q|y:3 r|y:2"},
      {",x,y\np,1,0,\nq,1,3,\nr,0,2,\n", "p|x:1 q|x:1 q|y:3 r|y:2"},
      {"site,x,y\np,1,0,\nq,1,3,\nr,0,2,\n", "p|x:1 q|x:1 q|y:3 r|y:2"},
      {"site,x,p,z\np,TRUE,TRUE,\nq,TRUE,FALSE,\n", "p|x:1 p|p:1 q|x:1 z"},
      {",a,b\na,1,0\nb,2,3\n", "a|a:1 b|a:2 b|b:3", "shape bipartite"},
      {"0 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1 0\n", "0|1:1 0|3:1 1|0:1 1|2:1 2|1:1 2|3:1 3|0:1 3|2:1",
       "shape bipartite"},
      {"*Vertices 3 1\n1 x\n2 x\n3 y\n*Edges\n2 1\n1 3 2\n", "x|x:1 x|y:2"},
      {",2001,2005\np,1,0\nq,1,3\n", "p|2001:1 q|2001:1 q|2005:3"},
      {"site,w,x,y,z\n1,1,0,0,0\n2,0,1,0,0\n3,0,0,1,0\n4,0,0,0,1\n5,1,0,0,0\n",
       "1|w:1 2|x:1 3|y:1 4|z:1 5|w:1"},
      {"w,x,y,z\n5,0,0,0\n3,1,0,0\n9,0,1,1\n", "0|w:5 1|w:3 1|x:1 2|w:9 2|y:1 2|z:1",
       "format matrix shape bipartite header yes"},
      {"2 1 1 0\n", "0|0:2 0|1:1 0|2:1 3", "shape bipartite"},
      {"*Vertices 3 1\n*Matrix\n4 5\n", "1|2:4 1|3:5"},
      {"%%MatrixMarket matrix coordinate pattern general\n% kind: bipartite graph\n2 2 1\n1 1\n",
       "1|1:1 2 2"},
      {marked, "x|x:1 y"},
      {marked, "x (0)-x (1):1 y", "one_mode yes"},
      {"a b\nb c\nc a\n", "a|b:1 b|c:1 c|a:1", "shape bipartite"},
      {"*Vertices 3\n*Edges\n1 2\n2 3\n", "1|2:1 3|2:1", "shape bipartite"},
      {"a x\nb y\n", "a-x:1 b-y:1"},
      {"p x\np y\nq y\n", "p-x:1 p-y:1 y-q:1", "one_mode yes"},
  });
  expect_refusals({
      {"% bip unweighted\n1 1\n1 2\n", "can only be bipartite", "shape directed"},
      {",x,y\np,1,0\nq,1,3\n", "can only be bipartite", "one_mode yes"},
      {",x,y\np,1,0\nq,1,3\n", "has no loops", "loops keep"},
      {",x,y,z\np,1,NA,1\nq,1,3,1\n", "a weight is missing"},
      {",x,y,Total\np,1,0,1\nq,1,3,4\n", "totals"},
      {",x,y,z\np,1,0,1\np,1,3,4\n", "two nodes have the label 'p'"},
      {"*Vertices 3\n*Edges\n1 2\n2 3\n3 1\n", "odd length", "shape bipartite"},
      {"*Vertices 5\n*Edges\n1 2\n2 3\n4 5\n", "each of the 2 components", "shape bipartite"},
      {"a b\n", "rules out", "shape bipartite one_mode yes"},
  });
}

TEST(ReadShape, TwoNamesOverManyCodesAreAHeader) {
  const std::string rows =
      rows_of(25, [](int pair) { return fmt::format("s{},b{}", pair / 5, pair % 5); });
  EXPECT_EQ(spelled(parse_case({"senator,bill\n" + rows, ""})), spelled(parse_case({rows, ""})));
}

TEST(ReadShape, TwoSidesWithTenCyclesAreNoChance) {
  const auto ladder = [](int rungs) {
    return "1 0\n" + rows_of(rungs - 1, [](int at) {
             return fmt::format("{0} {2}\n{1} {3}\n{2} {3}", 2 * at, 2 * at + 1, 2 * at + 2,
                                2 * at + 3);
           });
  };
  EXPECT_EQ(parse_case({ladder(10), ""}).space.edge_count(), 28);
  expect_refusals({{ladder(11), "10 independent cycles"}});
  EXPECT_EQ(parse_case({ladder(11), "", "shape undirected"}).space.edge_count(), 31);
  EXPECT_EQ(parse_case({ladder(11) + "19 20\n", ""}).space.edge_count(), 32);
  const GraphSpace space = parse_case({ladder(11), "", "shape bipartite"}).space;
  EXPECT_EQ(std::pair(space.row_count(), space.column_count()), std::pair(11UL, 11UL));
}

TEST(ReadLoops, CountOnceEachInEveryFormat) {
  for (const char* text :
       {"1 1 3\n1 2 1\n", "1 1\n1 1\n1 1\n1 2\n2 1\n", ",1,2\n1,3,1\n2,1,0\n",
        "*Vertices 2\n*Edges\n1 1 3\n1 2\n",
        "%%MatrixMarket matrix coordinate integer symmetric\n2 2 2\n1 1 3\n2 1 1\n",
        ("graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 1 weight 3 ] edge [ source 1 "
         "target 2 ] ]")}) {
    const std::string header = text[0] == '1'   ? " header no format edges"
                               : text[0] == ',' ? " format matrix"
                                                : "";
    const Network network = parse_case({text, "", ("loops keep" + header).c_str()});
    EXPECT_EQ(spelled(network), "1-1:3 1-2:1") << text;
    EXPECT_THAT(network.space.degrees(), ElementsAre(7, 1));
  }
  const Network directed = parse_case({",a,b\na,1,1\nb,0,0\n", "", "loops keep"});
  EXPECT_EQ(directed.space.model(), (Model{Shape::kDirected, Law::kSimple, Loops::kKeep}));
  EXPECT_THAT(directed.space.row_degrees(), ElementsAre(2, 0));
  EXPECT_THAT(directed.space.column_degrees(), ElementsAre(1, 1));
  EXPECT_FALSE(parse_case({"a a\na a\na b\n", "", "loops keep"}).space.model().is_simple());
}

TEST(ReadMargins, TakesTheirTables) {
  const Network directed =
      parse_case({"Label;Degree;In-Degree;Out-Degree\na;3;1;2\nb;3;2;1\n", ""});
  EXPECT_EQ(directed.space, GraphSpace({2, 1}, {1, 2}, {Shape::kDirected}));
  EXPECT_THAT(directed.labels, ElementsAre("a", "b"));
  const Network table =
      parse_case({"side,name,degree\ncolumn,a,1\nrow,a,2\ncolumn,b,1\n", "", "model stubs"});
  EXPECT_EQ(table.space, GraphSpace({2}, {1, 1}, {Shape::kBipartite, Law::kStubs}));
  EXPECT_THAT(table.labels, ElementsAre("a", "a", "b"));
  EXPECT_EQ(spelled(parse_case({"6\n1\n1\n", "", "loops keep"})), "0=6 1=1 2=1");
  EXPECT_EQ(io::read_network(source_path("data/margins/finches.csv")).space.column_count(), 17);
  expect_refusals({
      {"node,out_degree\na,1\nb,1\n", "both the columns"},
      {"node,in_degree\na,1\nb,1\n", "both the columns"},
      {"side,degree\nrow,1\nleft,1\n", "line 3: the side 'left'"},
      {"side,degree\nrow,1\ncolumn,2\n", "f: the row"},
      {"1\n1\n", "degrees of an undirected graph", "shape directed"},
      {"out_degree,in_degree\n1,1\n1,1\n", "degrees of a directed graph", "shape undirected"},
  });
}

TEST(ReadModel, AResultBringsItsShapeAndItsLoops) {
  const auto read_under = [](const Model& model, const char* text, const char* words = "") {
    io::ReadOptions options = reading_options(words);
    options.brought = {model, "null.h5"};
    return io::parse_network("f", text, options);
  };
  for (const Model& model : kModels) {
    EXPECT_EQ(read_under(model, "user,item\n1,2\n2,3\n2,2\n").space.model(), model);
  }
  const char* arcs = "*Vertices 2\n*Arcs\n1 2\n";
  EXPECT_THAT(refusal_of([&] { read_under(kMultigraphs, arcs); }), HasSubstr("see --symmetrize"));
  EXPECT_EQ(spelled(read_under(kMultigraphs, arcs, "symmetrize sum")), "1-2:1");
  EXPECT_THAT(refusal_of([&] { read_under(kMultigraphs, "a b\n", "loops keep"); }),
              HasSubstr("--loops asks"));
  EXPECT_THAT(refusal_of([&] { read_under(kMultigraphs, arcs, "shape directed"); }),
              HasSubstr("--shape asks"));
}

TEST(NetworkFromMemory, HasTheShapesOfFiles) {
  const std::array<double, 6> cells = {0, 2, 1, 1, 0, 0};
  const io::ReadOptions bipartite = reading_options("shape bipartite");
  EXPECT_THAT(refusal_of([&] { matrix_in_memory(cells, 2, 3); }), HasSubstr("--shape bipartite"));
  EXPECT_EQ(spelled(matrix_in_memory(cells, 2, 3, {}, bipartite)), "0|1:2 0|2:1 1|0:1");
  EXPECT_EQ(spelled(matrix_in_memory(cells, 2, 3, {"a", "b", "a", "y", "z"})), "a|y:2 a|z:1 b|a:1");
  const auto square = std::span(cells).first(4);
  EXPECT_EQ(spelled(matrix_in_memory(square, 2, 2)), "0>1:2 1>0:1");
  EXPECT_EQ(spelled(matrix_in_memory(square, 2, 2, {"a", "b"}, bipartite)), "a|b:2 b|a:1 b|b:1");

  const std::array<std::int64_t, 2> sources = {0, 2};
  const std::array<std::int64_t, 2> targets = {1, 1};
  const std::vector<std::string> marks = {"1", "0", "1"};
  io::for_each_network(io::listing_from_edges({3, sources, targets, {}, false, marks}, {}, {}), {},
                       [](const io::Reading& reading) {
                         EXPECT_EQ(spelled(reading.network), "1|0:1 1|2:1");
                         EXPECT_THAT(reading.origins, ElementsAre(1, 0, 2));
                       });
  const std::array<double, 2> sums = {2, 1};
  EXPECT_EQ(io::network_from_margins(Shape::kBipartite, sums, sums).space,
            GraphSpace({2, 1}, {2, 1}, {Shape::kBipartite}));
}

TEST(ReadNodeAttribute, FollowsTheNodesToTheirSides) {
  const ScratchFolder folder;
  const auto path = folder.write("g",
                                 "graph [ node [ id 0 type 1 club \"A\" ] node [ id 1 type 0 club "
                                 "\"B\" ] edge [ source 0 target 1 ] ]");
  const auto values_of = [&](const char* name) {
    io::ReadOptions options;
    options.node_attribute = name;
    std::vector<std::string> values;
    io::for_each_network(io::read_listing(path, options), options,
                         [&](const io::Reading& reading) { values = reading.node_values; });
    return values;
  };
  EXPECT_THAT(values_of("club"), ElementsAre("B", "A"));
  EXPECT_THAT(refusal_of([&] { values_of("age"); }),
              HasSubstr("g: the nodes have no attribute 'age'"));
}

std::vector<io::Reading> windows_of(const std::string& text, const char* length,
                                    const std::string& words = "") {
  const ScratchFolder folder;
  io::ReadOptions options = reading_options(words);
  options.window = io::parse_duration(length);
  std::vector<io::Reading> readings;
  io::for_each_network(io::read_listing(folder.write("f", text), options), options,
                       [&](io::Reading reading) { readings.push_back(std::move(reading)); });
  return readings;
}

TEST(ReadWindows, AreTheRowsOfTheirTimesUnderTheModelOfTheWholeFile) {
  std::mt19937 random(5);
  for (const Model& model : kModels) {
    std::array<std::string, 4> parts;
    std::string whole;
    for (int row = 0; row < 40; ++row) {
      const auto [time, source, target] = std::array{random() % 40, random() % 6, random() % 6};
      const std::string line = fmt::format("{},n{},n{}\n", time, source, target);
      whole += line;
      parts[time / 10] += line;
    }
    const std::string words = fmt::format("shape {} loops {} model {}", model.shape_name(),
                                          model.loops_name(), model.law_name());
    const auto windows = windows_of("time,from,to\n" + whole, "10", words);
    ASSERT_EQ(windows.size(), parts.size());
    for (std::size_t at = 0; at < parts.size(); ++at) {
      const Network alone = parse_case({"time,from,to\n" + parts[at], "", words.c_str()});
      EXPECT_EQ(windows[at].window, std::to_string(10 * at));
      EXPECT_EQ(windows[at].network.space, alone.space);
      EXPECT_EQ(spelled(windows[at].network), spelled(alone));
    }
  }
  const auto windows = windows_of("time,from,to\n1,p,x\n1,q,x\n1,q,y\n1,q,y\n25,p,y\n", "10");
  ASSERT_EQ(windows.size(), 2);
  EXPECT_EQ(windows[1].network.space.model(), Model{Shape::kBipartite});
  EXPECT_EQ(spelled(windows[1].network), "p|y:1");
}

TEST(ReadWindows, FollowTheCalendar) {
  const auto starts = [](const std::string& rows, const char* length, const char* words = "") {
    std::string text;
    for (const auto& reading : windows_of("from,to,time\n" + rows, length, words))
      text += reading.window + " ";
    return text;
  };
  // Friday 6 December 2013 at 11:42:02, and three days later.
  for (const char* rows : {"a,b,1386330122\nb,c,1386589322\n",
                           "a,b,2013-12-06T11:42:02Z\nb,c,2013-12-09 11:42:02\n"}) {
    EXPECT_EQ(starts(rows, "1d"), "2013-12-06 2013-12-09 ");
    EXPECT_EQ(starts(rows, "1w"), "2013-12-02 2013-12-09 ");
    EXPECT_EQ(starts(rows, "6h", "to_time 2013-12-06"), "2013-12-06T06:00:00Z ");
    EXPECT_EQ(starts(rows, "2d", "from_time 2013-12-08"), "2013-12-08 ");
  }
  EXPECT_EQ(starts("a,b,20\nb,b,100\nb,c,130\n", "1min"), "0 120 ");
  EXPECT_EQ(starts("a,b,0.2\nb,c,0.3\n", "0.1"), "0.2 0.3 ");
  EXPECT_THAT(refusal_of([&] { starts("a,b,2013-12-06\n", "7"); }), HasSubstr("needs a unit"));
  EXPECT_THAT(refusal_of([&] { starts("a,b,1386330122000\n", "1d"); }), HasSubstr("plain number"));
  EXPECT_EQ(starts("a,b,1386330122000\n", "86400000"), "1386288000000 ");
  EXPECT_THAT(refusal_of([&] { starts("a,b,2013\n", "1", "to_time 2013-12-06"); }),
              HasSubstr("must be too"));
  EXPECT_THAT(refusal_of([&] { starts("a,a,1\n", "1"); }), HasSubstr("no window has an edge"));
  for (const char* length : {"", "d", "0", "-1h", "1y", "1m"})
    EXPECT_THROW(io::parse_duration(length), InputError);
}

}  // namespace
}  // namespace mgmoments::test
