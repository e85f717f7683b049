"""Every kind of input means the same network, and random graphs come back in that kind."""

import re
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import mgmoments as mg


def weights_of(source, **reading):
    return mg.read(source, **reading).graph.to_numpy().tolist()


def networkx_graph(rows, kind=nx.Graph, weight="weight"):
    graph = kind()
    graph.add_weighted_edges_from(rows, weight)
    return graph


def parallel(rows):
    """Every second copy of an edge runs the other way."""
    return [(u, v) if copy % 2 else (v, u) for u, v, w in rows for copy in range(w)]


def positions(rows):
    nodes = list(networkx_graph(rows))
    return [(nodes.index(u), nodes.index(v), w) for u, v, w in rows]


def matrix(rows):
    return nx.to_numpy_array(networkx_graph(rows))


def networkx_multigraph(rows):
    graph = nx.MultiGraph()
    graph.add_nodes_from(networkx_graph(rows))
    graph.add_edges_from(parallel(rows))
    return graph


def igraph_weighted(rows):
    return pytest.importorskip("igraph").Graph.TupleList(rows, weights=True)


def igraph_parallel(rows):
    return pytest.importorskip("igraph").Graph(parallel(positions(rows)))


def graph_tool_weighted(rows):
    graph = pytest.importorskip("graph_tool").Graph(directed=False)
    graph.ep["weight"] = graph.new_edge_property("double")
    graph.add_edge_list(positions(rows), eprops=[graph.ep["weight"]])
    return graph


def graph_tool_parallel(rows):
    graph = pytest.importorskip("graph_tool").Graph(directed=False)
    graph.add_edge_list(parallel(positions(rows)))
    return graph


def graph_tool_filtered(rows):
    graph_tool = pytest.importorskip("graph_tool")
    graph = graph_tool.Graph(directed=False)
    graph.ep["count"] = graph.new_edge_property("int")
    edges = [(0, 1, 5)] + [(u + 1, v + 1, w) for u, v, w in positions(rows)]
    graph.add_edge_list(edges, eprops=[graph.ep["count"]])
    return graph_tool.GraphView(graph, vfilt=lambda vertex: int(vertex) > 0)


KINDS = [
    networkx_graph,
    networkx_multigraph,
    igraph_weighted,
    igraph_parallel,
    graph_tool_weighted,
    graph_tool_parallel,
    graph_tool_filtered,
    matrix,
    lambda rows: networkx_graph(rows, weight="count").to_directed(),
    lambda rows: networkx_graph(rows, nx.MultiGraph),
    lambda rows: matrix(rows).astype(np.uint8).T,
    lambda rows: sparse.csr_array(matrix(rows)),
    lambda rows: sparse.lil_matrix(matrix(rows), dtype=np.float32),
]


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_the_files_network_and_gives_its_draws(kind, rows, office):
    given = kind(rows)
    assert weights_of(given) == weights_of(office) == matrix(rows).tolist()
    drawn = mg.draw(given, 3, seed=4)
    assert type(drawn[0]).__module__.split(".")[0] == type(given).__module__.split(".")[0]
    expected = [graph.to_numpy().tolist() for graph in mg.draw(office, 3, seed=4)]
    assert list(map(weights_of, drawn)) == expected
    assert weights_of(given) == matrix(rows).tolist()


def test_degrees_in_any_container():
    degrees = [3, 1, 2, 2, 0]
    expected = mg.estimate(degrees).omega
    for given in tuple(degrees), iter(degrees), np.array(degrees, float), dict(enumerate(degrees)):
        assert np.array_equal(mg.estimate(given).omega, expected)
    path = nx.path_graph("abcd")
    network = mg.read(path.degree())
    assert dict(zip(network.labels, network.degrees, strict=True)) == dict(path.degree())
    assert network.graph is None
    assert mg.read(dict(path.degree()).values()).degrees.tolist() == [1, 2, 2, 1]


def test_nodes_keep_their_keys_order_and_attributes():
    keys = [(0, 1), "1", 1, frozenset("a"), 2.5, 2**70]
    graph = nx.cycle_graph(keys)
    graph.add_node("alone", club="x")
    graph.add_edge(1, 2.5, weight=3)
    result = mg.estimate(graph)
    assert result.labels.tolist() == [*keys, "alone"]
    assert result.degrees.tolist() == [2, 2, 5, 2, 5, 2, 0]
    assert result.pair(1, 2.5)["omega"] == result.omega[2, 4] != result.pair("1", 2.5)["omega"]
    (drawn,) = mg.draw(graph)
    assert dict(drawn.nodes(data=True)) == dict(graph.nodes(data=True))
    assert dict(drawn.degree(weight="weight")) == dict(graph.degree(weight="weight"))


def test_a_column_may_say_that_edges_are_directed():
    edges = pd.DataFrame({"source": list("abc"), "target": list("bca"), "directed": "yes"})
    assert mg.read(edges).shape == "directed"


def test_nodes_that_are_equal_are_one():
    graph = nx.Graph()
    graph.add_nodes_from([3, -1, 1.0, 10**30, np.int32(0)])
    graph.add_edges_from([(np.int64(3), 1), (-1, 10**30), (0, 3.0, {"weight": np.int8(2)})])
    assert weights_of(graph) == nx.to_numpy_array(graph).tolist()


def test_nodes_with_one_hash_are_told_apart():
    modulus = sys.hash_info.modulus
    nodes = [-1, -2, 5, 5 + 2**20, 5 + modulus, 5 + 2 * modulus, 5 + 2**20 + modulus]
    graph = nx.path_graph(nodes)
    assert len(set(map(hash, graph))) == 3
    assert weights_of(graph) == nx.to_numpy_array(graph).tolist()


