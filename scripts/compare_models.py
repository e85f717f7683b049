"""Ground truths and draws on one thread: mgmoments against every peer that samples the same law.

Usage: python scripts/compare_models.py [--only truth|draws] [NAME[:LAW[:keep]] ...]

It needs conda-forge's networkit, python-igraph, graph-tool-base, h5py, r-vegan and r-backbone. A
NAME is one of data/degrees, data/margins or SYNTHETIC, or a file of degrees. LAW is simple unless
given, and `keep` keeps loops.

Our times are of whole processes, with reading and warm-up. A peer starts from one of our draws,
and only its rewiring is timed. For a ground truth, see series.py. For draws, let r be the
correlation of the entries from one step to the next, among all pairs or among the hubs'. The
slowest statistic then needs at least (1 + r) / (1 - r) steps for each effective draw, and
log 0.02 / log r for draws as far apart as ours.
"""

import argparse
import itertools
import random
import tempfile
from pathlib import Path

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
from peers import Model, exact_stub_draw, peers_for
from series import Series

# Nodes, edges, the exponent of the Pareto law from which nodes draw their activity, and whether
# the edges are directed.
SYNTHETIC = {
    "small": (300, 2_000, 2.0, False),
    "dense": (500, 60_000, 4.0, False),
    "heavy-tailed": (10_000, 50_000, 1.3, False),
    "million": (200_000, 1_030_000, 1.6, False),
    "directed-dense": (1_000, 30_000, 2.0, True),
    "directed-sparse": (10_000, 60_000, 1.6, True),
}


def degrees_path(name: str) -> Path:
    if name not in SYNTHETIC:
        margins = list((ROOT / "data/margins").glob(f"{name}.csv*"))
        return margins[0] if margins else sequence_path(name)
    nodes, edges, exponent, is_directed = SYNTHETIC[name]
    generator = np.random.default_rng(1)
    activity = generator.pareto(exponent, nodes) + 1
    ends = generator.choice(nodes, (edges, 2), p=activity / activity.sum())
    pairs = np.unique((ends if is_directed else np.sort(ends))[ends[:, 0] != ends[:, 1]], axis=0)
    path = ROOT / "build/shapes" / f"{name}.txt"
    path.parent.mkdir(parents=True, exist_ok=True)
    if is_directed:
        sides = np.column_stack([np.bincount(side, minlength=nodes) for side in pairs.T])
        np.savetxt(path, sides, "%d", ",", header="out_degree,in_degree", comments="")
    else:
        np.savetxt(path, np.bincount(pairs.ravel()), fmt="%d")
    return path


def read_draw(file: Path, model: Model) -> Integers:
    """A row for each edge. A bipartite graph's columns are numbered after its rows."""
    table = np.loadtxt(file, np.int64, delimiter=",", skiprows=1, usecols=(0, 1, 2))
    edges = np.repeat(table[:, :2], table[:, 2], axis=0)
    if model.shape == "bipartite":
        edges[:, 1] += edges[:, 0].max() + 1
    return edges


def squared_change(first: Integers, second: Integers, model: Model) -> Reals:
    """Over all pairs, and among the nodes of highest degree that have a fifth of the ends."""
    both = np.concatenate([first, second])
    both = both if model.is_directed else np.sort(both)
    keys, pair = np.unique(both @ np.array([1 << 32, 1]), return_inverse=True)
    squares = np.bincount(pair, np.repeat([1, -1], len(first))) ** 2
    among_hubs = np.ones(len(keys), bool)
    for side, nodes in enumerate([keys >> 32, keys & 0xFFFFFFFF]):
        ends = first[:, side] if model.is_directed else first.ravel()
        degrees = np.bincount(ends)
        among_hubs &= degrees[nodes] >= np.quantile(degrees[ends], 0.8)
    return np.array([squares.sum(), squares[among_hubs].sum()])


def mean_change(graphs: list[Integers], model: Model) -> Reals:
    changes: Reals = np.mean([squared_change(*two, model) for two in itertools.pairwise(graphs)], 0)
    return changes


