"""Whether the error bars hold on real sequences: (estimate - truth) / se over many seeds.

Usage: python3 scripts/check_error_bars.py NAME [--seeds N] [--sampler S] [--mean-error E]
    [--model simple]

The truth for each seed is the mean of all the others, whose own error is added in quadrature.
That cannot see a bias that all runs share, so "drift" compares the runs' mean with one long run.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from measuring import Reals, Truth, run_program, sequence_path

EXTREMES = 20


def sample(name: str, seed: int, *options: object) -> tuple[Truth, int]:
    """The result, and its draws of each chain."""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "truth.h5")
        usage = run_program("sample", sequence_path(name), "-o", result, "--seed", seed, *options)
        return Truth(result), usage.output["runs"][0]["draws"]


def scores(values: Reals, errors: Reals) -> Reals:
    """A row for each seed. Entries that the degrees fix give NaN."""
    others = len(values) - 1
    truth = (values.sum(axis=0) - values) / others
    truth_variance = ((errors**2).sum(axis=0) - errors**2) / others**2
    with np.errstate(invalid="ignore"):
        return np.asarray((values - truth) / np.sqrt(errors**2 + truth_variance))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--sampler", default="auto")
    parser.add_argument("--mean-error", type=float, default=0.005)
    parser.add_argument("--model", default="multigraph")
    options = parser.parse_args()
    model = ("--model", options.model)
    accuracy = ("--mean-error", options.mean_error, "--max-error", 10 * options.mean_error)
    runs, draws = zip(
        *(
            sample(options.name, seed, "--sampler", options.sampler, *model, *accuracy)
            for seed in range(1, options.seeds + 1)
        ),
        strict=True,
    )
    long_run, _ = sample(options.name, 0, *model, "--draws", sum(draws) // 2)
    free = np.flatnonzero(long_run["sigma"] > 0)
    by_size = free[np.argsort(long_run["omega"][free])]
    groups = {"all": by_size, "rarest": by_size[:EXTREMES], "heaviest": by_size[-EXTREMES:]}

    print("| sequence | mean se/ω | entries | rms ω | rms χ | rms σ | drift of ω |")
    print("|---" * 7 + "|")
    for label, cells in groups.items():
        row = [options.name, f"{100 * options.mean_error:g}%", label]
        for moment in ("omega", "chi", "sigma"):
            values = np.array([run[moment][cells] for run in runs])
            errors = np.array([run[f"{moment}_se"][cells] for run in runs])
            row.append(f"{np.sqrt(np.nanmean(scores(values, errors) ** 2)):.2f}")
        offsets = np.array([run["omega"][cells] - long_run["omega"][cells] for run in runs])
        unit = np.mean([run["omega_se"][cells] for run in runs], axis=0)
        drifts = (offsets[:, unit > 0] / unit[unit > 0]).mean(axis=1)
        # The long run has half the draws of the others together, so twice their mean's variance.
        error = drifts.std(ddof=1) * np.sqrt(3 / len(runs))
        print("| " + " | ".join([*row, f"{drifts.mean():+.2f} ± {error:.2f}"]) + " |")


if __name__ == "__main__":
    main()
