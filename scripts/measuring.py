"""What the scripts share: running the program, and reading its results by class.

The environment variable MGMOMENTS names the program, by default build/release/mgmoments.
"""

import json
import os
import resource
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray
from shapes import SHAPES, write_shape

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = os.environ.get("MGMOMENTS", str(ROOT / "build/release/mgmoments"))

STOPPED_SHORT = 3

MULTIGRAPHS = [
    "high-school-subset",
    "contact-high-school",
    "NDC-classes",
    "email-Eu",
    "tags-math-sx",
    "congress-bills",
    "threads-ask-ubuntu",
    "threads-math-sx",
]

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass
class Usage:
    output: dict[str, Any]
    cpu_seconds: float
    wall_seconds: float
    peak_mebibytes: float
    notes: str


def run_process(*words: object) -> Usage:
    """The JSON that one whole process prints, and what GNU time says that it costs."""
    command = ["/usr/bin/time", "-f", "%U %S %e %M", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != STOPPED_SHORT:
        done.check_returncode()
    user, system, wall, kibibytes = map(float, done.stderr.splitlines()[-1].split())
    return Usage(json.loads(done.stdout), user + system, wall, kibibytes / 1024, done.stderr)


def least_cpu_seconds(work: Callable[[], object], repeats: int) -> float:
    """The least CPU time of a few calls, child processes included."""

    def now() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    times = []
    for _ in range(repeats):
        start = now()
        work()
        times.append(now() - start)
    return min(times)


def run_program(*arguments: object) -> Usage:
    return run_process(PROGRAM, *arguments, "--json")


def sequence_path(name: str) -> Path:
    """A file, one of data/degrees, or one of SHAPES."""
    if name in SHAPES:
        return write_shape(name, ROOT / "build/shapes")
    return Path(name) if Path(name).is_file() else ROOT / "data/degrees" / f"{name}.txt"


def autocorrelation_times(values: Reals, chains: int) -> Reals:
    """Of each column, from three lags, where the chains take turns in the rows."""
    scores = (values - values.mean(axis=0)) / values.std(axis=0)
    lags = range(chains, 4 * chains, chains)
    correlations = np.array([(scores[lag:] * scores[:-lag]).mean(axis=0) for lag in lags])
    times: Reals = np.maximum(1, 1 + 2 * correlations.sum(axis=0))
    return times


def node_pairs(rows: Integers, columns: Integers, model: str) -> Reals:
    """How many pairs of nodes each two groups hold, from each node's group. No undirected loops."""
    count = np.bincount(rows).astype(float)
    pairs: Reals = np.outer(count, np.bincount(columns))
    if "bipartite" in model or ("directed" in model and "loops" in model):
        return pairs
    pairs -= np.diag(count)
    return pairs if "directed" in model else np.triu(pairs) - np.diag(pairs.diagonal() / 2)


class Truth:
    """A result file's cells: the pairs of degree classes that hold node pairs."""

    def __init__(self, path: Path) -> None:
        with h5py.File(path) as file:
            self.model: str = file.attrs["model"].decode()
            self.is_undirected = "nodes" in file
            sides = ["nodes", "nodes"] if self.is_undirected else ["rows", "columns"]
            self.class_of: list[Integers] = [
                file[side]["class"][:].astype(np.int64) for side in sides
            ]
            self.first_column = len(self.class_of[0]) if "bipartite" in self.model else 0
            pairs = node_pairs(self.class_of[0], self.class_of[1], self.model)
            self.shape = pairs.shape
            self.cells = np.nonzero(pairs)
            self.pairs: Reals = pairs[self.cells]
            self.values: dict[str, Reals] = {
                name: table[:][self.cells]
                for name, table in file["by_degree"].items()
                if isinstance(table, h5py.Dataset) and table.ndim == 2
            }

    def __getitem__(self, name: str) -> Reals:
        return self.values[name]

    def mean(self, values: Reals) -> float:
        """Over node pairs."""
        return float(np.average(values, weights=self.pairs))
