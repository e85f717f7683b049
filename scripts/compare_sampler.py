"""CPU time to a ground truth: the whole `mgmoments sample` process against graph-tool.

Usage: python3 scripts/compare_sampler.py [--seconds S] [--mean-error E --max-error E] [NAME ...]

graph-tool runs for a few seconds, and its time is scaled by 1/sqrt(t). Every choice favours it:
it starts from one of our draws, so it has no warm-up; only its rewiring is timed; and the
autocorrelation time of each size of entry is the larger of two figures that cannot exceed it.
One is the squared error that the run really ended with. The other is (1 + r) / (1 - r), where
r is the correlation from sweep to sweep, which a short run measures even on the slowest entries.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from measuring import MULTIGRAPHS, Truth, run_program, sequence_path
from rewiring import graph_of, rewire
from series import Series

PAPERS_DATA = "high-school-subset"
LEAST_SWEEPS = 3


def follow_graph_tool(start: Path, series: list[Series], seconds: float) -> float:
    """Returns the CPU seconds of a sweep, from a call long enough to hide its set-up."""
    graph = graph_of(np.loadtxt(start, dtype=np.int64, delimiter=",", skiprows=1)[:, 1:])
    deadline = time.process_time() + seconds
    while True:
        edges = graph.get_edges().astype(np.int64)
        for one in series:
            one.add(edges)
        if series[0].sweeps >= LEAST_SWEEPS and time.process_time() > deadline:
            return rewire(graph, max(LEAST_SWEEPS, series[0].sweeps // 4))
        rewire(graph, 1)


def gains(truth: Truth, graphs: float) -> tuple[float, float]:
    """How many times fewer draws the mean error needs with pooling, and with the controls."""
    spread = truth["sigma"] / truth["omega"]
    pooled = truth.mean(spread / np.sqrt(truth.pairs))
    controlled = truth.mean(truth["omega_se"] / truth["omega"]) * np.sqrt(graphs)
    return (truth.mean(spread) / pooled) ** 2, float(pooled / controlled) ** 2


def compare_swap(path: Path, result: Path, sweep_seconds: float) -> None:
    """A draw of `swap` is two sweeps. Its time includes measuring, and graph-tool's does not."""
    options = ["--sampler", "swap", "--threads", 1, "--time-limit", 2]
    ours = run_program("sample", path, "-o", result, *options)
    run = ours.output["runs"][0]
    sweeps = 2 * run["chains"] * (run["warm_up_draws"] + run["draws"]) / ours.output["cpu_seconds"]
    print(
        f"swap: {sweeps * ours.output['edges'] / 1e6:.1f} M proposals/s, "
        f"{sweeps * sweep_seconds:.0f}x graph-tool's",
        file=sys.stderr,
    )


def compare(name: str, mean_error: float, max_error: float, seconds: float) -> None:
    path = sequence_path(name)
    with tempfile.TemporaryDirectory() as folder:
        result, start = Path(folder, "truth.h5"), Path(folder, "start.csv")
        ours = run_program(
            "sample", path, "-o", result, "--mean-error", mean_error, "--max-error", max_error
        )
        assert ours.output["converged"]
        truth = Truth(result)
        series = {"pooled": Series(truth)}
        if name == PAPERS_DATA:
            series["as it is"] = Series(truth, pooled=False)
        run_program("draw", path, "-n", 1, "-o", start)
        sweep_seconds = follow_graph_tool(start, list(series.values()), seconds)
        if name == PAPERS_DATA:
            compare_swap(path, Path(folder, "swap.h5"), sweep_seconds)

    run = ours.output["runs"][0]
    pooling, controls = gains(truth, run["chains"] * run["draws"])
    for label, one in series.items():
        for_mean, for_both = (sweep_seconds * n for n in one.sweeps_needed(mean_error, max_error))
        print(
            f"| {path.stem} | {ours.output['method']} "
            f"| {100 * mean_error:g}%, {100 * max_error:g}% "
            f"| {ours.cpu_seconds:.3g} | {ours.wall_seconds:.3g} | {ours.peak_mebibytes:,.0f} "
            f"| {label} | {ours.output['edges'] / sweep_seconds / 1e6:.2f} "
            f"| {for_mean:.2g} | {for_both:.2g} "
            f"| {for_mean / ours.cpu_seconds:.2g} | {for_both / ours.cpu_seconds:.2g} "
            f"| {pooling:.2g} | {controls:.2g} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=MULTIGRAPHS)
    parser.add_argument("--seconds", type=float, default=10, help="of graph-tool, on each")
    parser.add_argument("--mean-error", type=float)
    parser.add_argument("--max-error", type=float)
    options = parser.parse_args()
    print(
        "| sequence | sampler | mean, largest se/ω | CPU s | wall s | MiB | graph-tool "
        "| M proposals/s | s for the mean | s for both | ratio, mean | ratio, both "
        "| gain of pooling | gain of controls |"
    )
    print("|---" * 14 + "|")
    for name in options.names:
        mean_error, max_error = (0.001, 0.01) if name == PAPERS_DATA else (0.005, 0.05)
        compare(
            name, options.mean_error or mean_error, options.max_error or max_error, options.seconds
        )


if __name__ == "__main__":
    main()
