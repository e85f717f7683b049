"""The three ways to a Result."""

import os
import warnings
from typing import Any

from . import _core
from ._arguments import Path, options
from ._display import Display
from ._network import as_network
from ._result import Result


def estimate(network: Any = None, estimator: str = "auto", **reading: Any) -> Result:
    """The moments at once.

    `estimator` is "omega0", "omega1", "omega2", "exact" or "auto". That aims at 2% in omega and 5%
    in chi and sigma on every entry; where it may fall short, the result has `omega_bound`,
    `chi_bound` and `sigma_bound`.
    """
    given = as_network(network, **reading)
    return with_notes(Result(_core.estimate(given._core, estimator), given._labels))


def sample(
    network: Any = None,
    output: Path | None = None,
    *,
    mean_error: float | None = None,
    max_error: float | None = None,
    draws: int | None = None,
    time_limit: float | None = None,
    sampler: str = "auto",
    seed: int = 1,
    chains: int | None = None,
    threads: int | None = None,
    resume: bool = False,
    force: bool = False,
    checkpoint_every: float | None = None,
    **reading: Any,
) -> Result:
    """A ground truth, with a standard error for every entry.

    It samples until se / omega is at most `mean_error` (0.001) on average and `max_error` (0.01)
    everywhere, or for `draws` draws of each chain. If `time_limit` seconds pass first, it warns
    and gives what it reached. With an `output` (.h5) the run is saved on the way and on Ctrl-C,
    and `resume` carries it on.
    """
    chosen = options(
        mean_error=mean_error,
        max_error=max_error,
        draws=draws,
        time_limit=time_limit,
        sampler=sampler,
        seed=seed,
        chains=chains,
        threads=threads,
        resume=resume,
        force=force,
        checkpoint_every=checkpoint_every,
    )
    if output is None and (resume or checkpoint_every is not None):
        raise ValueError("resume and checkpoint_every need an output")
    require_truth_name(output)
    given = as_network(network, **reading)
    core, done = _core.sample(given._core, chosen, None if output is None else os.fsencode(output))
    truth = with_notes(Result(core, given._labels))
    if not done:
        warnings.warn(f"stopped short of what was asked: {truth}", RuntimeWarning, stacklevel=2)
    return truth


def load(path: Path) -> Result:
    """Reads a result file. Its labels are text."""
    result = Result(_core.load(os.fsencode(path)))
    if not result.converged:
        Display().note(f"{path} is marked as not converged.")
    return result


def require_truth_name(output: Path | None) -> None:
    if output is not None and not os.fspath(output).endswith((".h5", ".hdf5")):
        raise ValueError("a ground truth's name must end in .h5")


def with_notes(result: Result) -> Result:
    for note in result.summary["notes"]:
        Display().note(note)
    return result
