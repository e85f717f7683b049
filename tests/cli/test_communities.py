import csv
import gzip
import itertools
import random
from collections import Counter

import igraph
import networkx
import pytest


def write_edges(path, edges):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("source", "target", "weight"), *edges])
    return path


def read_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def karate(tmp_path):
    graph = networkx.relabel_nodes(networkx.karate_club_graph(), "n{}".format)
    write_edges(tmp_path / "karate.csv", graph.edges(data="weight"))
    return graph


@pytest.fixture
def high_school(shared, tmp_path):
    def column(name):
        path = shared / f"data/contact-high-school/contact-high-school-{name}.txt.gz"
        return gzip.decompress(path.read_bytes()).split()

    nodes = map(int, column("simplices"))
    pairs = Counter(
        pair
        for size in column("nverts")
        for pair in itertools.combinations(sorted(itertools.islice(nodes, int(size))), 2)
    )
    return write_edges(tmp_path / "contacts.csv", [(*pair, n) for pair, n in pairs.items()])


def test_scores_equal_igraphs_and_networkxs(mgmoments, karate, tmp_path):
    chooser = random.Random(1)
    groups = {node: chooser.randrange(4) for node in karate}
    (tmp_path / "groups.txt").write_text("".join(f"{n} g{g}\n" for n, g in groups.items()))
    scored = mgmoments.json(
        "communities", "karate.csv", "--null", "omega0", "--partition", "groups.txt"
    )
    sets = [{node for node in karate if groups[node] == group} for group in range(4)]
    assert scored["modularity"] == pytest.approx(networkx.community.modularity(karate, sets), 1e-12)
    peer = igraph.Graph.from_networkx(karate).modularity(list(groups.values()), weights="weight")
    assert scored["modularity"] == pytest.approx(peer, 1e-12)
    assert scored["group_names"][scored["membership"]["n5"]] == f"g{groups['n5']}"


def test_default_search_reaches_the_known_optimum(mgmoments, karate):
    found = mgmoments.json("communities", "karate.csv", "--null", "omega0", "--weight", "none")
    # Brandes et al., IEEE TKDE 20(2), 2008, prove this the maximum.
    assert found["modularity"] == pytest.approx(0.41979, abs=1e-5)
    assert found["groups"] == 4
    assert set(found["membership"]) == set(karate)


