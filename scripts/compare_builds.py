"""CPU time, memory and file size of a ground truth: this build against another, on one thread.

Usage: python3 scripts/compare_builds.py OTHER_PROGRAM [--mean-error E] [NAME ...]
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from measuring import MULTIGRAPHS, PROGRAM, run_process, sequence_path


def sample(program: str, name: str, mean_error: float, seed: int) -> tuple[float, float, float]:
    """CPU seconds, peak MiB and the file's MB."""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "truth.h5")
        accuracy = ["--mean-error", mean_error, "--max-error", 10 * mean_error, "--seed", seed]
        options = ["--threads", 1, "--checkpoint-every", 1e6, "--json"]
        done = run_process(
            program, "sample", sequence_path(name), "-o", result, *accuracy, *options
        )
        assert done.output["converged"]
        return done.cpu_seconds, done.peak_mebibytes, result.stat().st_size / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other")
    parser.add_argument("names", nargs="*", default=MULTIGRAPHS)
    parser.add_argument("--mean-error", type=float, default=0.001)
    parser.add_argument("--seeds", type=int, default=1, help="each figure is their median")
    options = parser.parse_intermixed_args()
    print("| sequence | CPU s | MiB | file, MB | the other's CPU s | MiB | file, MB | times less |")
    print("|---" + "|--:" * 7 + "|")
    ratios = []
    for name in options.names:
        runs = [
            [
                x
                for one in (PROGRAM, options.other)
                for x in sample(one, name, options.mean_error, seed)
            ]
            for seed in range(1, options.seeds + 1)
        ]
        row = [statistics.median(column) for column in zip(*runs, strict=True)]
        ratios.append(row[3] / row[0])
        cells = " | ".join(f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for value in row)
        print(f"| {Path(name).stem} | {cells} | {ratios[-1]:.1f} |", flush=True)
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
