"""Effective draws per CPU second on one thread: `mgmoments draw` against graph-tool.

Usage: python3 scripts/compare_draws.py [--draws N] [--seconds S] [DEGREES.txt]

A sampler's effective draws are those of its slowest statistic. Our time includes warm-up and
writing the edge lists. graph-tool starts from one of our draws, and only its rewiring is timed.
Its figure is an upper bound: a reversible chain with correlation r from one sample to the next
needs at least (1 + r) / (1 - r) samples for each effective one.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from measuring import Integers, Reals, autocorrelation_times, run_program, sequence_path
from rewiring import graph_of, rewire

STATISTICS = ["top pair's weight", "distinct pairs", "sum of squared weights", "degree products"]
SWEEPS_PER_SAMPLE = 20


def measure(edges: Integers, degrees: Integers) -> list[float]:
    """`edges` has a source, target, weight row for each distinct pair, with source < target."""
    source, target, weight = edges.T
    first, second = sorted(np.argsort(degrees)[-2:])
    return [
        float(weight[(source == first) & (target == second)].sum()),
        float(len(edges)),
        float((weight**2).sum()),
        float((weight * degrees[source] * degrees[target]).sum()),
    ]


def our_draws(path: Path, count: int) -> tuple[list[Integers], int, float]:
    """The draws, the number of chains that take turns in them, and the CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "draws.csv")
        done = run_program("draw", path, f"-n{count}", f"-o{table}", "--threads=1")
        rows = np.loadtxt(table, dtype=np.int64, delimiter=",", skiprows=1)
    draws = np.split(rows[:, 1:], np.flatnonzero(np.diff(rows[:, 0])) + 1)
    return draws, done.output["chains"], done.cpu_seconds


def graph_tool_samples(start: Integers, degrees: Integers, budget: float) -> tuple[Reals, float]:
    graph = graph_of(start)
    samples = [measure(start, degrees)]
    seconds = 0.0
    while seconds < budget:
        seconds += SWEEPS_PER_SAMPLE * rewire(graph, SWEEPS_PER_SAMPLE)
        pairs, weights = np.unique(np.sort(graph.get_edges()), axis=0, return_counts=True)
        samples.append(measure(np.column_stack([pairs, weights]).astype(np.int64), degrees))
    return np.array(samples), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=20, help="graph-tool's share")
    parser.add_argument("degrees", nargs="?", type=sequence_path, default="high-school-subset")
    arguments = parser.parse_args()
    degrees = np.loadtxt(arguments.degrees, dtype=np.int64)

    draws, chains, our_seconds = our_draws(arguments.degrees, arguments.draws)
    values = np.array([measure(draw, degrees) for draw in draws])
    ours = len(draws) / autocorrelation_times(values, chains) / our_seconds

    samples, seconds = graph_tool_samples(draws[0], degrees, arguments.seconds)
    drop = np.minimum(1, (np.diff(samples, axis=0) ** 2).mean(axis=0) / (2 * values.var(axis=0)))
    theirs = (len(samples) - 1) * drop / (2 - drop) / seconds

    print(f"{len(draws)} draws from {chains} chains in {our_seconds:.2f} s\n")
    print("| effective draws per second | mgmoments | graph-tool, at most | ratio |")
    print("|---|--:|--:|--:|")
    rows = [*zip(STATISTICS, ours, theirs, strict=True), ("slowest", min(ours), min(theirs))]
    for name, our_rate, their_rate in rows:
        print(f"| {name} | {our_rate:.3g} | {their_rate:.3g} | {our_rate / their_rate:,.0f} |")


if __name__ == "__main__":
    main()