def test_a_subgraph_view(rows):
    view = networkx_graph(rows).subgraph(["cy", "ann", "bo", "dee"])
    assert weights_of(view) == nx.to_numpy_array(view).tolist()


def test_two_parallel_edges_stored_both_ways_are_two():
    assert weights_of(mg.Graph(["a", "b"], [0, 1], [1, 0], [1, 1])) == [[0, 2], [2, 0]]
    assert mg.Graph(["a", "b"], [0, 1], [1, 0], [1, 1]).to_numpy().tolist() == [[0, 2], [2, 0]]


def test_weights_need_a_choice_and_directions_may_be_joined():
    graph = nx.DiGraph([(0, 1, {"calls": 2}), (1, 0, {"calls": 5}), (1, 2, {"calls": 1})])
    with pytest.raises(ValueError, match="'calls' could be the weight"):
        mg.read(graph)
    assert weights_of(graph, weight="calls")[1] == [5, 0, 1]
    assert weights_of(graph, weight="calls", symmetrize="sum")[1] == [7, 0, 1]
    assert weights_of(graph, weight="calls", symmetrize="max")[1] == [5, 0, 1]
    assert weights_of(graph, weight=None, symmetrize="max")[1] == [1, 0, 1]
    assert weights_of([[0, 1.5], [1.5, 0]], weight_unit=0.5)[0] == [0, 3]


def test_stored_zeros_and_repeats_in_a_sparse_matrix():
    entries = sparse.coo_array(([2, 3, 0], ([0, 0, 0], [1, 1, 2])), shape=(3, 3))
    assert weights_of(entries, symmetrize="sum")[0] == [0, 5, 0]
    assert weights_of(entries, weight=None, symmetrize="sum")[0] == [0, 1, 0]
    assert entries.nnz == 3


def test_a_zero_is_no_edge():
    graph = nx.Graph([(0, 1, {"weight": 0.5}), (1, 2, {"weight": 0})])
    assert weights_of(graph, weight=None)[1] == [1, 0, 0]
    dyads = pd.DataFrame({"source": [0, 0, 1], "target": [1, 2, 2], "tie": [True, False, True]})
    for reading in {}, {"weight": None}:
        with pytest.raises(ValueError, match="'tie' could be the weight"):
            mg.read(dyads, **reading)
    assert mg.read(dyads, weight="tie").degrees.tolist() == [1, 2, 1]


@pytest.mark.parametrize(
    ("given", "shape"),
    [
        (nx.DiGraph([(0, 1), (1, 2)]), "directed"),
        (np.triu(np.ones((3, 3)), 1), "directed"),
        (nx.complete_bipartite_graph(2, 3), "bipartite"),
        (pd.DataFrame({"source": list("ppq"), "target": list("xyy")}), "bipartite"),
        (nx.grid_2d_graph(5, 5), "could be bipartite"),
        (pd.DataFrame({"source": list("abb"), "target": list("bac")}), "could be directed"),
    ],
)
def test_the_shape_is_chosen_as_in_files(given, shape):
    if shape.startswith("could"):
        with pytest.raises(ValueError, match=shape):
            mg.read(given)
    else:
        assert mg.read(given).shape == shape
    assert mg.read(given, shape="undirected").shape == "undirected"


def test_dropped_loops_are_noted(caplog):
    assert mg.read(nx.Graph([(0, 0), (0, 1)])).degrees.tolist() == [1, 1]
    assert "1 self-loop dropped" in caplog.text


@pytest.mark.parametrize("degrees", [[1, 1, 1], [9, 1, 2], [2, -1, 1], [1, 1.5, 2], [3e9, 3e9, 2]])
def test_bad_degrees_get_the_programs_message(degrees, program):
    Path("d.txt").write_text("".join(f"{degree}\n" for degree in degrees))
    message = program("estimate", "d.txt", status=2)
    for given in "d.txt", degrees:
        with pytest.raises(ValueError, match="degree") as refusal:
            mg.estimate(given)
        assert str(refusal.value) in message


@pytest.mark.parametrize(
    ("given", "reading", "cause"),
    [
        ([], {}, "empty"),
        (nx.Graph(), {}, "empty"),
        (None, {}, "no list of degrees"),
        (["a", "b"], {}, "must be numbers"),
        ([[0, 1], [1]], {}, "must be numbers"),
        (np.ma.masked_equal([1, 1, 2], 2), {}, "masked"),
        ([1, np.nan], {}, "nan"),
        ([(0, 1), (1, 2), (2, 0)], {}, "mgmoments.Graph"),
        (np.ones((2, 3)), {}, "bipartite"),
        (sparse.csr_array(np.ones((2, 3))), {}, "bipartite"),
        (np.full((2, 2), 0.5), {}, "fractional"),
        (np.full((2, 2), 1j), {}, "real"),
        (mg.Graph([0, 1], [0], [2], [1]), {}, "index 2"),
        (mg.Graph([0, 1], [0.5], [1], [1]), {}, "integers"),
        ([1, 1], {"labels": "abc"}, "3 labels"),
        ([1, 1], {"labels": "aa"}, "'a'"),
        ([1, 1], {"wieght": "w"}, "wieght"),
        ([1, 1], {"symmetrize": "sum"}, "does not apply"),
        (b"\xff.csv".decode(errors="surrogateescape"), {}, "xff.csv"),
    ],
)
def test_bad_input_names_its_cause(given, reading, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        mg.estimate(given, **reading)
