"""Every model goes in, and comes back, in each of the caller's types."""

import json
import pickle
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import mgmoments as mg

MODELS = [
    {"shape": shape, "model": model, "loops": loops}
    for shape in ("undirected", "directed", "bipartite")
    for model in ("multigraph", "simple", "stubs")
    for loops in ("drop", "keep")[: 1 + (shape != "bipartite")]
]
CELLS = np.array(
    [[1, 2, 0, 1, 0], [0, 0, 1, 0, 3], [1, 0, 2, 1, 0], [0, 1, 0, 0, 1], [2, 0, 0, 0, 0]]
)
every_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: "-".join(model.values()))


def matrix_of(model):
    cells = {"undirected": CELLS + np.tril(CELLS, -1).T + np.triu(CELLS, 1).T, "directed": CELLS}
    cells = cells.get(model["shape"], CELLS[:3]).copy()
    if model["loops"] == "drop" and model["shape"] != "bipartite":
        np.fill_diagonal(cells, 0)
    return np.minimum(cells, 1) if model["model"] == "simple" else cells


def listed(cells, shape):
    """Each edge, and each node's side. A bipartite graph has its columns first."""
    rows, columns = np.nonzero(np.triu(cells) if shape == "undirected" else cells)
    first_row = cells.shape[1] if shape == "bipartite" else 0
    ends = np.repeat(np.column_stack([rows + first_row, columns]), cells[rows, columns], axis=0)
    return ends.tolist(), [1] * first_row + [0] * len(cells)


def networkx_of(cells, shape):
    ends, sides = listed(cells, shape)
    graph = nx.MultiDiGraph() if shape == "directed" else nx.MultiGraph()
    graph.add_nodes_from(range(len(sides)))
    if shape == "bipartite":
        nx.set_node_attributes(graph, dict(enumerate(sides)), "bipartite")
    graph.add_edges_from(ends)
    return graph


def igraph_of(cells, shape):
    ends, sides = listed(cells, shape)
    marks = {"type": list(map(bool, sides))} if shape == "bipartite" else {}
    library = pytest.importorskip("igraph")
    return library.Graph(len(sides), ends, shape == "directed", vertex_attrs=marks)


def graph_tool_of(cells, shape):
    ends, sides = listed(cells, shape)
    graph = pytest.importorskip("graph_tool").Graph(directed=shape == "directed")
    graph.add_edge_list(ends)
    if shape == "bipartite":
        graph.vp["bipartite"] = graph.new_vp("int", vals=sides)
    return graph


def frame_of(cells, shape):
    names = list("abcde")
    return pd.DataFrame(cells, names[: len(cells)], names)


KINDS = [
    networkx_of,
    igraph_of,
    graph_tool_of,
    frame_of,
    lambda cells, shape: sparse.csr_array(cells),
    lambda cells, shape: (
        mg.read(cells, shape=shape, loops="drop" if shape == "bipartite" else "keep").graph
    ),
]


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_gives_the_draws_of_its_matrix(kind):
    for model in MODELS:
        cells = matrix_of(model)
        given = kind(cells, model["shape"])
        assert mg.read(given, **model).graph.to_numpy().tolist() == cells.tolist(), model
        for drawn, expected in zip(
            mg.draw(given, 2, **model), mg.draw(cells, 2, **model), strict=True
        ):
            assert type(drawn).__module__.split(".")[0] == type(given).__module__.split(".")[0]
            assert mg.read(drawn, **model).graph.to_numpy().tolist() == expected.tolist(), model


@every_model
def test_a_result_is_the_mean_of_the_draws(model):
    cells = matrix_of(model)
    result = mg.estimate(cells, "exact", **model)
    assert {key: getattr(result, key) for key in model} == model
    draws = np.array(mg.draw(cells, 400, **model))
    assert (abs(draws.mean(axis=0) - result.omega) <= 5 * result.sigma / 20 + 1e-12).all()

    loops = np.diag(result.omega) if model["shape"] == "undirected" else 0
    assert np.allclose(result.omega.sum(axis=1) + loops, result.row_sums)
    assert np.allclose(result.omega.sum(axis=0) + loops, result.column_sums)
    assert [result.pair(2, column)["omega"] for column in range(5)] == result.row(2).tolist()
    assert result.row(2).tolist() == result.omega[2].tolist()
    operator = result.operator()
    assert np.allclose(operator @ np.eye(5), result.omega)
    assert np.allclose(operator.T @ np.eye(len(cells)), result.omega.T)
    assert np.allclose(
        operator.rmatvec(np.arange(len(cells))), np.arange(len(cells)) @ result.omega
    )
    assert pickle.loads(pickle.dumps(result)).digest == result.digest


@every_model
def test_truths_merge_publish_and_verify(model):
    cells = matrix_of(model)
    truths = [mg.sample(cells, draws=32, seed=seed, threads=1, **model) for seed in (1, 2)]
    pool = mg.merge(truths, mean_error=1, max_error=1)
    assert np.allclose(pool.omega, (truths[0].omega + truths[1].omega) / 2)
    mg.publish(pool, "public.h5")
    verdict = mg.verify("public.h5", cells, threads=1)
    assert verdict, verdict
    assert verdict["digest"] == pool.digest
    assert not mg.verify(pool, cells[::-1, ::-1], threads=1)


