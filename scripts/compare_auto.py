"""How far `auto` falls behind the better of `lanes` and `sparse`, on seeded random shapes.

Usage: python3 scripts/compare_auto.py [--seconds S] [SEED ...]

Each sampler makes a short run on one thread. Its CPU time is scaled to the default accuracy by
1/sqrt(draws), and is infinite if the warm-up does not end within the limit.
"""

import argparse
import math
import tempfile
from pathlib import Path

from measuring import run_program
from shapes import random_shape, write_degrees

DRAWS = 16
MEAN_ERROR, MAX_ERROR = 0.001, 0.01


def seconds_needed(path: Path, sampler: str, limit: float) -> float:
    result = path.with_name(f"{path.stem}-{sampler}.h5")
    options = ["--sampler", sampler, "--draws", DRAWS, "--time-limit", limit, "--threads", 1]
    output = run_program("sample", path, "-o", result, *options).output
    if "runs" not in output:
        return math.inf
    warm_up, draws = (output["runs"][0][key] for key in ("warm_up_draws", "draws"))
    if draws == 0:
        return math.inf
    shortfall = max(output["mean_se"] / MEAN_ERROR, output["max_se"] / MAX_ERROR)
    needed = warm_up + max(8, draws * shortfall**2)
    return float(output["cpu_seconds"] * needed / (warm_up + draws))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=range(1, 41))
    parser.add_argument("--seconds", type=float, default=20, help="of each sampler, on each")
    options = parser.parse_args()
    print("| seed | nodes | auto | lanes, s | sparse, s | behind |")
    print("|---" * 6 + "|")
    for seed in options.seeds:
        with tempfile.TemporaryDirectory() as folder:
            path = write_degrees(random_shape(seed), str(seed), Path(folder))
            nodes = len(path.read_text().split())
            brief = ["-o", Path(folder, "auto.h5"), "--time-limit", 0.001]
            auto = run_program("sample", path, *brief).output
            times = {
                name: seconds_needed(path, name, options.seconds) for name in ("lanes", "sparse")
            }
        print(
            f"| {seed} | {nodes} | {auto['method']} "
            f"| {times['lanes']:.3g} | {times['sparse']:.3g} "
            f"| {times[auto['method']] / min(times.values()):.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
