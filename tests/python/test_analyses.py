import csv
import threading

import networkx as nx
import numpy as np
import pytest

import mgmoments as mg
from mgmoments import test  # pytest must not take this for one of its own


def test_draws_are_the_programs(office, program):
    program("draw", office, "-n", 40, "--seed", 3, "-o", "draws.csv")
    with open("draws.csv") as file:
        expected = list(csv.reader(file))[1:]
    found = [
        [str(index), graph.labels[u], graph.labels[v], str(weight)]
        for index, graph in enumerate(mg.draw(office, 40, seed=3))
        for u, v, weight in zip(graph.sources, graph.targets, graph.weights, strict=True)
    ]
    assert found == expected
    assert mg.draw([4, 1, 2, 3], 2, each=lambda graph: graph.degrees.tolist()) == [[4, 1, 2, 3]] * 2


def test_communities_are_the_programs(office, program):
    expected = program("communities", office, "--null", "omega1", "--groups", 2, "--no-refine")
    found = mg.communities(office, null="omega1", groups=2, refine=False)
    assert dict(zip(found.labels, found.membership, strict=True)) == expected.pop("membership")
    assert found.summary == expected
    assert "2 groups of 8 nodes" in repr(found)


def test_partitions_in_any_form_get_networkxs_modularity():
    graph = nx.karate_club_graph()
    clubs = nx.get_node_attributes(graph, "club")
    sets = list(nx.utils.groups(clubs).values())
    with open("clubs.csv", "w") as file:
        csv.writer(file).writerows(clubs.items())
    for partition in clubs, sets, np.array(list(clubs.values())), "clubs.csv":
        scored = mg.communities(graph, null="omega0", partition=partition)
        assert scored.modularity == pytest.approx(nx.community.modularity(graph, sets))
    found = mg.communities(graph, null=mg.estimate(graph, "omega0"))
    assert found.modularity == pytest.approx(nx.community.modularity(graph, found.groups))
    for partition, cause in [({0: 1}, "node 1"), ([0, 1], "2 entries"), (sets * 2, "two groups")]:
        with pytest.raises(ValueError, match=cause):
            mg.communities(graph, partition=partition)
    with pytest.raises(ValueError, match="other degrees"):
        mg.communities(graph, null=mg.estimate([1, 1]))
    with pytest.raises(ValueError, match="bare degree sequence"):
        mg.communities([2, 2, 2])


def test_edges_are_the_programs(office, program):
    expected = program("edges", office, "--fdr", 0.5)
    found = mg.edges(office, fdr=0.5)
    rows = zip(*found.columns.values(), strict=True)
    assert [dict(zip(found.columns, row, strict=True)) for row in rows] == expected.pop("edges")
    assert found.summary == expected
    assert len(repr(found).splitlines()) == 2 + len(found)


def test_tests_are_the_programs(office, program):
    assert test(office, draws=50, seed=2).summary == program("test", office, "-n", 50, "--seed", 2)


def test_a_function_is_a_statistic():
    threads = set()

    def pairs(graph):
        threads.add(threading.get_ident())
        return graph.number_of_edges()

    statistics = ["clustering", "distinct_edges", nx.transitivity, {"mine": pairs}]
    tested = test(nx.karate_club_graph(), statistics, draws=30, threads=2)
    assert tested.values["transitivity"] == pytest.approx(tested.values["clustering"])
    assert tested["mine"] == tested["distinct_edges"]
    assert threads == {threading.get_ident()}
    assert "transitivity" in repr(tested)


def test_a_statistics_exception_is_passed_on(office):
    calls = []

    def fails_later(graph):
        calls.append(graph)
        return 1 / (5 - len(calls))

    with pytest.raises(ZeroDivisionError) as raised:
        test(office, fails_later)
    assert raised.traceback[-1].name == "fails_later"
    assert len(calls) == 5
    with pytest.raises(TypeError, match="NoneType"):
        test(office, lambda graph: None)
    assert list(test(office, lambda graph: 1, draws=3).values) == ["lambda"]
