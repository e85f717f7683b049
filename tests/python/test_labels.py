"""Labels are never taken for positions, nor dropped, wherever an object carries them."""

import dataclasses

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import mgmoments as mg


@pytest.fixture
def pd():
    return pytest.importorskip("pandas")


@pytest.fixture
def club():
    """The weighted karate club, with its integer nodes out of order."""
    karate = nx.karate_club_graph()
    graph = nx.Graph(karate.edges(data=True))
    graph.add_nodes_from(karate.nodes(data=True))
    assert list(graph) != sorted(graph)
    return graph


def by_label(network):
    return dict(zip(network.labels, network.degrees.tolist(), strict=True))


def score(graph, partition):
    return mg.communities(graph, null="omega0", partition=partition).modularity


def test_a_partition_keeps_its_labels(club, pd):
    clubs = nx.get_node_attributes(club, "club")
    expected = nx.community.modularity(club, nx.utils.groups(clubs).values())
    assert expected == pytest.approx(0.391, abs=5e-4)
    series = pd.Series(clubs).sort_index()
    for partition in [
        series,
        series.reset_index(drop=True),
        series.astype("category"),
        series.rename(str),
        series.to_frame(),
        series.rename_axis("label").rename("group").reset_index().assign(age=1)[::-1],
        sorted(clubs.items()),
        club.nodes(data="club"),
        [np.array(sorted(group)) for group in nx.utils.groups(clubs).values()],
    ]:
        assert score(club, partition) == pytest.approx(expected)
    tested = mg.test(club, "partition_modularity", null="omega0", partition=series, draws=1)
    assert tested["partition_modularity"]["observed"] == pytest.approx(expected)
    for partition, cause in [
        (series.drop(5), "lacks 5"),
        (series.where(series.index != 7), "no group for the node 7"),
        (pd.concat([series, series[:1]]), "0 is given twice"),
        (pd.DataFrame({"a": series, "b": series}), "'group'"),
    ]:
        with pytest.raises(ValueError, match=cause):
            score(club, partition)


def test_an_index_that_names_no_node_keeps_the_nodes_order(office, pd):
    groups = list("AAABBBAB")
    assert score(office, pd.Series(groups)) == score(office, groups)


def test_an_igraph_clustering_counts_by_position(club):
    graph = pytest.importorskip("igraph").Graph.TupleList(club.edges(data="weight"), weights=True)
    found = graph.community_fastgreedy("weight").as_clustering()
    assert score(graph, found) == pytest.approx(graph.modularity(found, "weight"))


def test_degrees_keep_their_index(club, pd):
    degrees = dict(club.degree())
    series = pd.Series(degrees)
    table = pd.DataFrame({"Node": series.index, "age": 1, "Degree": series.to_numpy()})
    for given in series, series.to_frame(), table:
        assert by_label(mg.read(given)) == degrees
    assert by_label(mg.read(pd.DataFrame({"node": ["a", "b"], "degree": 3}))) == {"a": 3, "b": 3}
    assert by_label(mg.read(series, labels=series.index)) == degrees
    assert by_label(mg.read(pd.Series([1, 2, 1]), labels="abc")) == {"a": 1, "b": 2, "c": 1}
    with pytest.raises(ValueError, match="names the nodes already"):
        mg.read(series, labels=range(34))


def test_a_matrix_is_matched_by_label_and_drawn_with_its_labels(club, pd):
    degrees = dict(club.degree(weight="weight"))
    frame = nx.to_pandas_adjacency(club)
    shuffled = frame[sorted(club)]
    for given in frame, shuffled, shuffled.rename(columns=str):
        assert by_label(mg.read(given)) == degrees
    named = frame.rename(index="n{}".format, columns="n{}".format)
    for given in named.reset_index(drop=True), named.T.reset_index(drop=True).T:
        assert by_label(mg.read(given)) == {f"n{node}": d for node, d in degrees.items()}
    (drawn,) = mg.draw(shuffled)
    assert drawn.sum().to_dict() == drawn.sum(axis=1).to_dict() == degrees
    for given, cause in [
        (named.rename(columns={"n3": "other"}), "the row 'n3'"),
        (pd.DataFrame({"u": [1, 2, 3], "v": [2, 3, 1], "k": [1, 1, 2]}), "'source'"),
        (pd.DataFrame({"host": [1, 2, 3], "parasite": [2, 3, 1]}), "could be bipartite"),
    ]:
        with pytest.raises(ValueError, match=cause):
            mg.read(given)


