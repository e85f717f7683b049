import csv
import gzip
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import h5py
import igraph
import networkx as nx
import numpy as np
import pytest
import scipy.io
import scipy.sparse

SIZES = ("nodes", "edges", "loops_dropped", "max_degree")


def sizes(summary):
    return [summary[key] for key in SIZES]


def test_real_files_read_as_expected(mgmoments, shared):
    folder = shared / "data/files"
    with (folder / "expected.tsv").open(newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        path = folder / row["file"]
        if row["refusal_names"]:
            message = mgmoments("info", path, status=2).stderr
            assert row["refusal_names"] in message.replace(str(path), "").lower(), message
        if row["nodes"]:
            summary = mgmoments.json("info", path, *row["flags"].split())
            assert sizes(summary) == [int(row[key]) for key in SIZES], path


CASES = Path(__file__).parents[1] / "data/reading"
with (CASES / "expected.tsv").open(newline="") as cases:  # its rows are model-labelled
    ROWS = list(csv.DictReader(cases, delimiter="\t"))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['file']} {row['flags']}")
def test_an_input_reads_as_stated_or_is_refused_for_its_cause(mgmoments, request, row):
    path = CASES / row["file"]
    if row["file"].startswith("shared:"):
        path = request.getfixturevalue("shared") / "data/files" / row["file"].partition(":")[2]
    flags, cause = row["flags"].split(), row["or_refusal_names"]
    command = [mgmoments.path, "info", path, "--json", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        keys = ("nodes", "edges", "shape", "law")
        assert [str(json.loads(done.stdout)[key]) for key in keys] == [row[key] for key in keys]
    else:
        assert done.returncode == 2
        assert cause, done.stderr
        assert cause in done.stderr.replace(str(path), "").lower()


def test_a_suite_takes_a_toml_date(mgmoments, tmp_path):
    (tmp_path / "e.csv").write_text(
        "from,to,date\na,b,2020-01-01\nb,c,2020-02-01\nc,d,2020-02-02\n"
    )
    for date in "2020-01-15", "2020-01-15T10:00:00+01:00":
        suite = f'[[case]]\nname = "c"\ninput = "e.csv"\nfrom_time = {date}\n'
        (tmp_path / "s.toml").write_text(suite)
        mgmoments("run", "s.toml", "-o", "out", "--force")
        assert "2 of 3 records" in mgmoments.json("info", "out/c.h5")["input_reading"]


def test_a_matrix_behind_an_hdf5_user_block_is_scored(mgmoments, tmp_path):
    (tmp_path / "s.toml").write_text('[[case]]\nname = "c"\ndegrees = [2, 2, 2, 2]\n')
    mgmoments("run", "s.toml", "-o", "out")
    scores = []
    for size in 0, 512, 2048:
        with h5py.File(tmp_path / "m.h5", "w", userblock_size=size) as file:
            file["omega"] = 0.5 * (1 - np.eye(4))
        table = mgmoments("compare", "out/c.h5", "--estimate", "mine=m.h5").stdout
        scores.append(next(line for line in table.splitlines() if "mine" in line))
    assert scores == [scores[0]] * 3


def test_the_papers_subset_comes_out_of_the_simplex_files(mgmoments, shared):
    folder = shared / "data/contact-high-school"
    assert sizes(mgmoments.json("info", folder, "--from-time", 1386330122)) == [268, 10026, 0, 563]
    assert sizes(mgmoments.json("info", folder)) == [327, 189928, 0, 4655]


def test_standard_input_may_be_gzipped(mgmoments, root):
    for name in ("gephi.csv", "graph.graphml", "pajek.net"):
        packed = gzip.compress((root / "tests/data/networks" / name).read_bytes())
        done = mgmoments("info", "-", "--json", input=packed, text=False)
        assert b'"edges": 7' in done.stdout
        assert hashlib.sha256(packed).hexdigest().encode() in done.stdout


def test_a_bad_option_is_refused(mgmoments, root):
    done = mgmoments("info", root / "tests/data/networks/snap.txt", "--weight-unit=-1", status=2)
    assert "--weight-unit" in done.stderr
    assert done.stdout == ""


def with_igraph(kind):
    def write(graph, path):
        igraph.Graph.TupleList(graph.edges(data="weight"), weights=True).write(path, format=kind)

    return write


WRITERS = {
    "networkx.edgelist": nx.write_edgelist,
    "networkx.txt": nx.write_weighted_edgelist,
    "networkx.gml": nx.write_gml,
    "networkx.graphml": nx.write_graphml,
    "networkx.gexf": nx.write_gexf,
    "networkx.net": nx.write_pajek,
    "igraph.gml": with_igraph("gml"),
    "igraph.graphml": with_igraph("graphml"),
    "igraph.net": with_igraph("pajek"),
    "igraph.ncol": with_igraph("ncol"),
    "numpy.txt": lambda graph, path: np.savetxt(path, nx.to_numpy_array(graph)),
    "dense.mtx": lambda graph, path: scipy.io.mmwrite(path, nx.to_numpy_array(graph)),
    "general.mtx": lambda graph, path: scipy.io.mmwrite(
        path, scipy.sparse.coo_matrix(nx.to_numpy_array(graph)), symmetry="general"
    ),
}


@pytest.mark.parametrize("name", WRITERS)
def test_files_written_by_other_libraries(mgmoments, tmp_path, name):
    graph = nx.relabel_nodes(nx.gnm_random_graph(25, 120, seed=1), str)
    for index, (source, target) in enumerate(graph.edges):
        graph[source][target]["weight"] = 1 + index % 4
    WRITERS[name](graph, str(tmp_path / name))
    largest = max(degree for _, degree in graph.degree(weight="weight"))
    assert sizes(mgmoments.json("info", name)) == [25, 300, 0, largest]


def directed_graph():
    graph = nx.relabel_nodes(nx.gnm_random_graph(12, 40, seed=1, directed=True), str)
    graph.add_edge("3", "3")
    nx.set_edge_attributes(graph, 2, "weight")
    return graph


@pytest.mark.parametrize("name", [n for n in WRITERS if not n.startswith("igraph")])
def test_directions_and_loops_written_by_other_libraries(mgmoments, tmp_path, name):
    WRITERS[name](directed_graph(), str(tmp_path / name))
    is_bare_list = name in ("networkx.edgelist", "networkx.txt")
    flags = ["--shape", "directed"] if is_bare_list else []
    summary = mgmoments.json("info", name, "--loops", "keep", *flags)
    assert [summary[key] for key in ("shape", "nodes", "edges")] == ["directed", 12, 82]


@pytest.mark.parametrize("kind", ["gml", "graphml", "pajek", "edgelist"])
@pytest.mark.filterwarnings("ignore:The boolean vertex attribute")
def test_two_sides_written_by_igraph(mgmoments, tmp_path, kind):
    igraph.Graph.Full_Bipartite(3, 4).write(str(tmp_path / "g"), format=kind)
    assert "7 nodes (3 by 4), 12 edges" in mgmoments.json("info", "g")["input_reading"]


# A child's peak starts at its parent's, so a small process must start the program.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def test_memory_follows_the_pairs_not_the_lines(mgmoments, tmp_path):
    def peak_memory(repeats):
        path = tmp_path / "edges.txt"
        with path.open("w") as file:
            for _ in range(repeats):
                file.write("1 2\n2 3\n3 1\n3 4\n" * 25_000)
        command = [sys.executable, "-c", PEAK_MEMORY, mgmoments.path, "info", path]
        # Freed memory waits in a quarantine under AddressSanitizer.
        environment = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=1"}
        return int(subprocess.check_output(command, env=environment))

    assert peak_memory(30) < 1.2 * peak_memory(2)
