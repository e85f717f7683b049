"""From a DataFrame to a backbone."""

import datetime

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import mgmoments as mg

# Two guilds, each on its own eight sites.
GUILDS = pd.DataFrame(np.kron(np.eye(2, dtype=int), np.ones((2, 8), int)), list("abcd"))
VISITS = GUILDS.stack().loc[lambda cells: cells > 0].index.to_frame(False, ["bird", "site"])


@pytest.fixture
def calls(rows):
    frame = pd.DataFrame(rows * 2, columns=["caller", "called", "calls"])
    return frame.assign(
        time=pd.to_datetime(["2020-01-01"] * 10 + ["2020-01-02"] * 9 + ["2020-01-04"])
    )


def test_columns_are_chosen_by_name(calls, office):
    frame = calls[:10][["calls", "time", "called", "caller"]]
    expected = mg.edges(office).to_pandas()
    for reading in [
        {"source": "caller", "target": "called", "weight": "calls"},
        {"columns": ["caller", "called", "calls"]},
        {"columns": "source=caller,target=called,weight=calls"},
    ]:
        assert mg.edges(frame, **reading).to_pandas().equals(expected)
    with pytest.raises(ValueError, match="'callee'"):
        mg.read(frame, source="caller", target="callee")


def test_a_table_keeps_the_labels_of_both_sides():
    table = pd.crosstab(VISITS["bird"], VISITS["site"])
    for given in table, VISITS:
        omega = mg.estimate(given).to_pandas()
        assert (list(omega.index), list(omega)) == (list("abcd"), list(range(16)))
        assert np.allclose(omega, 0.5)
    product = mg.estimate(table).operator() @ pd.Series(1, range(15, -1, -1))
    assert product.to_dict() == pytest.approx(dict.fromkeys("abcd", 8))
    with pytest.raises(ValueError, match="'All' holds totals"):
        mg.read(pd.crosstab(VISITS["bird"], VISITS["site"], margins=True))


def test_windows_are_the_programs(calls, program):
    calls.to_csv("calls.csv", index=False)
    reading = {"columns": "caller,called,calls", "shape": "undirected"}
    flags = [part for key, value in reading.items() for part in (f"--{key}", value)]
    expected = program("edges", "calls.csv", *flags, "--window", "1d")["results"]
    zoned = calls.assign(time=calls["time"].dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"))
    for given in calls, zoned, calls.astype({"time": str}), "calls.csv":
        table = mg.edges(given, window=datetime.timedelta(1), **reading).to_pandas()
        assert table[["window", "source", "target", "p"]].to_numpy().tolist() == [
            [part["window"], edge["source"], edge["target"], edge["p"]]
            for part in expected
            for edge in part["edges"]
        ]
    with pytest.raises(ValueError, match="window applies only"):
        mg.estimate(calls, window="1d", **reading)


def test_the_backbones_of_windows_make_one_table(calls):
    options = {"columns": "caller,called,calls", "shape": "undirected", "window": "1d", "fdr": 0.2}
    kept = mg.edges(calls, **options).to_pandas().query("q <= 0.2")
    backbones = mg.edges(calls, significant=True, **options)
    assert sum(map(len, backbones.values())) == len(kept) > 0
    assert backbones.to_pandas().to_numpy().tolist() == kept.to_numpy().tolist()


def test_several_models_are_the_programs(office, program):
    expected = program("test", office, "--model", "stubs,simple", "-n", 9)["results"]
    tested = mg.test(office, model=["stubs", "simple"], draws=9)
    assert [repr(each.summary["statistics"]["assortativity"]) for each in tested.values()] == [
        repr(each["statistics"]["assortativity"]) for each in expected
    ]
    assert list(tested.to_pandas())[:3] == ["model", "statistic", "observed"]


def test_overlaps_are_the_programs(program):
    GUILDS.to_csv("guilds.csv")
    program("overlaps", "guilds.csv", "--side", "columns", "-n", 50, "-o", "pairs.csv")
    found = mg.overlaps(GUILDS, "columns", draws=50).to_pandas()
    assert found[["q_upper", "q_lower"]].min(axis=1).is_monotonic_increasing
    found, expected = (
        table.set_index(["source", "target"]).sort_index().astype(float)
        for table in (found, pd.read_csv("pairs.csv"))
    )
    pd.testing.assert_frame_equal(found, expected)


def test_a_projections_backbone_has_the_callers_type():
    def backbone(given):
        return mg.overlaps(given, significant=True, draws=300)

    signs = np.kron([[1, -1], [-1, 1]], np.ones((2, 2), int)) - np.eye(4, dtype=int)
    assert backbone(GUILDS).equals(pd.DataFrame(signs, list("abcd"), list("abcd")))
    assert backbone(VISITS)["sign"].value_counts().to_dict() == {1: 2, -1: 4}
    graph = nx.Graph()
    graph.add_nodes_from(range(16), bipartite=1)
    graph.add_nodes_from("abcd", bipartite=0, kind="bird")
    graph.add_edges_from(VISITS.to_numpy().tolist())
    found = backbone(graph)
    assert dict(found.nodes(data="kind")) == dict.fromkeys("abcd", "bird")
    assert nx.to_numpy_array(found, weight="sign").tolist() == signs.tolist()
    nx.write_graphml(graph, "graph.graphml")
    found = backbone(pytest.importorskip("igraph").Graph.Read_GraphML("graph.graphml"))
    assert (found.vs["id"], found.get_adjacency(attribute="sign").data) == (
        list("abcd"),
        signs.tolist(),
    )
    found = backbone(pytest.importorskip("graph_tool").load_graph("graph.graphml"))
    assert [signs[u, v] == sign for u, v, sign in found.get_edges([found.ep["sign"]])] == [True] * 6


def test_a_backbone_of_edges_has_the_discoveries(rows):
    graph = nx.Graph()
    graph.add_weighted_edges_from(rows, "count")
    ranked = mg.edges(graph, fdr=0.2)
    kept = ranked.to_pandas().query("q <= 0.2")
    assert 0 < len(kept) < len(rows)
    backbone = mg.edges(graph, fdr=0.2, significant=True)
    assert list(backbone) == list(graph)
    assert len(backbone.edges) == len(kept)
    for row in kept.itertuples():
        edge = backbone.edges[row.source, row.target]
        assert (edge["count"], edge["q"]) == (row.weight, row.q)


def test_a_partition_names_an_attribute():
    graph = nx.karate_club_graph()
    nx.write_gml(graph, "karate.gml")
    expected = mg.communities(graph, partition=nx.get_node_attributes(graph, "club")).modularity
    for given in graph, mg.read(graph), "karate.gml":
        assert mg.communities(given, partition="club").modularity == pytest.approx(expected)
        with pytest.raises(ValueError, match="attribute.*'clan'|'clan'.*attribute"):
            mg.communities(given, partition="clan")


def test_groups_tell_the_sides_apart():
    found = mg.communities(GUILDS.to_numpy(), shape="bipartite")
    assert ("row", 0) in found.groups[found.membership[0]]
    for partition in found, found.to_pandas()[::-1], found.membership:
        scored = mg.communities(GUILDS.to_numpy(), shape="bipartite", partition=partition)
        assert scored.modularity == pytest.approx(0.5)
    graph = nx.path_graph(4)
    with pytest.raises(ValueError, match="by label"):
        mg.communities(graph, shape="bipartite", partition=[0, 0, 1, 1])
