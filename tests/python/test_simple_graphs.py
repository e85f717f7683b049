"""Simple graphs are held against simple graphs, and drawn as such."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse, stats

import mgmoments as mg

EDGES = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "e"), ("e", "a"), ("a", "c"), ("e", "f")]


def graph_tool_graph():
    graph = pytest.importorskip("graph_tool").Graph(directed=False)
    graph.add_edge_list(EDGES, hashed=True)
    return graph


@pytest.mark.parametrize(
    "make",
    [
        lambda: nx.Graph(EDGES),
        lambda: nx.to_numpy_array(nx.Graph(EDGES)),
        lambda: sparse.csr_array(nx.to_numpy_array(nx.Graph(EDGES))),
        lambda: pytest.importorskip("igraph").Graph.TupleList(EDGES),
        lambda: pytest.importorskip("pandas").DataFrame(EDGES, columns=["source", "target"]),
        graph_tool_graph,
    ],
)
def test_draws_are_simple_graphs_of_the_callers_type(make):
    given = make()
    network = mg.read(given)
    assert network.model == "simple"
    seen = set()
    for drawn in mg.draw(given, 20):
        assert type(drawn) is type(given)
        again = mg.read(drawn, one_mode=True)  # a short list may have two sides by chance
        assert again.model == "simple"
        assert sorted(zip(again.labels, again.degrees, strict=True)) == sorted(
            zip(network.labels, network.degrees, strict=True)
        )
        seen.add(again.graph.to_numpy().tobytes())
    assert len(seen) > 1
    assert "multigraph" in {
        mg.read(drawn, one_mode=True).model for drawn in mg.draw(given, 20, model="multigraph")
    }


def test_a_networkx_type_declares_a_multigraph_and_the_keyword_overrules_it(caplog):
    assert mg.read(nx.MultiGraph(EDGES)).model == "multigraph"
    assert mg.estimate([2, 2, 2, 2]).model == "multigraph"
    assert mg.estimate([2, 2, 2, 2], model="simple").sigma[0, 1] == pytest.approx(2**0.5 / 3)
    assert not caplog.text
    karate = nx.karate_club_graph()
    (drawn,) = mg.draw(karate, model="simple")
    assert "one edge kept for each pair" in caplog.text
    assert dict(drawn.degree) == dict(karate.degree)
    assert not any(attributes for *_, attributes in drawn.edges(data=True))


def test_a_null_brings_its_model():
    graph = nx.Graph(EDGES)
    null = mg.estimate(graph, model="multigraph")
    null.save("null.h5")
    for given in null, "null.h5":
        assert mg.communities(graph, null=given).summary["law"] == "multigraph"
        assert "multigraph" in repr(mg.test(graph, null=given, draws=3))
    with pytest.raises(ValueError, match="uniform simple graph"):
        mg.communities(mg.read(graph), null=null)
    with pytest.raises(ValueError, match="2 edges join 'a' and 'b'"):
        mg.communities(nx.MultiGraph([*EDGES, ("a", "b")]), null=mg.estimate(graph))


@pytest.mark.parametrize("model", ["simple", "multigraph"])
def test_an_estimator_learns_the_model(model):
    own = {
        "by_node": lambda degrees, model: mg.estimate(degrees, "exact", model=model),
        "by_class": mg.by_degree(
            lambda degrees, counts, *, model=None: mg.estimate(
                np.repeat(degrees, counts), "exact", model=model
            ).by_degree()
        ),
        "bound": lambda degrees, model=0.5: np.full((6, 6), model),
    }
    scores = mg.compare(mg.estimate(nx.Graph(EDGES), "exact", model=model), own)["estimators"]
    assert [scores[name]["max_error"] == 0 for name in own] == [True, True, False]


def test_random_simple_graphs_are_rejected_at_the_nominal_rate():
    """Given its degrees, a graph of the beta model is uniform among the simple ones."""
    random = np.random.default_rng(1)
    odds = np.outer(*[np.geomspace(0.25, 2.5, 24)] * 2)
    graphs = [np.triu(random.random(odds.shape) < odds / (1 + odds), 1) for _ in range(200)]
    graphs = [graph | graph.T for graph in graphs]

    def rejections(graphs, **model):
        tests = [
            mg.test(graph, ["assortativity", "triangles"], draws=39, seed=seed, threads=1, **model)
            for seed, graph in enumerate(graphs)
        ]
        return {
            name: sum(test[name]["p_value"] <= 0.1 for test in tests) for name in tests[0].values
        }

    least, most = stats.binom.interval(1 - 1e-3, 200, 0.1)
    rejected = rejections(graphs)
    assert least <= rejected["assortativity"] <= most
    assert rejected["triangles"] <= most  # ties make it cautious
    assert rejections(graphs[:50], model="multigraph")["triangles"] > most
