"""Times `test` and `overlaps` against vegan, backbone and igraph, on one thread each, and
counts false discoveries.

Needs igraph, and Rscript with vegan and backbone on the PATH. The networks are draws with the
margins in data/margins. Our times are of the whole process; a peer's cover only its draws and
statistics.
"""

import argparse
import csv
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import igraph
import numpy as np
from measuring import PROGRAM, ROOT, Reals, autocorrelation_times, least_cpu_seconds, run_program

ONE_THREAD = ("--threads", 1)
CONNECTED_TRIADS = slice(3, None)

READ_TABLE = """
edges <- read.csv(commandArgs(TRUE)[1], colClasses = "character")
x <- unclass(table(edges[[1]], edges[[2]]))
draws <- as.integer(commandArgs(TRUE)[2])
cpu <- function(work) sum(system.time(work)[1:2])
"""
OECOSIMU = """
suppressMessages(library(vegan))
s_squared <- function(m) { s <- tcrossprod(m); mean(s[lower.tri(s)]^2) }
cat(cpu(oecosimu(x, s_squared, "curveball", nsimul = draws, thin = 5 * nrow(x), burnin = 1000)))
"""
FDSM = """
suppressMessages(library(backbone))
sink("/dev/null")
seconds <- cpu(found <- backbone_from_projection(x, model = "fdsm", trials = draws,
                                                 missing_as_zero = TRUE, backbone_only = FALSE))
sink()
p <- found$pvalues$upper
cat(seconds, "\\n")
cat(paste(rownames(x)[row(p)], rownames(x)[col(p)], p)[row(p) != col(p)], sep = "\\n")
"""