def compare(case: str, options: argparse.Namespace, folder: Path) -> None:
    name, law, loops = [*case.split(":"), *["simple", "drop"][case.count(":") :]]
    flags = ["--model", law, "--loops", loops, "--threads", 1]
    path = degrees_path(name)
    run_program("draw", path, *flags, "-o", folder / "first")
    first = next((folder / "first").iterdir())
    lines = first.read_text().splitlines()
    shape = lines[1].rsplit(",", 1)[1] if lines[0].endswith("type") else "undirected"
    model = Model(shape, law, loops == "keep")
    start = read_draw(first, model)
    steps = int(np.clip(options.proposals // len(start), 3, 1000))
    run_program("draw", path, *flags, "-n", min(steps, 100), "-o", folder / "draws")
    by_chance = mean_change(
        [read_draw(file, model) for file in (folder / "draws").iterdir()], model
    )

    truth = None
    if options.only != "draws":
        sampled = run_program("sample", path, *flags, "-o", folder / "truth.h5")
        assert sampled.output["converged"]
        truth = Truth(folder / "truth.h5")
    for_mean, for_both, for_draw, for_spaced = {}, {}, {}, {}
    cells = len(np.unique(start[:, 0])) * len(np.unique(start[:, 1]))
    for label, peer in peers_for(model, cells).items():
        graphs, step = peer(start, model, steps)
        moved = mean_change([start, *graphs], model)[by_chance > 0] / by_chance[by_chance > 0]
        for_draw[label] = step * max(1, 2 / moved.min() - 1)
        for_spaced[label] = step * max(1, np.log(0.02) / np.log(max(1 - moved.min(), 0.02)))
        if truth:
            series = Series(truth)
            for graph in [start, *graphs]:
                series.add(graph - np.array([0, truth.first_column]))
            for_mean[label], for_both[label] = step * np.array(series.sweeps_needed(0.001, 0.01))

    def report(job: str, sampler: str, ours: float, theirs: dict[str, float]) -> None:
        peers = ", ".join(
            f"{peer} {theirs[peer]:.3g}" for peer in sorted(theirs, key=theirs.__getitem__)
        )
        row = [case, f"{len(start):,}", job, sampler, f"{ours:.3g}", peers]
        print("|", " | ".join(row), f"| {min(theirs.values()) / ours:,.1f} |", flush=True)

    if truth:
        report("truth, peers' mean", sampled.output["method"], sampled.cpu_seconds, for_mean)
        report("truth", sampled.output["method"], sampled.cpu_seconds, for_both)
    if options.only == "truth":
        return
    draws = options.draws or max(1000, 30_000_000 // len(start))
    table = folder / "values.csv"
    statistic = ["--statistic", "assortativity", "-n", draws, "-o", table]
    tested = run_program("test", first, *flags, *statistic)
    chains = tested.output["chains"]
    sampler, seconds = tested.output["sampler"], tested.cpu_seconds / draws
    if chains == 0:
        report("exact draw", sampler, seconds, dict([exact_stub_draw(start, model, draws // 10)]))
        return
    values = np.loadtxt(table, delimiter=",", skiprows=1)[:, 1:]
    report("effective draw", sampler, seconds * autocorrelation_times(values, chains)[0], for_draw)
    report("spaced draw", sampler, seconds, for_spaced)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=["polblogs", "senate108", "macaque"])
    parser.add_argument("--proposals", type=int, default=1_000_000, help="of each peer, on each")
    parser.add_argument("--draws", type=int, help="by default 1,000, or more of a small graph")
    parser.add_argument("--only", choices=["truth", "draws"])
    options = parser.parse_args()
    random.seed(1)
    print("| case | edges | CPU s of a | sampler | mgmoments | peers | ratio |")
    print("|---" * 7 + "|")
    for case in options.cases:
        with tempfile.TemporaryDirectory() as folder:
            compare(case, options, Path(folder))


if __name__ == "__main__":
    main()
