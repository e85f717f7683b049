#include <gmock/gmock.h>

#include <algorithm>
#include <vector>

#include "io/networks/reading.hpp"

namespace mgmoments::test {
namespace {

/// A refused input, the words of its message, and what following them must give.
struct WayOut {
  std::string text;
  std::string offer;
  std::string expected;
  const char* options = nullptr;  ///< where the offer leaves something to fill in
  const char* given = "";         ///< the options that are refused
};

void expect_ways_out(const std::vector<WayOut>& ways) {
  for (const WayOut& way : ways) {
    SCOPED_TRACE(way.text + way.offer);
    EXPECT_THAT(refusal_of([&] { io::parse_network("f", way.text, reading_options(way.given)); }),
                testing::HasSubstr(way.offer));
    std::string words = way.options != nullptr ? way.options : way.offer;
    for (std::size_t at = 0; (at = words.find("--")) != std::string::npos;) words.erase(at, 2);
    std::ranges::replace(words, '-', '_');
    std::string read;
    const auto follow = [&] {
      read = spelled(io::parse_network("f", way.text, reading_options(words)));
    };
    EXPECT_EQ(refusal_of(follow), "nothing was refused");
    EXPECT_EQ(read, way.expected);
  }
}

TEST(WaysOut, OfUnclearEnds) {
  const std::string ask = "--columns source=NAME,target=NAME";
  const std::string rows = "\na,b,F,M\nb,c,M,M\nc,d,M,F\n";
  const std::string path = "a-b:1 b-c:1 c-d:1";
  expect_ways_out({
      {"id1,id2,from_sex,to_sex" + rows, ask, path, "columns source=id1,target=id2"},
      {"focal,partner,sex1,sex2" + rows, ask, path, "columns focal,partner"},
      {"boss,aide,from,to" + rows, ask, path, "columns source=1,target=2"},
      {"sex1,sex2,focal,partner\nF,M,a,b\nM,M,b,c\nM,F,c,d\n", ask, path, "columns focal,partner"},
      {"from,to,p,q\n1,5,a,b\n2,6,b,c\n3,7,c,d\n", ask, path, "columns p,q weight none"},
      {"name,friend,source,target" + rows, ask, path, "columns name,friend"},
      {"from_sex,to_sex,p,q\nF,M,1,2\nM,M,2,3\nM,F,3,4\n", ask, "1-2:1 2-3:1 3-4:1",
       "columns p,q shape undirected"},
      {"1 1 20\n2 2 30\n3 1 30\n", "--columns time,source,target", "1-20:1 1-30:1 2-30:1",
       "columns time,source,target shape undirected"},
      {"1 11 25\n2 12 26\n3 13 27\n", "--columns time,source,target", "11-25:1 12-26:1 13-27:1"},
      {"p,q,sex1,sex2,weight\na,b,F,M,3\nb,c,M,M,2\n", ask, "a-b:3 b-c:2", "columns p,q"},
      {"#ID\tGene A\tGene B\tSymbol A\tSymbol B\n1\t7\t8\ta\tb\n2\t8\t9\tb\tc\n", ask,
       "a-b:1 b-c:1", "columns symbol_a,symbol_b weight none"},
      {"name,friend1,friend2\na,b,c\nb,c,\n", "--format adjacency --header yes",
       "a-b:1 a-c:1 b-c:1"},
      {"1 1 2\n1 2 3\n2 3 4\n3 4 5\n", "--columns time,source,target", "1-2:1 2-3:1 3-4:1 4-5:1"},
      {"1 2 3\n2 1 4\n3 4 1\n4 2 3\n", "--format adjacency", "1-2:1 1-3:1 2-4:1 3-4:1"},
      {"0 1 2\n0 2 3\n1 2 4\n1 3 5\n", "--columns source,target,weight", "0-1:2 0-2:3 1-2:4 1-3:5"},
      {"a b 0\nb c 2\nc d 3\nd e 4\ne f 7\n", "--columns source,target,time",
       path + " d-e:1 e-f:1"},
      {"20 1 2 A B\n40 2 3 B B\n", "--columns", "1-2:1 2-3:1", "columns time,source,target"},
  });
}

TEST(WaysOut, OfUnclearWeights) {
  const std::string dyads = "ego,alter,tie\n1,2,TRUE\n1,3,FALSE\n2,3,TRUE\n";
  const std::string marked = "from,to,tie\na,b,x\na,c,\na,d,\nb,c,x\nb,d,\nc,d,x\n";
  expect_ways_out({
      {marked, "--columns", "a-b:1 a-c:1 a-d:1 b-c:1 b-d:1 c-d:1", "columns from,to"},
      {"from,to,tie\na,x,on\na,y,off\nb,x,on\nb,y,on\n", "--columns", "a|x:1 a|y:1 b|x:1 b|y:1",
       "columns from,to"},
      {"<gexf><graph><nodes><node id='a'/><node id='b'/></nodes><edges>"
       "<edge source='a' target='b' calls='3'/></edges></graph></gexf>",
       "--weight NAME", "a-b:3", "weight calls"},
      {dyads, "--weight NAME", "1-2:1 2-3:1", "weight tie"},
      {dyads, "--columns", "1-2:1 1-3:1 2-3:1", "columns ego,alter weight none"},
      {"from,to,calls\na,b,3\nb,c,2\n", "--weight NAME", "a-b:3 b-c:2", "weight calls"},
      {"from,to,calls\na,b,3\nb,c,2\n", "--weight none", "a-b:1 b-c:1"},
      {"a b -1\nb c 2\nc a 0\n", "--weight none", "a-b:1 b-c:1"},
      {"a b 0.5\nb c 1\nc a 0\n", "--weight none", "a-b:1 b-c:1"},
      {"a b 0.5\nb c 1\n", "--weight-unit X", "a-b:1 b-c:2", "weight_unit 0.5"},
      {"a b 2000000000\n", "--weight-unit X", "a-b:2", "weight_unit 1e9"},
      {"a b 2000000000\n", "--columns", "a-b:1", "columns source,target,time"},
      {"from,to,weight\na,b,\nb,c,2\n", "--weight none", "a-b:1 b-c:1"},
      {"Source,Target,Weight\na,b,\"<[2010.0, 5]>\"\n", "--weight none", "a-b:1"},
      {"*Vertices 2\n*Matrix\n0 x\nx 0\n", "--weight none", "1-2:1"},
      {"% sym weighted\n1 2 0\n2 3 4\n", "--weight none", "1-2:1 2-3:1"},
      {"% sym weighted\n1 2 1\n2 3 4\n", "--weight weight", "1-2:1 2-3:4"},
      {"graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 weight 2 weight 3 ] ]",
       "--weight none", "1-2:1"},
  });
}

TEST(WaysOut, OfUnclearRowsAndFormats) {
  const std::string ragged = "a b c d\nb c\nc d\n";
  expect_ways_out({
      {ragged, "--format adjacency", "a-b:1 a-c:1 a-d:1 b-c:1 c-d:1"},
      {"a b c\nc d\nd e\n", "--format simplices", "a-b:1 a-c:1 b-c:1 c-d:1 d-e:1"},
      {"a b 3\nb c\nc a 2\nc d\n", "--format ncol", "a-b:3 a-c:2 b-c:1 c-d:1"},
      {"a pp b c\nb pp c\nb pp c\nb pd c\nz\n", "--format sif", "a-b:1 a-c:1 b-c:2 z"},
      {"1 2 3 4\n2 1 3 5\n", "--format adjacency", "1-2:2 1-3:1 1-4:1 2-3:1 2-5:1",
       "format adjacency shape undirected"},
      {"a pp b\nc pp d\n", "--format sif", "a-b:1 c-d:1", nullptr, "weight none"},
      {"a\tpp\tb\tc\nd\ne\n", "--format sif", "a-b:1 a-c:1 d e"},
      {"0 1 2\n1\n2\n", "--format adjacency", "0-1:1 0-2:1"},
      {"a d\nb c d e\nc\nd e\ne\nf\n", "--format adjacency", "a-d:1 d-b:1 d-e:1 b-c:1 b-e:1 f"},
      {"a: b\nb: c\n", "--format adjacency", "a-b:1 b-c:1"},
      {"name,friends\na,b; c\nb,c\nc,d\n", "--format adjacency", "a-b:1 a-c:1 b-c:1 c-d:1",
       "format adjacency header yes"},
      {"a,b; c\nb,c\nc,a\n", "--format edges", "a-b; c:1 a-c:1 b-c:1"},
      {"# 2019\n1 2\n# 2020\n2 3\n", "--format edges", "1-2:1 2-3:1"},
      {"# first\n2\n1\n# second\n1\n", "--format degrees", "0=2 1=1 2=1"},
      {"\"V1\" \"V2\"\n\"1\" 1 3\n\"2\" 2 2\n\"3\" 3 1\n", "--format degrees", "1=3 2=2 3=1"},
      {",id,k\n0,a,3\n1,b,2\n2,c,1\n", "--format degrees", "a=3 b=2 c=1"},
      {"0 1\n3 4\n4 5\n", "--header yes", "3-4:1 4-5:1"},
      {"1 pp 2\n2 pp 3\n", "--format sif", "1-2:1 2-3:1"},
      {"0,1\n1,2\n2,3\n", "--header yes", "1-2:1 2-3:1"},
      {"0,1\n1,2\n2,3\n", "--header no", "0-1:1 1-2:1 2-3:1"},
      {"person,friend\nAnn,Bob\nBob,Cy\n", "--header yes", "Ann-Bob:1 Bob-Cy:1"},
      {"Dee,Eli\nAnn,Bob\nBob,Cy\n", "--header no", "Dee-Eli:1 Ann-Bob:1 Bob-Cy:1"},
      {"4 4\n0 1\n1 2\n2 0\n2 3\n", "--header yes", "0-1:1 0-2:1 1-2:1 2-3:1"},
      {"1 2\n2 3\nTotal 2\n", "--format edges", "1-2:1 2-3:1 2-Total:1"},
      {"0 1 1\n0 1 0\n1 1 1\n0 1 2\n", "--format edges", "0-1:3"},
      {"0 1 1\n1 0 2\n1 2 0\n", "--format matrix", "0-1:1 0-2:1 1-2:2"},
      {"2 2 2\n", "--format degrees", "0=2 1=2 2=2"},
      {"1 2 3\n", "--format edges", "1-2:3"},
      {"\"k\"\n\"1\" 2\n\"2\" 3\n\"3\" 1\n", "--format degrees", "1=2 2=3 3=1"},
      {"1 2 9 9 9\n2 3 9 9 9\n", "--columns", "1-2:1 2-3:1", "columns source,target"},
  });
}

TEST(WaysOut, OfOtherShapes) {
  const std::string wrote = "a b\nb a\nb c\n";
  const std::string flows = "a b 3\nb a 2\n";
  const std::string arcs = "*Vertices 3\n*Arcs\n1 2 2\n2 1 3\n2 3 1\n";
  const std::string hosts = "host,parasite\n1,2\n2,3\n";
  const std::string half_named = ",a,b,c,d\n0,0,2,0,0\n1,0,0,1,0\n2,0,0,0,1\n3,1,0,0,0\n";
  const std::string years = "year,2001,2002,2003,2004\np,1,0,0,2\nq,0,1,1,0\n";
  const std::string counts = "3 1 2\n1 4 1\n";
  expect_ways_out({
      {wrote, "--shape directed", "a>b:1 b>a:1 b>c:1"},
      {wrote, "--shape undirected", "a-b:2 b-c:1"},
      {wrote, "--symmetrize max", "a-b:1 b-c:1"},
      {flows, "--shape directed", "a>b:3 b>a:2"},
      {flows, "--symmetrize sum", "a-b:5"},
      {arcs, "--symmetrize sum", "1-2:5 2-3:1", nullptr, "shape undirected"},
      {arcs, "--symmetrize max", "1-2:3 2-3:1", nullptr, "shape undirected"},
      {hosts, "--shape undirected", "1-2:1 2-3:1"},
      {hosts, "--shape directed", "1>2:1 2>3:1"},
      {"#" + hosts, "--shape bipartite", "1|2:1 2|3:1"},
      {half_named, "--shape bipartite", "0|b:2 1|c:1 2|d:1 3|a:1"},
      {half_named, "--shape directed", "a>b:2 b>c:1 c>d:1 d>a:1"},
      {"1 0 1 0\n0 0 0 2\n", "--shape bipartite", "0|0:1 0|2:1 1|3:2 1"},
      {"%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n", "--shape bipartite",
       "1|2:1 1"},
      {"1 0\n0 1\n1 1\n", "--format matrix --shape bipartite", "0|0:1 1|1:1 2|0:1 2|1:1"},
      {counts, "--format matrix --shape bipartite", "0|0:3 0|1:1 0|2:2 1|0:1 1|1:4 1|2:1", nullptr,
       "shape bipartite"},
      {"3 0 0\n0 2 5\n1 1 0\n", "--format matrix", "0|0:3 1|1:2 1|2:5 2|0:1 2|1:1",
       "format matrix shape bipartite"},
      {"2 2 1\n1 3 3\n1 1 4\n4 1 1\n", "--format matrix --shape bipartite",
       "0|0:2 0|1:2 0|2:1 1|0:1 1|1:3 1|2:3 2|0:1 2|1:1 2|2:4 3|0:4 3|1:1 3|2:1"},
      {"2 1 0\n1 1 3\n1 4 0\n3 2 1\n", "--format edges", "2-3:1 1 4"},
      {counts, "--format edges", "3|1:2 1|4:1", "format edges shape bipartite", "shape bipartite"},
      {"e,f,g,h\n1,0,0,0\n1,1,1,2\n", "--format matrix --shape bipartite",
       "0|e:1 1|e:1 1|f:1 1|g:1 1|h:2"},
      {years, "--header yes", "p|2001:1 p|2004:2 q|2002:1 q|2003:1"},
      {years, "--header no",
       "year|0:2001 year|1:2002 year|2:2003 year|3:2004 p|0:1 p|3:2 q|1:1 q|2:1",
       "header no shape bipartite"},
      {"70 1 0 0\n90 0 1 1\n", "--header no", "0|0:70 0|1:1 1|0:90 1|2:1 1|3:1",
       "header no shape bipartite", "shape bipartite"},
      {"*Vertices 3 1\n*Edges\n1 2\n2 3\n", "--one-mode yes", "1-2:1 2-3:1"},
  });
}

TEST(WaysOut, OfLoopsTimesAndUnits) {
  const std::string doubled = ",a,b\na,2,1\nb,1,0\n";
  expect_ways_out({
      {"a a\nb b\n", "--loops keep", "a-a:1 b-b:1"},
      {doubled, "--model simple", "a-a:1 a-b:1", "loops keep model simple", "loops keep"},
      {doubled, "--model multigraph", "a-a:2 a-b:1", "loops keep model multigraph", "loops keep"},
      {"a b 900000000\na b 900000000\n", "--weight-unit", "a-b:18", "weight_unit 1e8"},
      {"a b 0.2\n", "--weight-unit", "a-b:2", "weight_unit 0.1", "weight_unit 1"},
      {"a b 1\nb c 2\n", "--columns", "a-b:1", "columns source,target,time to_time 1", "to_time 1"},
      {"from,to,when\na,b,1\nb,c,2\n", "--columns", "a-b:1",
       "columns source=from,target=to,time=when to_time 1", "weight none to_time 1"},
  });
}

}  // namespace
}  // namespace mgmoments::test
