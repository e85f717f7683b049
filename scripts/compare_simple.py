"""Simple graphs on one thread: mgmoments against NetworKit, igraph and graph-tool.

Usage: python scripts/compare_simple.py [--seconds S] [--draws N] [--only truth|draws] [NAME ...]

It needs conda-forge's networkit, python-igraph, graph-tool-base and h5py. A NAME is one of
data/degrees, one of SYNTHETIC, or a file of degrees.

Our times are of whole processes, with reading and warm-up. A peer starts from one of our draws,
and only its rewiring is timed, in one long call. Its step is m proposals, or one global round of
curveball. For a ground truth, see series.py. For draws, let r be the share of edges that outlast a
step, beyond chance, among all pairs or among the hubs'. The slowest statistic then needs at least
(1 + r) / (1 - r) steps for each effective draw.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import igraph
import networkit
import numpy as np
from measuring import (
    ROOT,
    Integers,
    Reals,
    Truth,
    autocorrelation_times,
    run_program,
    sequence_path,
)
from rewiring import graph_of, rewire
from series import Series

# Nodes, edges, and the exponent of the Pareto law from which nodes draw their activity.
SYNTHETIC = {
    "small": (300, 2_000, 2.0),
    "dense": (500, 60_000, 4.0),
    "heavy-tailed": (10_000, 50_000, 1.3),
    "million": (200_000, 1_030_000, 1.6),
}
LEAST_STEPS = 3

# From a graph's edges and a number of steps, to the next graph and the CPU seconds of one step.
Peer = Callable[[Integers, int], tuple[Integers, float]]


def timed(work: Callable[[], object], steps: int) -> float:
    before = time.process_time()
    work()
    return (time.process_time() - before) / steps


def networkit_peer(algorithm: Callable[[networkit.Graph, int], networkit.base.Algorithm]) -> Peer:
    def run(edges: Integers, steps: int) -> tuple[Integers, float]:
        graph = networkit.Graph(int(edges.max()) + 1)
        graph.addEdges(tuple(np.ascontiguousarray(edges.T, dtype=np.uint64)))
        chain = algorithm(graph, steps)
        seconds = timed(chain.run, steps)
        return np.array(list(chain.getGraph().iterEdges())), seconds

    return run


def by_igraph(edges: Integers, steps: int) -> tuple[Integers, float]:
    graph = igraph.Graph(edges=edges)
    seconds = timed(lambda: graph.rewire(steps * len(edges)), steps)
    return np.array(graph.get_edgelist()), seconds


def by_graph_tool(edges: Integers, steps: int) -> tuple[Integers, float]:
    graph = graph_of(
        np.column_stack([edges, np.ones(len(edges), np.int64)]), random.getrandbits(30)
    )
    seconds = rewire(graph, steps, simple=True)
    return graph.get_edges().astype(np.int64), seconds


PEERS: dict[str, Peer] = {
    "EdgeSwitching": networkit_peer(
        lambda graph, steps: networkit.randomization.EdgeSwitching(graph, steps, False)
    ),
    "GlobalCurveball": networkit_peer(
        lambda graph, steps: networkit.randomization.GlobalCurveball(graph, steps, False, False)
    ),
    "igraph": by_igraph,
    "graph-tool": by_graph_tool,
}


def degrees_path(name: str) -> Path:
    if name not in SYNTHETIC:
        return sequence_path(name)
    nodes, edges, exponent = SYNTHETIC[name]
    generator = np.random.default_rng(1)
    activity = generator.pareto(exponent, nodes) + 1
    ends = np.sort(generator.choice(nodes, (edges, 2), p=activity / activity.sum()))
    pairs = np.unique(ends[ends[:, 0] != ends[:, 1]], axis=0)
    path = ROOT / "build/shapes" / f"{name}.txt"
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, np.bincount(pairs.ravel()), fmt="%d")
    return path


def shared_edges(first: Integers, second: Integers) -> Reals:
    """All of them, and those within the nodes of highest degree that have a fifth of the ends."""
    degrees = np.bincount(first.ravel())
    is_hub = degrees >= np.quantile(degrees[first], 0.8)
    ours, theirs = (np.sort(edges) @ np.array([1 << 32, 1]) for edges in (first, second))
    shared = np.isin(ours, theirs)
    return np.array([shared.sum(), (shared & is_hub[first].all(axis=1)).sum()], dtype=float)


def follow(
    peer: Peer, starts: list[Integers], series: Series | None, seconds: float
) -> tuple[float, float]:
    """The CPU seconds of a step, and of an effective draw."""
    graph, kept, present = starts[0], list[Reals](), list[Reals]()
    deadline = time.process_time() + seconds
    if series:
        series.add(graph)
    while len(kept) < LEAST_STEPS or time.process_time() < deadline:
        moved, _ = peer(graph, 1)
        kept.append(shared_edges(graph, moved))
        present.append(shared_edges(graph, graph))
        graph = moved
        if series:
            series.add(graph)
    by_chance = shared_edges(*starts)
    lasting = (np.mean(kept, axis=0) - by_chance) / (np.mean(present, axis=0) - by_chance)
    correlation = float(lasting.max())
    step = peer(graph, max(10, len(kept)))[1]
    return step, step * (1 + correlation) / (1 - correlation)


def compare(name: str, options: argparse.Namespace, folder: Path) -> None:
    simple = [degrees_path(name), "--model", "simple", "--threads", 1]
    run_program("draw", *simple, "-n", 2, "-o", folder / "draws")
    files = sorted((folder / "draws").iterdir())
    starts = [np.loadtxt(file, np.int64, delimiter=",", skiprows=1)[:, :2] for file in files]

    truth = None
    if options.only != "draws":
        sampled = run_program("sample", *simple, "-o", folder / "truth.h5")
        assert sampled.output["converged"]
        truth = Truth(folder / "truth.h5")
    for_truth, for_draw = {}, {}
    for label, peer in PEERS.items():
        series = Series(truth.class_of, truth) if truth else None
        step, for_draw[label] = follow(peer, starts, series, options.seconds)
        if series:
            for_truth[label] = step * series.sweeps_needed(0.001, 0.01)[0]

    def report(job: str, sampler: str, ours: float, theirs: dict[str, float]) -> None:
        cells = [f"{seconds:.3g}" for seconds in (ours, *theirs.values())]
        row = [name, f"{len(starts[0]):,}", job, sampler, *cells]
        print("|", " | ".join(row), f"| {min(theirs.values()) / ours:,.1f} |", flush=True)

    if truth:
        report("truth", sampled.output["method"], sampled.cpu_seconds, for_truth)
    if options.only != "truth":
        table = folder / "values.csv"
        statistic = ["--statistic", "assortativity", "-n", options.draws, "-o", table]
        tested = run_program("test", files[0], *simple[1:], *statistic)
        values = np.loadtxt(table, delimiter=",", skiprows=1)[:, 1:]
        effective = options.draws / autocorrelation_times(values, tested.output["chains"])[0]
        report("draw", tested.output["sampler"], tested.cpu_seconds / effective, for_draw)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["polblogs", "facebook-ego", *SYNTHETIC])
    parser.add_argument("--seconds", type=float, default=2, help="of each peer, on each")
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--only", choices=["truth", "draws"])
    options = parser.parse_args()
    networkit.setNumberOfThreads(1)
    networkit.setSeed(1, False)
    random.seed(1)
    print("| degrees | edges | CPU s of a | sampler | mgmoments |", " | ".join(PEERS), "| ratio |")
    print("|---" * (6 + len(PEERS)) + "|")
    for name in options.names:
        with tempfile.TemporaryDirectory() as folder:
            compare(name, options, Path(folder))


if __name__ == "__main__":
    main()
