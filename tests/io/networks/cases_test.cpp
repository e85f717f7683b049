#include <gmock/gmock.h>

#include <vector>

#include "io/networks/reading.hpp"

namespace mgmoments::test {
namespace {

std::string graphml_of(const std::string& keys, const std::string& direction,
                       const std::string& edges) {
  return "<graphml>" + keys + "<graph edgedefault='" + direction +
         "'><node id='a'/><node id='b'/><node id='c'/>\n" + edges + "</graph></graphml>";
}

TEST(ReadDegrees, TakesEveryUsualLayout) {
  const std::string plain = "0=3 1=2 2=1 3=0";
  const std::string named = "a=3 b=2 c=1";
  expect_networks({
      {"# a comment\n3# first\n\n 2.0 ## second\r\n1e0\t\n0", plain},
      {"My network\ndegree\n3\n2\n1\n0\n", plain},
      {"3 2 1 0\n", plain},
      {"[3, 2, 1, 0]", plain},
      {"3,\n2,\n1,\n0,\n", plain},
      {"node,degree\na,3\nb,2\nc,1\n", named},
      {"Id;Label;Degree;Class\n1;a;3;9\n2;b;2;9\n3;c;1;9\n", named},
      {"\"\",\"x\"\n\"a\",3\n\"b\",2\n\"c\",1\n", named},
      {",0\na,3\nb,2\nc,1\n", named},
      {"# node degree\n7 3\n8 2\n9 1\n", "7=3 8=2 9=1"},
      {"a 3\nb 2\nc 1\n", named, "format degrees"},
      {"1\n1\n", "0=1 1=1"},
      {"70000\n70000\n2\n2\n", "0=70000 1=70000 2=2 3=2"},
  });
}

TEST(ReadDegrees, RefusesWhatNoGraphHas) {
  expect_refusals({
      {"", "f: the file is empty"},
      {"# only a comment\n", "f: the file is empty"},
      {"node,degree\n", "empty"},
      {"2\n2\n1\n", "f: the degree sum, 5, is odd"},
      {"6\n1\n1\n", "f: degree 6 is above half"},
      {"2\n\n-2\n2\n", "f, line 3: the degree -2 is negative"},
      {"2\n2.5\n2\n", "f, line 2: the degree 2.5 is fractional"},
      {"2\n2\ntwo\n2\n", "f, line 3: the degree 'two'"},
      {"NA\n2\n2\n", "f, line 1: a degree is missing"},
      {"2\n2\n2 2\n2\n", "f, line 3: the row has 2 fields"},
      {"1e12\n1e12\n", "above the limit"},
      {"degree,count\n1,4\n2,3\n", "degree distribution"},
      {"node,degree\na,1\nb,1\nTotal,2\n", "a total"},
      {"node,degree\na,1\n,1\n", "line 3: a label is missing"},
      {"node,degree\na,1\na,1\n", "line 3: the node 'a' is listed twice"},
      {"1\n1\n", "--from-time does not apply", "from_time 3"},
  });
}

TEST(ReadEdges, FindsTheHeaderAndTheWeights) {
  const std::string path = "a-b:3 b-c:2";
  expect_networks({
      {"a b 3\nb c 2e0\n", path},
      {"a b\na b\nb c\nb a\nc b\nc d\n", "a-b:3 b-c:2 c-d:1"},
      {"WEIGHT;Target;SOURCE\n3;b;a\n2,0;c;b\n", path},
      {"Friends, 2020\n\nsource,target,weight,book\n,,,\na,b,3,7\nb,c,2,7\n", path},
      {"My small network\nsource target weight\na b 3\nb c 2\n", path},
      {"sep=;\nperson;friend;count\na;b;3\nb;c;2\n", path},
      {",,,\n,from,to,n\n,a,b,3\n,b,c,2\n", path},
      {",0,1,2\n0,a,b,3\n1,b,c,2\n", path},
      {"0,1,2\na,b,3\nb,c,2\n", path},
      {"user1_id|user2_id|value\na|b|3\nb|c|2\n", path},
      {"from,to,weight\na,b,3\nfrom,to,weight\nb,c,2\n", path},
      {"from,to,note,weight\na,b,\"two\nlines\",3\nb,c,,2\n", path},
      {"from,to,calls,minutes\na,b,3,10\nb,c,2,20\n", path, "weight calls"},
      {"from,to,weight\na,b,-1\nb,c,0.5\n", "a-b:1 b-c:1", "weight none"},
      {"x a 3 b y\nx b 2 c y\n", path, "columns skip,source,weight,target"},
      {"a\t\tb\t\t3\nb\t\tc\t\t2\n", path},
      {"a b 3,0\nb c 2,0\n", path},
      {"a b 3 # a remark\n# c d 4\nb c 2\n", path},
      {"a b 3\nb c 2\nc d 0\n", path + " d"},
      {"actor1,actor2\nAnn,Bob\nBob,Cy\n", "Ann-Bob:1 Bob-Cy:1"},
      {"1,2\n#4,5\n%%a,b\n2,3\n", "1-2:1 2-3:1"},
      {"The karate club network\n1 2\n2 3\n", "1-2:1 2-3:1"},
      {"node1 node2\nnode3 node4\n", "node1-node2:1 node3-node4:1"},
      {"u v\nw x\n", "u-v:1 w-x:1"},
  });
}

TEST(ReadEdges, TakesTheSmallestGraphs) {
  expect_networks({
      {"1 2\n", "1-2:1"},
      {"a b", "a-b:1"},
      {"0 1 5\n", "0-1:5"},
      {"0 1\n1 2\n", "0-1:1 1-2:1"},
      {"1,0\n1,2\n2,0\n", "1-0:1 1-2:1 0-2:1"},
      {"1,2\n2,3\n3,1\n", "1-2:1 1-3:1 2-3:1"},
      {"0 1\n0 2\n0 3\n", "0-1:1 0-2:1 0-3:1"},
      {"hub 1\nhub 2\n", "hub-1:1 hub-2:1"},
      {"0 1 3\n1 2 2\n0 2 1\n", "0-1:3 0-2:1 1-2:2"},
  });
}

TEST(ReadEdges, DoubtsNoOrdinaryList) {
  const std::string ring = "ann,bob\nbob,cyd\ncyd,ann\ncyd,dee\ndee,ann\n";
  const auto sorted = [](int row) {
    const int source = row / 2;
    const int target = source + 1 + row % 2;
    return fmt::format("{} {} {}", source, target, 1 + (target + 2) % 7);
  };
  for (const auto& [text, nodes] : std::vector<std::pair<std::string, std::size_t>>{
           {ring + "eve,fay\n", 6},
           {ring + "\ndee,eve\n", 5},
           {"1 2\n2 3\n3 1\n3 4\n# added later\n4 5\n", 5},
           {"from,to,kind\na,b,kin\nb,c,work\nc,d,kin\nd,a,kin\n", 4},
           {"from,to,made,seen\na,b,2020-01-01,2020-01-02\nb,c,2020-01-02,2020-01-01\n", 3},
           {"Ann,Bob\nBob,Cy\nCy,Ann\nZoë,Émile\n", 5},
           {"Source,Target,Id,Label\n1,2,e1,e1\n2,3,e2,e2\n", 3},
           {"from,to,color,highlight\na,b,red,blue\nb,c,blue,red\n", 3},
           {"src_id,dst_id,weight,km,cost\n1,2,1,10,5\n1,3,1,20,6\n2,3,2,30,7\n", 3},
           {rows_of(12, sorted), 8}}) {
    EXPECT_EQ(parse_case({text, ""}).labels.size(), nodes) << text;
  }
}

TEST(ReadEdges, KeepsLabelsAsText) {
  expect_networks({
      {"from,to\n007,7\n7,7.0\n7.0,=A1\n", "007-7:1 7-7.0:1 7.0-=A1:1", "format edges"},
      {"\"Lee, Ann\",\"say \"\"hi\"\"\"\nZoë,\"Lee, Ann\"\n",
       "Lee, Ann-say \"hi\":1 Lee, Ann-Zoë:1"},
      {"Lee, Ann\tRay, Bob\nRay, Bob\tC#\n", "Lee, Ann-Ray, Bob:1 Ray, Bob-C#:1"},
      {"from,to\n\"Al\" Y,a\\b\nNA,a\\b\n", "\"Al\" Y-a\\b:1 a\\b-NA:1"},
      {"# tags\n#cats #dogs\nann #cats\n", "#cats-#dogs:1 #cats-ann:1"},
      {"99999999999999999999 12345678\n12345678 a-label-of-many-bytes\n",
       "99999999999999999999-12345678:1 12345678-a-label-of-many-bytes:1"},
      {"from,to,n\n\" a\",\ta,\" 2\"\n", " a-a:2"},
      {"from,to\nAnn\xC2\xA0,Bob\nAnn,Cy\n", "Ann-Bob:1 Ann-Cy:1"},
  });
}

TEST(ReadEdges, SettlesDirections) {
  const std::string typed = "Source,Target,Type,Weight\na,b,Directed,3\nb,c,Directed,1\n";
  expect_networks({
      {"a b 3\nb a 3\nb c 1\nc b 1\n", "a-b:3 b-c:1"},
      {"a b 3\nb a 3\nb c 1\nc b 1\n", "a-b:6 b-c:2", "symmetrize sum"},
      {typed, "a-b:3 b-c:1", "shape undirected"},
      {typed + "b,a,Directed,2\n", "a-b:5 b-c:1", "symmetrize sum"},
      {typed + "b,a,Directed,2\n", "a-b:3 b-c:1", "symmetrize max"},
      {"time,from,to\n1,a,b\n2,b,a\n", "a-b:2"},
      {"time,from,to\n1,a,b\n1,b,a\n", "a-b:1"},
  });
  expect_refusals({
      {typed + "b,a,Directed,2\n", "--symmetrize",
       "columns source,target,skip,weight shape undirected"},
      {"a b 3\nb a 2\n", "as between 'a' and 'b'"},
  });
}

TEST(ReadEdges, CutsATimeWindow) {
  const std::string dated =
      "from,to,date\na,b,2020-01-31 23:59\nb,c,2020-02-01T00:30:00+01:00\nc,d,2020-02-01\n";
  expect_networks({
      {"10 1 2\n20 2 3\n30 3 4\n40 4 5\n", "2-3:1 3-4:1",
       "columns time,source,target from_time 20 to_time 30"},
      {dated, "a-b:1 b-c:1", "to_time 2020-01-31"},
      {dated, "c-d:1", "from_time 2020-02-01"},
      {"% sym positive\n1 2 3 10\n2 3 1 20\n", "1-2:3", "to_time 15"},
      {"a b {'time': 1}\nb c {'time': 2}\n", "b-c:1", "from_time 2"},
  });
  expect_refusals({
      {dated, "must be too", "from_time 2020"},
      {"t,i,j\n5,a,b\n9,b,c\n", "the times run from 5 to 9", "from_time 10"},
      {"a b\nb c\n", "needs a column of times", "from_time 1"},
      {"from,to,date\na,b,01/02/2020\n", "line 2: the time '01/02/2020'", "to_time 2020-01-31"},
  });
}

TEST(ReadEdges, RefusesBadRowsByLine) {
  expect_refusals({
      {"a b 1\nb c -2\n", "f, line 2: the weight -2 is negative"},
      {"a b 1\r\n\r\nb c 2.5\r\n", "f, line 3: the weight 2.5 is fractional"},
      {"a b 1\rb c inf\rc d 1\r", "f, line 2: the weight 'inf'"},
      {"from,to,weight\na,b,many\nc,d,1\nd,e,1\n", "line 2: the weight 'many'"},
      {"from,to,weight\na,b,1\nb,c,\n", "line 3: a weight is missing"},
      {"from,to,weight\na,b,\"1,000\"\n", "thousands separator"},
      {"from;to;weight\na;b;1.000\n", "thousands separator"},
      {"a b 2000000000\n", "above the limit"},
      {"a b 900000000\na b 900000000\n", "above the limit"},
      {"a b\nb c 2\nc d 1\n", "line 1: the row has 2 fields"},
      {"1 2\n2 3\n3 4\n4\n", "line 4: the row has 1 field"},
      {"from,to\na,b\nLee, Ann,b\n", "line 3: the row has 3 fields"},
      {"1,2\n2,3\nNA,3\n3,4\n", "line 3: the source is missing"},
      {"a,b\n\"c,d\ne,f\n\"g\",h\n", "line 2: a quote is never closed"},
      {"a b\ncaf\xE9 b\n", "line 2: 'caf?' is not UTF-8"},
      {std::string("\xFF\xFE"
                   "a\0 \0b\0",
                   8),
       "UTF-16"},
      {"1 1\n2 2\n", "self-loop"},
      {"a,b,c\nd\n", "line 1"},
      {"from,to,count\na,b,1\n", "--weight 'calls' matches none", "weight calls"},
      {"a b 0.1\nb c 0.2\n", "rounds to 0", "weight_unit 1"},
  });
}

TEST(ReadEdges, RefusesWhatIsAmbiguous) {
  const auto contact = [](int step) {
    return fmt::format("{} {} {}", step / 3, step * 7 % 10, (step * 7 + 1 + step % 9) % 10);
  };
  const auto ring = [](int node) { return fmt::format("{} {}", node + 1, (node * 3 + 2) % 7 + 1); };
  expect_refusals({
      {"20 1 2\n40 2 3\n60 1 3\n80 1 2\n", "--columns time,source,target"},
      {rows_of(60, contact), "--columns time,source,target"},
      {rows_of(30,
               [](int row) { return fmt::format("n{} n{} {}", row % 5, 5 + row % 2, 9 * row); }),
       "--columns source,target,time"},
      {"20 1 2 A B\n40 2 3 B B\n", "--columns"},
      {"a likes b\nb likes c\n", "--columns"},
      {"from,to,calls,minutes\na,b,3,10\n", "--weight NAME"},
      {"from,to,duration\na,b,30\n", "--weight NAME"},
      {"from,to,tie\na,b,TRUE\na,c,\n", "--weight NAME"},
      {"from,to,tie\na,b,TRUE\na,c,FALSE\nb,c,unknown\n", "--weight NAME"},
      {"a b {'cost': 3}\n", "--weight NAME"},
      {"0 1 1\n1 0 2\n1 2 0\n", "--format matrix"},
      {"0 1\n1 0\n", "--format matrix"},
      {"2 2 2\n", "--format degrees"},
      {"a 3\nb 2\nc 1\n", "--format degrees"},
      {"0 4\n1 3\n2 3\n3 2\n4 2\n5 2\n6 1\n7 1\n", "--format degrees"},
      {"4 4 3\n2 1 3\n3 1 2\n4 3 1\n", "--header"},
      {"7 7\n" + rows_of(7, ring), "--header"},
      {"boss,employee\n" + rows_of(8, [](int row) { return fmt::format("p{},p{}", row, row + 1); }),
       "--header"},
      {"from,to\na,b\n#c,d\n", "line 3: '#c' could start a comment or a row"},
      {"from,to\na,b\n%s,b\n", "line 3: '%s' could start a comment or a row"},
      {"#tag,b\na,b\nb,c\n", "line 1: '#tag' could start a comment or a row"},
      {"1,2.0\n2,3.0\n3,1.0\n4,1.0\n", "7.0"},
  });
}

TEST(ReadEdges, TellsShortContactListsFromWeightedOnes) {
  const std::string time_first = "--columns time,source,target";
  expect_refusals({
      {"1 1 2\n2 2 3\n3 1 3\n4 3 4\n5 1 2\n", time_first},
      {"0 1 2\n1 2 3\n2 1 3\n3 1 2\n", time_first},
      {"1 1 2\n1 2 3\n2 1 3\n2 1 2\n", time_first, "weight none"},
      {"20 a b\n40 b c\n", "--columns", "weight none"},
      {"a likes b\nb likes c\n", "--columns", "weight none"},
      {"a b 0\nb c 27\nc d 33\nd a 45\na c 79\n", "--columns source,target,time"},
      {"a b 1\nb c 1\na b 2\na c 2\na b 3\n", "--columns source,target,time"},
      {"from,to,times\na,b,3\n", "--weight NAME"},
      {"contact_time,day,id1,id2\n0,1,7,8\n", "--columns", "weight none to_time 5"},
  });
  expect_networks({
      {"0 1 2\n0 2 2\n1 2 4\n1 3 5\n", "0-1:2 0-2:2 1-2:4 1-3:5"},
      {"# t i j\n1 1 2\n2 2 3\n3 1 3\n", "1-2:1 1-3:1 2-3:1"},
      {"a b kin\nb c work\n", "a-b:1 b-c:1", "weight none"},
      {"1 2 1082040961\n2 1 1082155839\n", "1-2:2", "weight none"},
      {"from,to,sent_time\na,b,1\nb,c,9\n", "a-b:1", "weight none to_time 5"},
  });
}

TEST(ReadEdges, TakesNothingElseForANode) {
  const auto spoke = [](int node) { return fmt::format("0,{}", node + 1); };
  const auto by_degree = [](int row) { return fmt::format("{} {}", row * 7 % 10, 3 - row / 4); };
  const auto indexed = [](int row) { return fmt::format("{0},{0},{1}", row, 3 - row / 4); };
  expect_refusals({
      {"0,1\n" + rows_of(8, spoke), "--header"},
      {"4 4\n0 1\n1 2\n2 0\n2 3\n", "--header"},
      {"Von;Nach\na;b\nb;c\nc;a\n", "--header"},
      {rows_of(10, by_degree), "--format degrees"},
      {",0,1\n" + rows_of(10, indexed), "--format degrees"},
      {"0 1\n0 1\n1 2\n2 0\n", "--header"},
      {"0 1\n1 2\n2 3\n3 1\n3 4\n4 1\n", "--header"},
      {"0 1\na b\nb c\n", "--header"},
      {"1 2\n2 3\n3 1\n4 2\n", "--format degrees"},
      {"0 25\n1 17\n2 40\n3 12\n", "--format degrees"},
      {"1 2\n1 3\n1 4\n2 3\n2 4\n4 5\n", "line 6: the last row"},
      {"a b\nb c\nc a\n\nEnd a\n", "line 5: the last row"},
      {"a,b\nb,c\nc,a\nc,d\nd,a\nMade with,Gephi\n", "line 6: the last row"},
      {"a b\nb c\nc a\n(3 rows)\n", "line 4: the last row"},
      {"(0, 1)\n(1, 2)\n", "brackets"},
      {"0: [1, 2]\n1: [2]\n", "brackets", "format adjacency"},
      {"a -> b c\nb -> c\n", "arrows", "format adjacency"},
      {"\"from\",\"to\"\n\"a\",\"b\"\n\"b\",NA\n", "line 3: the target is missing"},
      {"from,to\na,b\nb,#N/A\n", "line 3: the target is missing"},
      {",a,b,All\na,0,2,2\nb,2,0,2\nAll,2,2,4\n", "totals"},
  });
  expect_networks({
      {"\"from\",\"to\"\n\"ZA\",\"NA\"\n", "ZA-NA:1"},
      {"(0, 0)\t(0, 1)\n", "(0, 0)-(0, 1):1"},
      {",a,b,all\na,0,2,1\nb,2,0,0\nall,1,0,0\n", "a-b:2 a-all:1"},
      {"3 9\n4 9\n5 3\n6 3\n7 3\n8 4\n1 4\n2 9\n",
       "3-9:1 3-5:1 3-6:1 3-7:1 9-4:1 9-2:1 4-8:1 4-1:1", "format edges"},
  });
}

TEST(ReadMatrix, FindsTheLabels) {
  const std::string named = "a-b:1 a-c:2 b-c:3";
  const std::string numbered = "0-1:1 0-2:2 1-2:3";
  expect_networks({
      {"0 1 2\n1 0 3\n2 3 0\n", numbered, "format matrix"},
      {",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n", named},
      {"Ties\nid\ta\tb\tc\na\t0\t1\t2\nb\t1\t0\t3\nc\t2\t3\t0\n", named},
      {"a b c\na 0 1 2\nb 1 0 3\nc 2 3 0\n", named},
      {"a,b,c\n0,1,2\n1,0,3\n2,3,0\n", named},
      {"a,0,1,2\nb,1,0,3\nc,2,3,0\n", named},
      {",c,a,b\na,2,0,1\nb,3,1,0\nc,0,2,3\n", named},
      {",a,b,c\na,,1,2\nb,,,3\nc,,,\n", named},
      {"a,b,c\na,,,\nb,1,,\nc,2,3,\n", named},
      {",a,b,c\na,NA,NA,NA\nb,1,NA,NA\nc,2,3,NA\n", named},
      {",V1,V2,V3\na,0,1,2\nb,1,0,3\nc,2,3,0\n", named},
      {",a,b,c\n0,0,1,2\n1,1,0,3\n2,2,3,0\n", named},
      {",0,1,2\n0,0,1,2\n1,1,0,3\n2,2,3,0\n", numbered},
      {",X7,a.b\n7,0,2\na b,2,0\n", "7-a b:2"},
      {"id,7,8,9\n7,0,1,2\n8,1,0,3\n9,2,3,0\n", "7-8:1 7-9:2 8-9:3"},
      {"0,1,2,3\n0,1,2,0\n1,0,3,0\n2,3,0,0\n0,0,0,0\n", numbered + " 3"},
      {",1,2,0\n1,,3,0\n2,3,,0\n0,0,0,\n", numbered + " 3"},
      {",source,target\nsource,0,2\ntarget,2,0\n", "source-target:2"},
      {",a,b\na,0,0.5\nb,0.5,0\n", "a-b:1", "weight none"},
  });
  expect_refusals({
      {",a,b,c\na,0,1,2\nb,1,0\nc,2,3,0\n", "line 3: the row has 2 of the 3 cells"},
      {",a,b,c\na,0,1,2\nb,1,0,0.5\nc,2,3,0\n", "line 3: the weight 0.5"},
      {",a,b,c\na,0,NA,2\nb,NA,0,3\nc,2,3,0\n", "line 3: a weight is missing"},
      {",a,b,c\na,0,1,2\nb,1,0,3\nz,2,3,0\n", "the row 'z'"},
      {",a,a\na,0,1\na,1,0\n", "two nodes have the label 'a'"},
  });
}

TEST(ReadDeclaredFormats, TakesTheirVariants) {
  const std::string general = "%%MatrixMarket matrix coordinate real general\n";
  expect_networks({
      {general + "2 2 2\n1 2 3\n2 1 3\n", "1-2:3"},
      {"%%matrixmarket MATRIX array integer general\n2 2\n0\n1\n4\n0\n", "1-2:4", "symmetrize max"},
      {"*vertices 3\n*arcslist\n1 2 3\n", "1-2:1 1-3:1", "symmetrize sum"},
      {"*Vertices 2\n*Matrix\n0 2\n2 0\n", "1-2:2"},
      {"*Vertices 3\n1 x\n2 x\n3 y\n*Edges\n1 2\n", "x (1)-x (2):1 y"},
      {"*Vertices 2\n*Arcs\n1 2 2\n2 1 3\n*Edges\n1 2 4\n", "1-2:7", "symmetrize max"},
      {"graph[edge[source 1 target 2 key 0]edge[source 1 target 2 key 1]node[id 1]node[id 2]]",
       "1-2:2"},
      {graphml_of("<key id='k' for='edge' attr.name='calls'/>", "undirected",
                  "<edge source='a' target='b'><data key='k'>4</data></edge>"),
       "a-b:4 c", "weight calls"},
      {"<gexf><graph><nodes><node id='a'/><node id='b'/></nodes><edges>"
       "<edge source='a' target='b' timestamp='1'/><edge source='b' target='a' timestamp='5' "
       "weight='2'/>"
       "</edges></graph></gexf>",
       "a-b:2", "from_time 2"},
      {"1 2 3\n3 4\n", "1-2:1 1-3:1 2-3:1 3-4:1", "format simplices"},
  });
}

TEST(ReadDeclaredFormats, RefusesDamageAndExcess) {
  const std::string pattern = "%%MatrixMarket matrix coordinate pattern symmetric\n";
  const std::string edge = "<edge source='a' target='b'/>";
  expect_refusals({
      {pattern + "3 3 1\n1 0\n", "line 3: the node index '0'"},
      {pattern + "3 3 2\n2 1\n", "cut short"},
      {pattern + "3 3 1\n2 1\n3 1\n", "line 4: there are more entries"},
      {pattern + "3 3 1\n2 1 5\n", "line 3: the entry has 3 fields"},
      {pattern + "1000000000000 1000000000000 1\n", "limit"},
      {"%%MatrixMarket matrix coordinate complex general\n", "must declare"},
      {"*Vertices 1000000000000\n", "limit"},
      {"*Vertices 2\n*Edges\n1 3\n", "line 3: the node index '3'"},
      {"*Vertices 2\n*Matrix\n0 1\n", "cut short"},
      {"*Vertices 2\n*Edges\n1 2\n*Vertices 2\n", "second network"},
      {"graph [ node [ id 1 ]", "cut short"},
      {"graph [ node [ id 1 ]\nedge [ source 1\ntarget 2 ] ]",
       "line 2: the node '2' is not declared"},
      {"graph [ node [ id 1 ] node [ id 1 ] ]", "declared twice"},
      {"graph [ " + rows_of(200, [](int) { return std::string("a ["); }), "nested deeper"},
      {graphml_of("", "undirected", "<edge source='a' target='z'/>"), "line 2: the node 'z'"},
      {graphml_of("<key id='k' for='edge' attr.name='calls'/>", "undirected",
                  "<edge source='a' target='b'><data key='k'>4</data></edge>"),
       "--weight NAME"},
      {graphml_of("", "undirected", edge).substr(0, 100), "cut short"},
      {"<?xml version='1.0'?><svg/>", "neither GraphML nor GEXF"},
      {"{\"nodes\": [], \"links\": []}", "JSON"},
      {"/* by hand */\ndigraph G {\na -> b\n}\n", "Graphviz"},
      {"<!DOCTYPE html>\n<html>\n", "web page"},
      {"version git-lfs/spec/v1\noid sha256:00\nsize 1\n", "Git LFS"},
  });
}

TEST(ReadDeclaredFormats, DoWhatTheFileSays) {
  const std::string gml =
      "graph [ node [ id 1 label \"&Eacute;t&eacute; &amp; &yuml;\" ] node [ id 2 label \"C:\\\" "
      "] ";
  const auto gexf = [](const char* graph, const char* edges) {
    return fmt::format(
        "<gexf><graph {}><nodes><node id='a'/><node "
        "id='b'/></nodes><edges>{}</edges></graph></gexf>",
        graph, edges);
  };
  expect_networks({
      {gml + "edge [ source 1 target 2 ] edge [ source 2 target 1 ] ]", "Été & ÿ-C:\\:2"},
      {gml + "edge [ source 1 target 2 weight 0 ] ]", "Été & ÿ C:\\", "weight none"},
      {"*Vertices 3\n*Edges\n1 2\n2 1\n", "1-2:2 3"},
      {"*Vertices 3\n*Edges\n1 2 0.5\n2 3 0\n", "1-2:1 3", "weight none"},
      {"a b {'weight': 0.5}\nb c {'weight': 0}\n", "a-b:1 c", "weight none"},
      {"Source,Target,Type\na,b,Undirected\nb,a,Undirected\n", "a-b:2"},
      {"Source,Target,Type\na,b,Mutual\n", "a-b:2", "symmetrize sum"},
      {gexf("defaultedgetype='mutual'", "<edge source='a' target='b'/>"), "a-b:2",
       "symmetrize sum"},
      {"% sym positive\n% 2\n1 2\n2 3 4\n", "1-2:1 2-3:4"},
      {"ann: bo, cy\nbo: cy\ndee:\n", "ann-bo:1 ann-cy:1 bo-cy:1 dee", "format adjacency"},
      {"1 2 3\n2 1\n3 1\n4\n", "1-2:1 1-3:1 4", "format adjacency"},
      {"a b\tpp\tc, d\n", "a b-c, d:1", "format sif"},
      {"\"x\"\n\"1\" 2\n\"2\" 3\n\"3\" 1\n", "1=2 2=3 3=1"},
      {"a: 1,b\nb,c\nc,d: 2\n", "a: 1-b:1 b-c:1 c-d: 2:1"},
      {"1#a 2#b\n2#b 1#c\n", "1#a-2#b:1 2#b-1#c:1"},
  });
  expect_refusals({
      {gexf("", "<edge source='a' target='b'><spells><spell start='1'/></spells></edge>"),
       "interval", "to_time 2"},
      {"%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n2 1\n1 2\n", "one triangle"},
      {"% sym unweighted\n% 1 2 2\n1 2\n2 1\n", "declares 1 lines"},
      {"ego,alter,tie\n1,2,1\n1,3,0\n", "no edge", "weight none"},
      {"from,to\nAnn,12 #A\n", "line 2: '12 #A' could be a label"},
      {"a,b\nb,c\nSource:,survey\n", "line 3: the last row"},
      {"1 0\n0 1\n1 1\n1 0\n", "bipartite"},
      {"1 2 3 4\n2 3\n3 4\n", "--format adjacency", "weight none"},
      {"a pp b c\nb pp c\n", "--format sif", "columns source,skip,target"},
      {"name,first,second\nann,bob,cyd\nbob,cyd\n", "--header", "format adjacency"},
      {"# 1\n2\n3\n# 2\n3\n", "LGL"},
      {"a Ann\nb Bob\n#\na b\n", "TGF"},
      {"from,to\nAnn,12 # A\n", "could be a label"},
      {"1\n2\n3\n#\n1 2\n", "TGF"},
      {"1 A\n2 B\n\n#\n1 2\n", "TGF"},
      {"# a\nx 1\ny 2\n# b\nx 3\n", "LGL"},
      {"4 4\n2 3\n1 3\n1 2 4\n3\n", "METIS"},
      {"4 4\n2 4\n1 3\n2 4\n1 3\n", "METIS"},
      {"3 2 011\n7 2 5\n7 1 5 3 4\n7 2 4\n", "METIS"},
      {gexf("", "<edge source='a' target='b' type='dir'/>"), "the direction 'dir'"},
      {"graph [ node [ id 1 graph [ node [ id 2 ] ] ] ]", "nested"},
      {"graph [ node [ id 1 isGroup 1 ] node [ id 2 gid 1 ] ]", "nested"},
      {gml + "edge [ source 1 target 2 weight [ a 3 ] ] ]", "not a finite number"},
  });
}

TEST(ReadNetwork, SaysHowItRead) {
  const std::vector<ReadingCase> cases = {
      {"a b 20\nb c 60\n", "all weights share the divisor 20"},
      {"a b 20\nb c 60\n", "with no rounding; 3 nodes, 4 edges", "weight_unit 20"},
      {"a b 0.4\na b 0.4\nb c 0.2\nc d 2\n",
       "rounding on 2 pairs (1 rounded to 0; a total of 3 became 3); 4 nodes", "weight_unit 1"},
      {"a b 1\nb b 4\n", "4 self-loops dropped"},
      {"a b\nb a\n", "both directions counts once"},
      {"from,to\nAnn,Bob\nann,Cy\n", "'Ann' and 'ann' are different nodes"},
      {"a b\n# c d\nb c\n", "1 later comment skipped"},
      {"Title\n1,2\n2,3\n", "1 title row skipped"},
  };
  for (const ReadingCase& each : cases) {
    EXPECT_THAT(parse_case(each).provenance.reading, testing::HasSubstr(each.expected));
  }
}

}  // namespace
}  // namespace mgmoments::test