def test_written_groups_score_the_same_whatever_the_labels(mgmoments, tmp_path):
    labels = ["label", "=1+1", "'=1+1", "a,b", 'say "hi"', "#7", "Zoë", "007", "7", "group"]
    pairs = itertools.combinations(range(10), 2)
    edges = [(labels[a], labels[b], 9 if a // 5 == b // 5 else 1) for a, b in pairs]
    with open(tmp_path / "odd.csv", "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([("source", "target", "weight"), *edges])
    found = mgmoments.json("communities", "odd.csv", "-o", "groups.csv")
    assert found["sizes"] == [5, 5]
    assert not any(row["label"].startswith("=") for row in read_rows(tmp_path / "groups.csv"))
    scored = mgmoments.json("communities", "odd.csv", "--partition", "groups.csv")
    assert scored["modularity"] == found["modularity"]
    assert scored["membership"] == found["membership"]
    mgmoments("communities", "odd.csv", "-o", "groups.csv", status=2)
    mgmoments("communities", "odd.csv", "-o", "odd.csv", "--force", status=2)


@pytest.mark.parametrize(
    "text",
    [
        "a,x\nb,x\nc,y\nd,y\n",
        "\ufeffstudent;class\r\nd;y\r\nc;y\r\nb;x\r\na;x\r\nabsent;z\r\n",
        '"","Group","Label"\n"1","x","a"\n"2","x","b"\n"3","y","c"\n"4","y","d"\n',
    ],
)
def test_partitions_as_people_save_them(mgmoments, tmp_path, text):
    write_edges(tmp_path / "path.csv", [("a", "b", 2), ("b", "c", 1), ("c", "d", 2)])
    (tmp_path / "groups.csv").write_bytes(text.encode())
    scored = mgmoments.json("communities", "path.csv", "--null=omega0", "--partition=groups.csv")
    assert scored["modularity"] == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,x\nb,x\nc,y\n", "no group for 1 of the 4 nodes, such as 'd'"),
        ("a,x\nb,x\nc,y\nd,y\na,y\n", "line 5: the node 'a' is in both"),
        ("a,x\nb,x\nc,\nd,y\n", "line 3: a row needs both"),
        ("a,x,F\nb,x,M\nc,y,F\nd,y,F\n", "give two columns"),
        ("", "empty"),
    ],
)
def test_bad_partitions_are_refused(mgmoments, tmp_path, text, cause):
    write_edges(tmp_path / "path.csv", [("a", "b", 2), ("b", "c", 1), ("c", "d", 2)])
    (tmp_path / "groups.csv").write_text(text)
    assert cause in mgmoments("communities", "path.csv", "--partition=groups.csv", status=2).stderr


def test_a_result_file_is_a_null_for_its_own_degrees_only(mgmoments, karate):
    for name in ("omega0", "omega1"):
        mgmoments("estimate", "karate.csv", "--estimator", name, "-o", f"{name}.h5")
        by_file = mgmoments.json("communities", "karate.csv", "--null", f"{name}.h5")
        by_name = mgmoments.json("communities", "karate.csv", "--null", name)
        assert by_file == by_name | {"null": f"{name}.h5"}
    refused = mgmoments("communities", "karate.csv", "--weight=none", "--null=omega1.h5", status=2)
    assert "other degrees" in refused.stderr
    assert "omega2" in mgmoments("communities", "karate.csv", "--null=omega9", status=2).stderr


@pytest.mark.parametrize("command", ["communities", "edges", "test"])
def test_a_bare_degree_sequence_is_named_as_the_cause(mgmoments, root, command):
    refused = mgmoments(command, root / "data/degrees/high-school-subset.txt", status=2)
    assert "bare degree sequence" in refused.stderr


def test_high_school_targets(mgmoments, high_school):
    for null in ("omega0", "omega1"):
        found = mgmoments.json(
            "communities", high_school, "--null", null, "--groups=8", "--no-refine"
        )
        assert (found["groups"], found["starts"]) == (8, 100)
        assert found["modularity"] >= 0.73
    assert mgmoments.json("communities", high_school, "--null", "omega0")["modularity"] >= 0.8167


def test_edges_are_labelled_sorted_and_marked_approximate(mgmoments, karate, tmp_path):
    printed = mgmoments("edges", "karate.csv").stdout
    mgmoments("edges", "karate.csv", "-o", "edges.csv", "--threads", 1)
    assert (tmp_path / "edges.csv").read_text() == printed
    rows = read_rows(tmp_path / "edges.csv")
    assert len(rows) == karate.number_of_edges()
    assert all(karate[row["source"]][row["target"]]["weight"] == int(row["weight"]) for row in rows)
    assert all(row["tails"].startswith("approximate: ") for row in rows)
    p = [float(row["p"]) for row in rows]
    assert p == sorted(p)
    as_json = mgmoments.json("edges", "karate.csv")
    assert (as_json["approximate"], as_json["node_pairs"]) == (True, 34 * 33 // 2)
    assert [edge["p"] for edge in as_json["edges"]] == p


@pytest.mark.parametrize("model", ["multigraph", "simple"])
def test_edges_takes_its_moments_from_a_sampled_null(mgmoments, karate, model):
    loose = ("--mean-error", 0.01, "--max-error", 0.05)
    mgmoments("sample", "karate.csv", "--model", model, "-o", "null.h5", *loose)
    sampled = mgmoments.json("edges", "karate.csv", "--model", model, "--null", "null.h5")
    estimated = mgmoments.json("edges", "karate.csv", "--model", model)
    assert sampled["model"] == estimated["model"]
    by_pair = {(edge["source"], edge["target"]): edge for edge in estimated["edges"]}
    for edge in sampled["edges"]:
        other = by_pair[edge["source"], edge["target"]]
        assert edge["omega"] == pytest.approx(other["omega"], rel=0.1)
        assert edge["omega"] != other["omega"]
        if model == "simple":
            assert edge["omega"] < edge["p"] < 1.25 * edge["omega"]
        else:
            assert edge["p"] == other["p"]


def test_edges_refuses_a_null_with_no_law(mgmoments, karate, tmp_path):
    refused = mgmoments("edges", "karate.csv", "--null", "omega0", "-o", "edges.csv", status=2)
    assert "no law" in refused.stderr
    assert not (tmp_path / "edges.csv").exists()


def test_a_heavy_pair_that_the_null_explains_hides_no_group(mgmoments, tmp_path):
    write_edges(tmp_path / "pairs.csv", [("a", "b", 70000), ("c", "d", 2)])
    found = mgmoments.json("communities", "pairs.csv", "--groups", 2, "--no-refine")
    group = found["membership"]
    assert group["a"] == group["b"] != group["c"] == group["d"]
    # The exact null falls short of each pair's weight by 4/3.
    assert found["modularity"] == pytest.approx(2 * (4 / 3) / 70002)
