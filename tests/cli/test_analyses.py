"""test, edges, communities and overlaps under the models beyond the paper's."""

import csv
import io
import itertools
import random
from collections import Counter

import igraph
import networkx
import numpy
import pytest
import scipy.stats

SITES = ["111110101", "111010000", "110101100", "011000011", "100100000", "000010000"]
AS_TABLE = ("--shape=bipartite", "--format=matrix")
FEW = ("-n", 3, "--null", "omega0")


def write_rows(path, header, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(), *rows])


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def observed(result):
    return {name: test["observed"] for name, test in result["statistics"].items()}


@pytest.fixture
def arcs(tmp_path):
    """A weighted directed graph with loops."""
    chooser = random.Random(1)
    pairs = [pair for pair in itertools.product(range(14), repeat=2) if chooser.random() < 0.4]
    rows = [(f"n{a}", f"n{b}", chooser.randint(1, 4)) for a, b in pairs]
    write_rows(tmp_path / "arcs.csv", "source target weight", rows)
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from(rows)
    return graph


@pytest.fixture
def sites(tmp_path):
    (tmp_path / "sites.txt").write_text("".join(" ".join(row) + "\n" for row in SITES))
    return ("sites.txt", "--shape", "bipartite")


def test_directed_statistics_equal_networkxs_and_igraphs(mgmoments, arcs):
    command = ("test", "arcs.csv", "--shape", "directed", *FEW)
    found = observed(mgmoments.json(*command, "--model", "simple"))
    simple = networkx.DiGraph(edge for edge in arcs.edges if edge[0] != edge[1])
    census = networkx.triadic_census(simple)
    expected = {name: census[name] for name in census.keys() - {"003", "012", "102"}}
    assert min(expected.values()) > 0
    expected["reciprocity"] = networkx.reciprocity(simple)
    expected["assortativity"] = networkx.degree_assortativity_coefficient(simple)
    del found["modularity"]
    assert found == pytest.approx(expected, rel=1e-10)

    found = observed(mgmoments.json(*command, "--loops", "keep"))
    weights = networkx.to_numpy_array(arcs)
    multi = igraph.Graph.Adjacency(weights.astype(int).tolist())
    assert found["assortativity"] == pytest.approx(multi.assortativity_degree(), rel=1e-10)
    assert found["loops"] == weights.trace()
    assert found["chi_squared"] == pytest.approx(scipy.stats.chi2_contingency(weights)[0])
    numpy.fill_diagonal(weights, 0)
    paired = numpy.minimum(weights, weights.T).sum()
    assert found["reciprocity"] == pytest.approx(paired / weights.sum())
    both = weights + weights.T
    paths = both @ both
    closed = (paths * both).sum() / (paths.sum() - paths.trace())
    assert found["weighted_clustering"] == pytest.approx(closed)


def test_bipartite_statistics_equal_vegans(mgmoments, sites):
    found = observed(mgmoments.json("test", *sites, *FEW))
    # vegan 2.7: nestedchecker(t(m))$C.score, nestednodf(m), mean(designdist(m, "J^2", "binary")).
    expected = {"c_score": 3.4, "nodf": 52.87581699346405, "s_squared": 4.06666666666667}
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("name", "statistic", "value", "tail", "known", "known_se"),
    [
        ("finches", "s_squared", 53.115, "p_upper", 4.67e-4, 0),
        ("hair-eye", "chi_squared", 138.29, "p_lower", 0.1533, 0.0006),
    ],
)
def test_published_p_values(mgmoments, shared, name, statistic, value, tail, known, known_se):
    table, draws = shared / f"data/tables/{name}.txt", 30_000 if known < 0.01 else 5000
    result = mgmoments.json("test", table, *AS_TABLE, "-n", draws, "--statistic", statistic)
    test = result["statistics"][statistic]
    assert test["observed"] == pytest.approx(value, abs=1e-3)
    error = (known * (1 - known) / draws) ** 0.5
    assert test[tail] == pytest.approx(known, abs=4 * numpy.hypot(error, known_se))
    assert test[f"{tail}_se"] == pytest.approx(error, rel=0.6)


@pytest.mark.parametrize("shape", ["directed", "undirected"])
def test_modularity_with_loops_equals_networkxs_and_igraphs(mgmoments, arcs, shape):
    summed = ("--symmetrize", "sum") if shape == "undirected" else ("--shape", shape)
    found = mgmoments.json("communities", "arcs.csv", *summed, "--loops=keep", "--null=omega0")
    assert (found["shape"], found["loops"]) == (shape, "keep")
    graph = networkx.MultiDiGraph() if shape == "directed" else networkx.MultiGraph()
    graph.add_edges_from(edge[:2] for edge in arcs.edges(data="weight") for _ in range(edge[2]))
    group = found["membership"]
    sets = [{node for node in graph if group[node] == at} for at in range(found["groups"])]
    assert found["modularity"] > 0.1
    assert found["modularity"] == pytest.approx(networkx.community.modularity(graph, sets))
    peer = igraph.Graph.from_networkx(graph).modularity([group[node] for node in graph])
    assert found["modularity"] == pytest.approx(peer)