def run_r(code: str, network: Path, draws: int) -> list[str]:
    command = ["Rscript", "-e", READ_TABLE + code, str(network), str(draws)]
    # Idle threads of R's BLAS spin, which would count as the peer's time.
    serial = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(command, env=serial, capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


def drawn_network(name: str, folder: Path) -> Path:
    margins = next((ROOT / "data/margins").glob(f"{name}.csv*"))
    command = [PROGRAM, "draw", str(margins), "--model", "simple", "-o", str(folder / name)]
    subprocess.run(command, capture_output=True, check=True)
    return folder / name / "draw-0.csv"


def read_rows(path: Path) -> list[dict[str, str]]:
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def report(task: str, ours: float, peer: str, theirs: float) -> None:
    print(f"{task}: {1e6 * ours:.3g} us a draw; {peer} {1e6 * theirs:.4g} us; {theirs / ours:.0f}x")


def against_vegan(network: Path) -> None:
    draws, peer_draws = 2_000_000, 50_000
    ours = run_program("test", network, "--statistic", "s_squared", "-n", draws, *ONE_THREAD)
    theirs = float(run_r(OECOSIMU, network, peer_draws)[0])
    report("s_squared", ours.cpu_seconds / draws, "oecosimu", theirs / peer_draws)


def against_backbone(network: Path, folder: Path) -> None:
    draws, peer_draws = 10_000, 1000
    table = folder / "overlaps.csv"
    ours = run_program("overlaps", network, "-n", draws, "-o", table, "--force", *ONE_THREAD)
    seconds, *lines = run_r(FDSM, network, peer_draws)
    report("overlaps", ours.cpu_seconds / draws, "fdsm", float(seconds) / peer_draws)

    theirs = {(source, target): float(p) for source, target, p in map(str.split, lines)}
    scores = [
        (theirs[row["source"], row["target"]] - p)
        / np.hypot(float(row["p_se"]), np.sqrt(p * (1 - p) / peer_draws))
        for row in read_rows(table)
        if 0.01 < (p := float(row["p_upper"])) < 0.99
    ]
    spread = np.sqrt(np.mean(np.square(scores)))
    print(f"  {len(scores)} p-values differ by {spread:.2f} standard errors, in root mean square")


def igraph_effective_draw(graph: igraph.Graph, sweeps: int, draws: int) -> float:
    """CPU seconds, for the triad that forgets most slowly."""
    censuses = []

    def work() -> None:
        for _ in range(draws):
            graph.rewire(n=sweeps * graph.ecount())
            censuses.append(tuple(graph.triad_census())[CONNECTED_TRIADS])

    seconds = least_cpu_seconds(work, 1)
    return seconds / draws * slowest_time(np.array(censuses, dtype=float), 1)


def slowest_time(values: Reals, chains: int) -> float:
    return float(autocorrelation_times(values[:, values.std(axis=0) > 0], chains).max())


def against_igraph(network: Path, folder: Path) -> None:
    draws = 50_000
    values = folder / "census.csv"
    command = ("test", network, "--statistic", "triad_census", "-n", draws, *ONE_THREAD)
    ours = run_program(*command, "-o", values, "--force")
    censuses = np.loadtxt(values, delimiter=",", skiprows=1)[:, 1:]
    seconds = ours.cpu_seconds / draws * slowest_time(censuses, ours.output["chains"])
    ends = ((row["source"], row["target"]) for row in read_rows(network))
    graph = igraph.Graph.TupleList(ends, directed=True)
    best = min(igraph_effective_draw(graph, sweeps, 2000) for sweeps in (1, 2, 4))
    report("triad_census, effective", seconds, "igraph at its best spacing", best)


def large_overlaps(folder: Path) -> None:
    """Genes by tumours, say: uneven margins, and 500 rows that favour 100 of the columns."""
    random = np.random.default_rng(1)
    odds = np.outer(random.lognormal(-3.8, 1, 15_000), random.lognormal(0, 0.6, 1000))
    odds[:500, :100] *= 20
    table = random.random(odds.shape) < odds / (1 + odds)
    network = folder / "large.csv"
    rows = "".join(f"r{row},c{column},bipartite\n" for row, column in np.argwhere(table))
    network.write_text("source,target,type\n" + rows)
    used = run_program("overlaps", network, "--significant", "-o", folder / "kept.csv", *ONE_THREAD)
    found = {key: used.output[key] for key in ("node_pairs", "draws", "discoveries", "unresolved")}
    print(f"15,000 x 1,000: {used.cpu_seconds:.1f} s, {used.peak_mebibytes:.0f} MiB, {found}")


def false_discoveries(folder: Path) -> None:
    """On graphs from the null every discovery is false, so at most 5% of them should show any."""
    graphs = 100
    for command, degrees, model in [
        ("overlaps", "margins/montane-mammals.csv", "simple"),
        ("overlaps", "margins/macaque.csv", "simple"),
        ("overlaps", "margins/memmott1999.csv", "stubs"),
        ("edges", "degrees/high-school-subset.txt", "multigraph"),
    ]:
        drawn = folder / f"null-{Path(degrees).stem}"
        run_program("draw", ROOT / "data" / degrees, "--model", model, "-n", graphs, "-o", drawn)
        runs = (
            run_program(command, graph, "--model", model, "--significant", *ONE_THREAD)
            for graph in drawn.iterdir()
        )
        false = sum(run.output["discoveries"] > 0 for run in runs)
        print(f"{command} on {degrees}, {model}: {false} of {graphs} null graphs have a discovery")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", default=["vegan", "backbone", "igraph", "large", "null"]
    )
    parser.add_argument("--overlaps", type=Path, help="row,column pairs in place of senate108's")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts: dict[str, Callable[[], None]] = {
            "vegan": lambda: against_vegan(drawn_network("finches", folder)),
            "backbone": lambda: against_backbone(
                arguments.overlaps or drawn_network("senate108", folder), folder
            ),
            "igraph": lambda: against_igraph(drawn_network("macaque", folder), folder),
            "large": lambda: large_overlaps(folder),
            "null": lambda: false_discoveries(folder),
        }
        for part in arguments.parts:
            parts[part]()


if __name__ == "__main__":
    main()
