import csv
import io
from collections import Counter

import h5py
import igraph
import networkx
import pytest

EDGES = [("a,1", "=b", 3), ("=b", "Zoë", 2), ("Zoë", "d", 4), ("d", "e", 1), ("e", "a,1", 2)]
DEGREES = {"a,1": 5, "'=b": 5, "Zoë": 6, "d": 5, "e": 3}


def write_edges(path, edges):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("source", "target", "weight"), *edges])


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture(autouse=True)
def ring(tmp_path):
    write_edges(tmp_path / "ring.csv", EDGES)


def test_draws_keep_labels_and_degrees_in_every_form_of_output(mgmoments, tmp_path):
    printed = mgmoments("draw", "ring.csv", "-n", 12, "--threads", 1).stdout
    assert mgmoments.json("draw", "ring.csv", "-n", 12, "-o", "all.csv")["draws"] == 12
    assert "multigraph" in mgmoments("draw", "ring.csv", "-o", "one.csv").stdout
    assert (tmp_path / "all.csv").read_text() == printed
    mgmoments("draw", "ring.csv", "-n", 12, "-o", "each", "--threads", 3)
    files = sorted((tmp_path / "each").iterdir())
    assert [file.name for file in files] == [f"draw-{index:02}.csv" for index in range(12)]
    assert len({file.read_text() for file in files}) > 1
    for index, file in enumerate(files):
        rows = [row | {"draw": str(index)} for row in rows_of(file.read_text())]
        assert rows == [row for row in rows_of(printed) if row["draw"] == str(index)]
        degrees = Counter()
        for row in rows:
            degrees.update({row["source"]: int(row["weight"]), row["target"]: int(row["weight"])})
        assert degrees == DEGREES
    assert mgmoments.json("info", files[0])["edges"] == 12


def test_labels_survive_round_trips_through_our_own_csv(mgmoments, tmp_path):
    names = ["@ann", "'@ann", "=b", "O'Neil", "'tis"]
    write_edges(
        tmp_path / "0.csv", [(a, b, 2) for a, b in zip(names, names[1:] + names[:1], strict=True)]
    )
    mgmoments("draw", "0.csv", "-o", "first")
    mgmoments("estimate", "first/draw-0.csv", "-o", "again.h5")
    with h5py.File(tmp_path / "again.h5") as file:
        assert sorted(file["nodes/label"].asstr()) == sorted(names)


def test_earlier_draws_go_only_with_force_and_nothing_else_does(mgmoments, tmp_path):
    mgmoments("draw", "ring.csv", "-n", 11, "-o", "each")
    (tmp_path / "each/draw-notes.csv").write_text("mine")
    mgmoments("draw", "ring.csv", "-n", 2, "-o", "each", status=2)
    mgmoments("draw", "each/draw-03.csv", "-o", "each", "--force", status=2)
    mgmoments("draw", "ring.csv", "-o", "each", "--force", "--sampler", "none", status=2)
    assert len(list((tmp_path / "each").iterdir())) == 12
    mgmoments("draw", "ring.csv", "-n", 2, "-o", "each", "--force")
    names = {file.name for file in (tmp_path / "each").iterdir()}
    assert names == {"draw-0.csv", "draw-1.csv", "draw-notes.csv"}


@pytest.mark.parametrize(
    "options",
    [
        ("-n0", "-onew"),
        ("-onew.h5",),
        ("-oring.csv", "--force"),
        ("-omissing/new",),
        ("-onew", "--sampler=none"),
    ],
)
def test_bad_draw_options_write_nothing(mgmoments, tmp_path, options):
    before = (tmp_path / "ring.csv").read_bytes()
    mgmoments("draw", "ring.csv", *options, status=2)
    assert [path.name for path in tmp_path.iterdir()] == ["ring.csv"]
    assert (tmp_path / "ring.csv").read_bytes() == before


@pytest.mark.parametrize("command", ["edges", "communities", "test"])
@pytest.mark.parametrize("name", ["x.gexf", "x.tsv", "x.csv.gz", "x.h5"])
def test_csv_is_never_written_under_another_formats_name(mgmoments, tmp_path, command, name):
    assert "end in .csv" in mgmoments(command, "ring.csv", "-o", name, status=2).stderr
    assert not (tmp_path / name).exists()


def test_a_folder_is_never_given_a_files_name(mgmoments, tmp_path):
    assert "folder" in mgmoments("run", "quick", "-o", "out.json", status=2).stderr
    assert not (tmp_path / "out.json").exists()


def test_observed_statistics_equal_igraphs(mgmoments, tmp_path):
    karate = networkx.karate_club_graph()
    write_edges(tmp_path / "karate.csv", karate.edges(data="weight"))
    clubs = dict(karate.nodes(data="club"))
    (tmp_path / "clubs.csv").write_text("".join(f"{n},{club}\n" for n, club in clubs.items()))
    command = ("test", "karate.csv", "-n", 99, "--null", "omega0", "--partition", "clubs.csv")
    command += ("--statistic", "assortativity,triangles,clustering,distinct_edges,max_weight")
    result = mgmoments.json(*command, "-o", "values.csv", "--threads", 1)
    assert mgmoments.json(*command, "--threads", 3) == result

    simple = igraph.Graph(list(karate.edges))
    multi = igraph.Graph(
        [(a, b) for a, b, count in karate.edges(data="weight") for _ in range(count)]
    )
    tests = result["statistics"]
    observed = {name: test["observed"] for name, test in tests.items()}
    assert observed == pytest.approx(
        {
            "assortativity": multi.assortativity_degree(directed=False),
            "triangles": len(simple.cliques(3, 3)),
            "clustering": simple.transitivity_undirected(),
            "distinct_edges": 78,
            "max_weight": 7,
            "partition_modularity": multi.modularity([int(c == "Officer") for c in clubs.values()]),
        },
        rel=1e-12,
    )
    assert tests["partition_modularity"]["p_upper"] == 0.01
    values = rows_of((tmp_path / "values.csv").read_text())
    for name, test in tests.items():
        assert sum(float(row[name]) for row in values) / 99 == pytest.approx(test["mean"])


def test_an_undefined_statistic_is_shown_as_such(mgmoments, tmp_path):
    write_edges(
        tmp_path / "square.csv", [("a", "b", 1), ("b", "c", 1), ("c", "d", 1), ("d", "a", 1)]
    )
    command = ("test", "square.csv", "-n", 20, "--statistic", "assortativity,max_weight")
    command += ("--model", "multigraph")
    tests = mgmoments.json(*command)["statistics"]
    assert list(tests) == ["assortativity", "max_weight"]
    assert tests["assortativity"]["p_value"] is None
    assert "nan" not in mgmoments(*command).stdout.lower()
    assert "triangles" in mgmoments("test", "square.csv", "--statistic", "girth", status=2).stderr