def test_a_frame_of_edges(club, pd):
    degrees = dict(club.degree(weight="weight"))
    frame = nx.to_pandas_edgelist(club)
    mirrored = pd.concat([frame, frame.rename(columns={"source": "target", "target": "source"})])
    (drawn,) = mg.draw(frame)
    assert list(drawn) == list(frame)
    for given in frame, mirrored, drawn:
        assert by_label(mg.read(given)) == degrees
    with pytest.raises(ValueError, match="row 1 lacks an end"):
        mg.read(pd.DataFrame({"from": ["a", None], "to": ["b", "a"]}))


def test_an_estimate_in_a_frame_is_matched_by_label(rows, pd):
    graph = nx.Graph()
    graph.add_weighted_edges_from(rows)
    truth = mg.estimate(graph, "exact")
    frame = (
        pd.DataFrame(truth.omega, truth.labels, truth.labels).iloc[::-1, ::-1].sort_index(axis=1)
    )
    by_position = pd.DataFrame(truth.omega).iloc[::-1]
    by_degree = pd.DataFrame(truth.by_degree(), truth.distinct_degrees, truth.distinct_degrees)
    own = {
        "stored": frame,
        "labelled": lambda degrees: frame,
        "numbered": lambda degrees: by_position,
        "compact": mg.by_degree(lambda degrees, counts: by_degree.iloc[::-1, ::-1]),
    }
    scores = mg.compare(truth, ["omega0", own])["estimators"]
    assert [scores[name]["max_error"] for name in own] == [0] * 4


def test_an_operator_multiplies_by_label(club, pd):
    result = mg.estimate(club, "omega1")
    vector = pd.Series(np.arange(34.0) ** 2)
    expected = pd.DataFrame(result.omega, result.labels, result.labels) @ vector
    operator = result.operator()
    for product in operator @ vector, operator.T.matvec(vector), (operator @ vector.to_frame())[0]:
        assert product.to_dict() == pytest.approx(expected.to_dict())


@pytest.mark.parametrize("kind", ["matrix", "array"])
@pytest.mark.parametrize("layout", ["bsr", "coo", "csc", "csr", "dia", "dok", "lil"])
def test_every_scipy_format_is_a_matrix(layout, kind):
    convert = getattr(sparse, f"{layout}_{kind}")
    weights = [[0, 2, 1, 0], [2, 0, 0, 3], [1, 0, 0, 1], [0, 3, 1, 0]]
    network = mg.read(convert(np.array(weights)), labels="abcd")
    assert network.graph.to_numpy().tolist() == weights
    truth = mg.estimate(network, "exact")
    own = {"stored": convert(truth.omega), "computed": lambda degrees: convert(truth.omega)}
    scores = mg.compare(truth, ["omega0", own])["estimators"]
    assert [scores[name]["max_error"] for name in own] == [0, 0]


def test_a_graph_never_takes_labels_for_positions(club):
    sources, targets, weights = zip(*club.edges(data="weight"), strict=True)
    for labels in list(club), list(map(str, club)), np.array(club, dtype=float):
        with pytest.raises(ValueError, match="ends='labels'"):
            mg.Graph(labels, sources, targets, weights)
    graph = mg.Graph(list(club), sources, targets, weights, ends="labels")
    degrees = dict(club.degree(weight="weight"))
    assert by_label(graph) == by_label(mg.read(graph)) == degrees
    assert by_label(dataclasses.replace(mg.read(club).graph)) == degrees
    assert by_label(mg.Graph(range(34), sources, targets, weights)) == degrees
    assert by_label(mg.Graph([2, 1], [0], [1], [3])) == {2: 3, 1: 3}
    assert by_label(mg.Graph([1, 2, 0], [0], [1], [3], ends="positions")) == {1: 3, 2: 3, 0: 0}
    with pytest.raises(ValueError, match="'c' is among the targets"):
        mg.Graph("ab", ["a"], ["c"], [1], ends="labels")