@every_model
def test_own_estimators_get_the_margins(model):
    truth = mg.estimate(matrix_of(model), "exact", **model)

    def by_node(*sums, model, shape, loops):
        keys = {"undirected": ["degrees"], "directed": ["out_degrees", "in_degrees"]}
        margins = dict(zip(keys.get(shape, ["row_sums", "column_sums"]), sums, strict=True))
        return mg.estimate(estimator="exact", **margins, model=model, loops=loops)

    @mg.by_degree
    def by_class(*classes):
        assert np.dot(*classes[:2]) == truth.row_sums.sum()
        return truth.by_degree()

    stored = {
        "frame": truth.to_pandas().iloc[::-1, ::-1],
        "fortran": np.asfortranarray(truth.omega),
    }
    scores = mg.compare(truth, ["omega0", by_node, by_class, stored]).to_pandas()
    assert (scores["max_error"] < 1e-12).tolist()[1:] == [True] * 4


@pytest.mark.parametrize("shape", ["directed", "bipartite"])
def test_drawn_files_read_back_in_their_shape(shape, program):
    model = {
        "shape": shape,
        "model": "multigraph",
        "loops": "drop" if shape == "bipartite" else "keep",
    }
    frame = frame_of(matrix_of(model), shape)
    frame.to_csv("in.csv")
    program("draw", "in.csv", "--shape", shape, "--loops", model["loops"], "-n", 3, "-o", "out")
    for path, expected in zip(
        sorted(Path("out").iterdir()), mg.draw(frame, 3, **model), strict=True
    ):
        for given in path, pd.read_csv(path):
            read = mg.read(given, loops=model["loops"])
            assert read.shape == shape
            found = pd.DataFrame(read.graph.to_numpy(), read.row_labels, read.column_labels)
            assert found.loc[expected.index, expected.columns].equals(expected)


def test_margins_in_any_container():
    graph = nx.DiGraph([("a", "b"), ("a", "c"), ("c", "b"), ("b", "d")])
    ins = pd.Series(dict(graph.in_degree))[::-1]
    table = pd.DataFrame({"out_degree": dict(graph.out_degree), "in_degree": ins}).loc[list("abcd")]
    for read in mg.read(out_degrees=graph.out_degree, in_degrees=ins), mg.read(table):
        assert (read.out_degrees.tolist(), read.in_degrees.tolist()) == ([2, 1, 1, 0], [0, 2, 1, 1])
    sides = pd.DataFrame(
        {"side": ["column", "row", "column"], "degree": [1, 3, 2], "label": list("aab")}
    )
    for read in mg.read(row_sums={"a": 3}, column_sums=[1, 2], column_labels="ab"), mg.read(sides):
        assert (list(read.row_labels), list(read.column_labels)) == (["a"], ["a", "b"])
        assert mg.estimate(read).pair("a", "b")["omega"] == 2
    for keywords, cause in [
        ({"row_sums": [1]}, "row_sums and column_sums"),
        ({"row_sums": [1], "column_sums": [2]}, "sum to 1"),
        ({"out_degrees": {"a": 1}, "in_degrees": {"b": 1}}, "the same nodes"),
        ({"network": [1, 1], "degrees": [1, 1]}, "not both"),
        ({"degrees": [1, 1], "model": ["simple", "stubs"]}, "only test"),
    ]:
        with pytest.raises(ValueError, match=cause):
            mg.estimate(**keywords)


def test_a_statistic_sees_the_degrees_that_were_drawn(caplog):
    def squares(graph):
        return sum(degree**2 for _, degree in graph.degree())

    graph = nx.Graph(nx.karate_club_graph().edges)
    for tested in mg.test(
        graph, squares, draws=5, model=["multigraph", "stubs", "simple"]
    ).values():
        assert set(tested.values["squares"]) == {squares(graph)}
    assert not caplog.text
    mg.test(nx.karate_club_graph(), squares, draws=1)
    assert "needs model='simple'" in caplog.text


def test_unmarked_sides_are_marked_in_the_draws():
    (drawn,) = mg.draw(nx.path_graph(5), shape="bipartite")
    assert list(nx.get_node_attributes(drawn, "bipartite").values()) == [0, 1, 0, 1, 0]


def test_a_suite_in_a_dictionary(office):
    suite = {
        "estimators": ["omega0"],
        "draws": 32,
        "case": [
            {"name": "table", "row_sums": np.array([3, 2]), "column_sums": (1, 2, 2)},
            {"name": "file", "input": Path(office)},
        ],
    }
    assert mg.run(suite, "out").to_pandas()["case"].tolist() == ["table", "file"]
    assert json.loads(Path("out/results.json").read_text())["cases"][0]["shape"] == "bipartite"
    with pytest.raises(ValueError, match="estimatrs"):
        mg.run({**suite, "estimatrs": []}, "other")
