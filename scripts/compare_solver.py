#!/usr/bin/python3
"""Time omega1 and omega2 beside graph-tool's solve_sbm_fugacities, which solves omega1's equations.

Usage: scripts/compare_solver.py
"""

import tempfile
import time
import warnings
from pathlib import Path

import h5py
import numpy as np
from graph_tool import openmp_set_num_threads
from graph_tool.generation import solve_sbm_fugacities
from measuring import ROOT, Reals, run_program
from scipy.sparse import csr_matrix

REPEATS = 5
PEER_NODES = 2000  # graph-tool needs up to minutes for the inputs with more
PEER_SECONDS = 2.0  # graph-tool's runs on one input are repeated only while they take less


def residual(omega: Reals, degrees: Reals, counts: Reals) -> float:
    """The largest |row sum - degree| / degree, for a matrix over classes of equal degree."""
    partners = counts - np.eye(len(counts))
    sums = np.where(partners > 0, partners * omega, 0).sum(axis=1)
    return float(np.abs(sums / degrees - 1).max())


def ours(path: Path, estimator: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "estimate.h5"
        command = ["estimate", path, "--estimator", estimator]
        seconds = min(run_program(*command).output["cpu_seconds"] for _ in range(REPEATS))
        run_program(*command, "-o", output)
        with h5py.File(output) as file:
            misfit = residual(
                *(file["by_degree"][name][:] for name in ("omega", "degree", "count"))
            )
    return seconds, misfit


def peer(degrees: Reals) -> tuple[float, float]:
    seconds: list[float] = []
    while len(seconds) < REPEATS and sum(seconds) < PEER_SECONDS:
        start = time.process_time()
        scale, theta = solve_sbm_fugacities(
            np.zeros(len(degrees)), csr_matrix([[degrees.sum()]]), degrees, multigraph=True
        )
        seconds.append(time.process_time() - start)
    distinct, first, counts = np.unique(degrees, return_index=True, return_counts=True)
    chi = scale[0, 0] * np.outer(theta[first], theta[first])
    return min(seconds), residual(chi / (1 - chi), distinct, counts.astype(np.float64))


def main() -> None:
    openmp_set_num_threads(1)
    warnings.simplefilter("ignore")
    print("| degrees | omega2 | omega1 | its residual | graph-tool | its residual | speed-up |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for path in sorted((ROOT / "data/degrees").glob("*.txt"), key=lambda p: p.stat().st_size):
        first, our_residual = ours(path, "omega1")
        second, _ = ours(path, "omega2")
        row = f"| {path.stem} | {1e3 * second:.3g} ms | {1e3 * first:.3g} ms | {our_residual:.0e} |"
        degrees = np.loadtxt(path)
        if len(degrees) > PEER_NODES:
            print(row, "not run | | |")
            continue
        theirs, their_residual = peer(degrees)
        print(row, f"{1e3 * theirs:,.0f} ms | {their_residual:.0e} | {theirs / first:,.0f}x |")


if __name__ == "__main__":
    main()
