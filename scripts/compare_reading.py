"""Times `mgmoments info` against igraph's readers on edge lists of 10 million lines.

Usage: compare_reading.py [--lines N] [--repeats N] [--case NAME]...

Both sides run on one core. The times are CPU seconds, the least of the repeats: the whole process
for mgmoments, and the reading call alone for igraph. The two must agree on the edges.
"""

import argparse
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from measuring import PROGRAM, run_process

IGRAPH = """
import igraph, json, sys, time
start = time.process_time()
graph = igraph.Graph.{reader}(sys.argv[1], directed=False)
seconds = time.process_time() - start
edges = sum(graph.es["weight"]) if graph.is_weighted() else graph.ecount()
print(json.dumps({{"seconds": seconds, "edges": edges}}))
"""


@dataclass(frozen=True)
class Case:
    name: str
    nodes: int
    named: bool = False

    @property
    def reader(self) -> str:
        return "Read_Ncol" if self.named else "Read_Edgelist"


CASES = [Case("sparse", 1_000_000), Case("repeated", 1_000), Case("named", 100_000, named=True)]


def write_list(path: Path, case: Case, lines: int) -> None:
    """Random pairs in random order, which is the worst order for the cache."""
    random = np.random.default_rng(1)
    labels = [f"user{node}" if case.named else str(node) for node in range(case.nodes)]
    starts = np.array([f"{label} " for label in labels], dtype="S")
    ends = np.array([label + (" " if case.named else "\n") for label in labels], dtype="S")
    weights = np.array([f"{weight}\n" for weight in range(1, 10)], dtype="S")
    with path.open("wb") as file:
        for done in range(0, lines, 1_000_000):
            count = min(1_000_000, lines - done)
            sources = random.integers(case.nodes, size=count)
            targets = (sources + random.integers(1, case.nodes, size=count)) % case.nodes
            columns = [starts[sources], ends[targets]]
            if case.named:
                columns.append(random.choice(weights, size=count))
            padded = np.hstack([column.view(np.uint8).reshape(count, -1) for column in columns])
            file.write(padded[padded != 0].tobytes())


def measure(command: list[str]) -> tuple[float, float, int]:
    """CPU seconds, peak megabytes and edges."""
    done = run_process(*command)
    seconds = done.output.get("seconds", done.cpu_seconds)
    return seconds, done.peak_mebibytes * 2**20 / 1e6, int(done.output["edges"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--case", action="append", choices=[case.name for case in CASES])
    arguments = parser.parse_args()

    print("| list | nodes | mgmoments | igraph | ratio |\n|---|---|---|---|---|")
    for case in CASES:
        if arguments.case and case.name not in arguments.case:
            continue
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "edges.txt"
            write_list(path, case, arguments.lines)
            commands = [
                [PROGRAM, "info", str(path), "--json"],
                [sys.executable, "-c", IGRAPH.format(reader=case.reader), str(path)],
            ]
            rounds = [[measure(command) for command in commands] for _ in range(arguments.repeats)]
        ours, theirs = (min(runs) for runs in zip(*rounds, strict=True))
        if ours[2] != theirs[2]:
            sys.exit(f"{case.name}: {ours[2]} edges against igraph's {theirs[2]}")
        print(
            f"| {case.name} | {case.nodes:,} | {ours[0]:.2f} s, {ours[1]:.0f} MB "
            f"| {theirs[0]:.2f} s, {theirs[1]:.0f} MB ({case.reader}) "
            f"| {theirs[0] / ours[0]:.1f}x |"
        )


if __name__ == "__main__":
    main()
