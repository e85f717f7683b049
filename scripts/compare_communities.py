"""`mgmoments communities` against igraph's Leiden: modularity and CPU time on one thread.

Usage: python3 scripts/compare_communities.py [EDGES.csv ...]
Each EDGES.csv has the header source,target,weight, and joins the generated networks.
Neither side's time includes reading.
"""

import argparse
import csv
import random
import re
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import igraph
from measuring import run_program, sequence_path

SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}

Pairs = Iterable[tuple[int, int]]


def planted(name: str, groups: int, mixing: float) -> Pairs:
    """Pairs off the stubs of a real degree sequence, mostly within random groups."""
    pools: list[list[int]] = [[] for _ in range(groups + 1)]
    lines = sequence_path(name).read_text().splitlines()
    for node, degree in enumerate(line for line in lines if not line.startswith("#")):
        own = random.randrange(groups)
        for _ in range(int(degree)):
            pools[groups if random.random() < mixing else own].append(node)
    for pool in pools:
        random.shuffle(pool)
        yield from zip(pool[::2], pool[1::2], strict=False)


def generated_networks(folder: Path) -> Iterator[Path]:
    random.seed(1)
    networks: dict[str, Pairs] = {
        "planted-contact-high-school": planted("contact-high-school", 9, 0.1),
        "planted-email-Eu": planted("email-Eu", 12, 0.4),
        "forest-fire": igraph.Graph.Forest_Fire(20_000, 0.35).get_edgelist(),
        "preferential-attachment": igraph.Graph.Barabasi(10_000, 4).get_edgelist(),
        "planted-threads-math-sx": planted("threads-math-sx", 40, 0.4),
    }
    for name, pairs in networks.items():
        weights = Counter((min(pair), max(pair)) for pair in pairs if pair[0] != pair[1])
        path = folder / f"{name}.csv"
        rows = "".join(f"{a},{b},{weight}\n" for (a, b), weight in weights.items())
        path.write_text("source,target,weight\n" + rows)
        yield path


def ours(path: Path, *options: str) -> tuple[float, float]:
    done = run_program("communities", path, "--null=omega0", "--threads=1", *options)
    value, unit = re.findall(r"\(([\d.]+) (\w+) of CPU time\)", done.notes)[0]
    return done.output["modularity"], float(value) * SECONDS[unit]


def leiden(graph: igraph.Graph, iterations: int) -> tuple[float, float]:
    start = time.process_time()
    found = graph.community_leiden("modularity", weights="weight", n_iterations=iterations)
    seconds = time.process_time() - start
    return graph.modularity(found.membership, weights="weight"), seconds


def cell(runs: list[tuple[float, float]]) -> str:
    scores, seconds = zip(*runs, strict=True)
    return f"{statistics.mean(scores):.4f} in {1000 * statistics.median(seconds):,.1f} ms"


def compare(path: Path) -> None:
    with path.open(newline="", encoding="utf-8") as file:
        rows = [
            (row["source"], row["target"], float(row["weight"])) for row in csv.DictReader(file)
        ]
    graph = igraph.Graph.TupleList(rows, weights=True)
    seeds = [f"--seed={seed}" for seed in range(7 if len(rows) < 500_000 else 1)]
    cells = [
        cell([ours(path, seed, "--starts=1") for seed in seeds]),
        cell([ours(path, seed) for seed in seeds]),
        cell([leiden(graph, 2) for _ in seeds]),
        cell([leiden(graph, 10) for _ in seeds]),
    ]
    print(f"| {path.stem} | {graph.vcount():,} | {len(rows):,} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", type=Path)
    arguments = parser.parse_args()
    print(
        "| network | nodes | pairs | `--starts 1` | default | igraph, default | igraph, 10 passes |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for path in [*arguments.networks, *generated_networks(Path(folder))]:
            compare(path)


if __name__ == "__main__":
    main()