def test_a_label_on_both_sides_keeps_two_groups(mgmoments, sites, tmp_path):
    found = mgmoments.json("communities", *sites, "--null=omega0", "-o", "groups.csv")
    table = numpy.array([list(map(int, row)) for row in SITES])
    rows, columns = (list(found["membership"][side].values()) for side in ("rows", "columns"))
    excess = table - numpy.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    barber = excess[numpy.equal.outer(rows, columns)].sum() / table.sum()
    assert found["modularity"] == pytest.approx(barber)
    scored = mgmoments.json("communities", *sites, "--null=omega0", "--partition", "groups.csv")
    assert scored["modularity"] == found["modularity"]

    (tmp_path / "plain.csv").write_text("0,a\n1,b\n")
    refused = mgmoments("communities", *sites, "--partition", "plain.csv", status=2)
    assert "'side'" in refused.stderr


def test_edges_of_a_stub_matched_table_are_fishers_tests(mgmoments, tmp_path):
    table = numpy.array([[20, 1, 2], [3, 9, 8]])
    numpy.savetxt(tmp_path / "table.txt", table, fmt="%d")
    command = ("edges", "table.txt", *AS_TABLE, "--model=stubs")
    result = mgmoments.json(*command)
    assert result["node_pairs"] == 6
    for edge in result["edges"]:
        row, column = table[int(edge["source"])].sum(), table[:, int(edge["target"])].sum()
        tail = scipy.stats.hypergeom.sf(edge["weight"] - 1, table.sum(), row, column)
        assert edge["p"] == pytest.approx(tail, rel=1e-8)

    kept = [edge for edge in result["edges"] if edge["q"] <= 0.05]
    assert 0 < len(kept) < 6
    assert mgmoments.json(*command, "--significant", "-o", "kept.graphml")["edges"] == kept
    backbone = networkx.read_graphml(tmp_path / "kept.graphml")
    assert len(backbone) == 5
    assert sorted(q for *_, q in backbone.edges(data="q")) == [edge["q"] for edge in kept]


def test_several_models_make_one_table_of_their_own_results(mgmoments, arcs, tmp_path):
    command = ("test", "arcs.csv", "--shape=directed", *FEW, "--statistic=reciprocity,max_weight")
    several = (*command, "--model", "multigraph,stubs,simple")
    results = mgmoments.json(*several, "-o", "values.csv")["results"]
    assert [result["law"] for result in results] == ["multigraph", "stubs", "simple"]
    assert results[1] == mgmoments.json(*command, "--model", "stubs")
    assert list(results[2]["statistics"]) == ["reciprocity"]
    values = rows_of((tmp_path / "values.csv").read_text())
    assert [row["model"] for row in values if not row["max_weight"]] == ["simple"] * 3
    assert "stub-matched" in mgmoments(*several).stdout
    assert "fixes" in mgmoments(*command, "--model", "simple", status=2).stderr


def test_overlaps_as_a_table_and_as_a_backbone(mgmoments, sites, tmp_path):
    rows = rows_of(mgmoments("overlaps", *sites, "--side", "columns", "-n", 20).stdout)
    columns = numpy.array([list(map(int, row)) for row in SITES]).T
    assert {(int(row["source"]), int(row["target"])): int(row["shared"]) for row in rows} == {
        (i, j): columns[i] @ columns[j] for i, j in itertools.combinations(range(9), 2)
    }
    assert min(float(row[p]) for row in rows for p in ("p_upper", "p_lower")) > 0

    cliques = [(f"p{i}", f"e{k}") for i in range(4) for k in range(20) if i % 2 == k % 2]
    write_rows(tmp_path / "two.csv", "source target", cliques)
    command = ("overlaps", "two.csv", "--shape=bipartite", "--significant", "-n", 300)
    assert mgmoments.json(*command)["fewer"] == 4
    assert "p0" in mgmoments(*command, "--tail=upper", "-o", "kept.graphml").stdout
    backbone = networkx.read_graphml(tmp_path / "kept.graphml")
    assert sorted(backbone.edges(data="shared")) == [("p0", "p2", 10), ("p1", "p3", 10)]


@pytest.mark.parametrize("command", ["test", "edges", "communities"])
def test_each_window_gives_what_its_rows_give_alone(mgmoments, tmp_path, command):
    chooser = random.Random(2)
    days = {"2024-03-01": "abcd", "2024-03-03": "cdefg"}
    calls = {
        day: [(*sorted(chooser.sample(people, 2)), f"{day}T{hour:02}:00") for hour in range(12)]
        for day, people in days.items()
    }
    write_rows(tmp_path / "all.csv", "source target time", itertools.chain(*calls.values()))
    options = FEW if command == "test" else ()
    results = mgmoments.json(command, "all.csv", "--window", "1d", "-o", "out.csv", *options)
    written = rows_of((tmp_path / "out.csv").read_text())
    assert list(Counter(row["window"] for row in written)) == list(days)
    for day, result in zip(days, results["results"], strict=True):
        write_rows(tmp_path / "one.csv", "source target time", calls[day])
        alone = mgmoments.json(command, "one.csv", *options)
        assert result == {"window": day} | alone
        if command == "edges":
            pairs = [(row["source"], row["target"]) for row in written if row["window"] == day]
            assert pairs == [(edge["source"], edge["target"]) for edge in alone["edges"]]
