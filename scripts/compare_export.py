#!/usr/bin/python3
"""Time `export` beside the NumPy and h5py lines that a user would write in its place.

Usage: scripts/compare_export.py
"""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

import h5py
import numpy as np
from measuring import PROGRAM, least_cpu_seconds

REPEATS = 3


def numpy_export(result: Path, output: Path) -> None:
    with h5py.File(result) as file:
        classes = file["nodes/class"][:]
        omega = file["by_degree/omega"][:][np.ix_(classes, classes)]
    np.fill_diagonal(omega, 0)
    if output.suffix == ".csv":
        np.savetxt(output, omega, fmt="%.17g", delimiter=",")
    elif output.suffix == ".npy":
        np.save(output, omega)
    else:
        with h5py.File(output, "w") as file:
            file.create_dataset("omega", data=omega, fletcher32=True)


def run(*arguments: object) -> None:
    """Not run_program: `export` prints no JSON, and is too quick for GNU time's hundredths."""
    subprocess.run([PROGRAM, *map(str, arguments), "--force"], check=True, capture_output=True)


def main() -> None:
    print("| nodes | format | export | NumPy, without start-up | ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        result = folder / "result.h5"
        for nodes, suffixes in [(2000, [".csv"]), (6000, [".npy", ".h5"])]:
            degrees = 2 * np.minimum(np.random.default_rng(1).zipf(1.5, nodes), 500)
            np.savetxt(folder / "degrees.txt", degrees, fmt="%d")
            run("estimate", folder / "degrees.txt", "--estimator", "omega1", "-o", result)
            for suffix in suffixes:
                output = folder / f"omega{suffix}"
                ours = least_cpu_seconds(partial(run, "export", result, "-o", output), REPEATS)
                theirs = least_cpu_seconds(partial(numpy_export, result, output), REPEATS)
                times = f"{ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f}x"
                print(f"| {nodes:,} | `{suffix}` | {times} |")


if __name__ == "__main__":
    main()
