"""Times each feature through the command line and through Python, on a tiny and a large input.

Usage: compare_interfaces.py [--nodes N] [--repeats N] [--feature NAME]...

The module must be importable. The times are CPU milliseconds, the least of the repeats: the whole
process for the program, and the call alone for Python. Both start from the same file, on one
thread. The last rows time Python's reading of a graph that is already in memory, and
networkx listing its edges.
"""

import argparse
import contextlib
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import igraph
import networkx
import numpy as np
from measuring import PROGRAM, least_cpu_seconds

import mgmoments as mg

SUITE = 'estimators = ["omega0", "omega2"]\ndraws = 8\n[[case]]\ninput = "net.csv"\n'

# The command's arguments, and the call that does the same.
FEATURES: dict[str, tuple[str, Callable[[], object]]] = {
    "info": ("info net.csv", lambda: mg.read("net.csv")),
    "estimate": ("estimate net.csv", lambda: mg.estimate("net.csv")),
    "sample": (
        "sample net.csv -o truth.h5 --force --draws 8",
        lambda: mg.sample("net.csv", "truth.h5", force=True, draws=8),
    ),
    "compare": ("compare truth.h5", lambda: mg.compare("truth.h5")),
    "run": ("run suite.toml -o out", lambda: mg.run("suite.toml", "out")),
    "draw": ("draw net.csv -n 4", lambda: mg.draw("net.csv", 4)),
    "communities": ("communities net.csv", lambda: mg.communities("net.csv")),
    "edges": ("edges net.csv", lambda: mg.edges("net.csv")),
    "test": ("test net.csv -n 4", lambda: mg.test("net.csv", draws=4)),
    "overlaps": (
        "overlaps table.csv -n 4 -o pairs.csv --force",
        lambda: mg.overlaps("table.csv", draws=4),
    ),
    "backbone": (
        "edges net.csv --significant --fdr 0.5",
        lambda: mg.edges("net.csv", significant=True, fdr=0.5),
    ),
    "window": ("edges net.csv --window 1", lambda: mg.edges("net.csv", window=1)),
}


def write_network(nodes: int) -> None:
    """Four edges a node, between nodes of log-normal activity, at ten times. The table has a
    twentieth as many rows."""
    random = np.random.default_rng(7)
    activity = random.lognormal(0, 0.8, nodes)
    ends = random.choice(nodes, (4 * nodes, 2), p=activity / activity.sum())
    timed = np.column_stack([ends, random.integers(10, size=len(ends))])
    np.savetxt("net.csv", timed, "%d", ",", header="source,target,time", comments="")
    table = np.unique(ends % [nodes // 20 + 5, nodes], axis=0)
    np.savetxt("table.csv", table, "r%d,c%d", header="source,target", comments="")
    Path("suite.toml").write_text(SUITE)


def least_milliseconds(work: Callable[[], object], repeats: int) -> float:
    return 1000 * least_cpu_seconds(work, repeats)


def run_program(program: Path, arguments: str) -> None:
    quiet = subprocess.DEVNULL
    subprocess.run([program, *arguments.split()], stdout=quiet, stderr=quiet, check=True)


def time_features(program: Path, names: list[str], repeats: int) -> None:
    print(f"{'feature':12} {'program':>9} {'Python':>9} {'ratio':>6}")
    for name in names:
        arguments, call = FEATURES[name]
        if name == "compare" and "sample" not in names:
            FEATURES["sample"][1]()
        if name == "run":
            call()  # so that both sides find the truth, whose cost is in the row of sample
        theirs = least_milliseconds(partial(run_program, program, arguments), repeats)
        ours = least_milliseconds(call, repeats)
        print(f"{name:12} {theirs:9.1f} {ours:9.1f} {ours / theirs:6.2f}", flush=True)


def time_graphs_in_memory(repeats: int) -> None:
    graph = mg.read("net.csv").graph
    assert graph is not None
    ends = np.column_stack([graph.sources, graph.targets]).tolist()
    sources = {
        "SciPy": graph.to_scipy(),
        "igraph": igraph.Graph(ends, edge_attrs={"weight": graph.weights.tolist()}),
        "networkx": networkx.from_scipy_sparse_array(graph.to_scipy()),
        "pandas": graph.to_pandas(),
    }
    for name, source in sources.items():
        print(f"from {name:17} {least_milliseconds(partial(mg.read, source), repeats):9.1f}")
    for call, data in ("edges()", False), ("edges(data=True)", True):
        listing = partial(list_edges, sources["networkx"], data)
        print(f"list {call:17} {least_milliseconds(listing, repeats):9.1f}")


def list_edges(graph: networkx.Graph, data: bool) -> list[object]:
    return list(graph.edges(data=data))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=20_000, help="of the large input")
    parser.add_argument("--repeats", type=int, default=1, help="on the large input")
    parser.add_argument("--feature", action="append", choices=list(FEATURES))
    arguments = parser.parse_args()
    program = Path(PROGRAM).resolve()
    logging.getLogger("mgmoments").setLevel(logging.ERROR)
    # OpenMP has read its environment already, so start again if that is not yet set.
    if os.environ.get("OMP_NUM_THREADS") != "1":
        os.execve(
            sys.executable, [sys.executable, *sys.argv], os.environ | {"OMP_NUM_THREADS": "1"}
        )
    for nodes, repeats in [(30, 5), (arguments.nodes, arguments.repeats)]:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            print(f"\n{nodes} nodes, {4 * nodes} edges")
            write_network(nodes)
            time_features(program, arguments.feature or list(FEATURES), repeats)
            time_graphs_in_memory(repeats)


if __name__ == "__main__":
    main()
