"""Ground truths as datasets: pooled, published and verified."""

import os
import pathlib
import tempfile
import warnings
from collections.abc import Iterable
from typing import Any

from . import _core
from ._arguments import Path, is_path, options
from ._moments import require_truth_name, with_notes
from ._network import as_network
from ._result import Result


class Verdict(dict[str, Any]):
    """What `mgmoments verify --json` prints. It is true only if the truth was verified."""

    def __bool__(self) -> bool:
        return bool(self["verified"])

    def __repr__(self) -> str:
        lines = [
            f"{'verified' if self else 'NOT VERIFIED'}, {self['comparison']}: {self['digest']}"
        ]
        for key in "differences", "notes", "not_checked":
            lines += [f"{key.replace('_', ' ')}: {_core.printable(line)}" for line in self[key]]
        return "\n".join(lines)


def as_file(result: Path | Result, stem: pathlib.Path) -> Path:
    """Its own file, or else a new one of that stem."""
    if not isinstance(result, Result):
        return result
    result._core.save_compact(os.fsencode(stem.with_suffix(".h5")))
    return stem.with_suffix(".h5")


def merge(
    truths: Iterable[Path | Result],
    output: Path | None = None,
    *,
    mean_error: float | None = None,
    max_error: float | None = None,
    force: bool = False,
) -> Result:
    """Pools ground truths that have different seeds, and warns if the pool has not converged."""
    chosen = options(mean_error=mean_error, max_error=max_error, force=force)
    given: list[Any] = [truths] if is_path(truths) else list(truths)
    require_truth_name(output)
    with tempfile.TemporaryDirectory() as folder:
        inputs = [
            os.fsencode(as_file(truth, pathlib.Path(folder, f"truths[{index}]")))
            for index, truth in enumerate(given)
        ]
        try:
            core = _core.merge(inputs, os.fsencode(output or f"{folder}/pool.h5"), chosen)
        except ValueError as error:
            raise ValueError(str(error).replace(f"{folder}/", "")) from None
    pool = with_notes(Result(core, given[0]._labels if isinstance(given[0], Result) else None))
    if not pool.converged:
        warnings.warn(f"the pool has not converged: {pool}", RuntimeWarning, stacklevel=2)
    return pool


def publish(
    truth: Path | Result, output: Path, *, labels: bool = True, force: bool = False
) -> None:
    """Writes a copy without the state of its chains, and if asked without the nodes' labels."""
    chosen = options(publish=True, labels=labels, force=force)
    if isinstance(truth, Result):
        truth._core.export(os.fsencode(output), chosen)
    else:
        _core.export(os.fsencode(truth), os.fsencode(output), chosen)


def verify(
    truth: Path | Result, input: Any = None, *, threads: int | None = None, **reading: Any
) -> Verdict:
    """Recomputes a ground truth from its own record, and compares. With an `input`, which is any
    network, it also checks that the truth was made from that."""
    chosen = options(threads=threads)
    stored = truth._core if isinstance(truth, Result) else _core.load(os.fsencode(truth), True)
    source = None if input is None and not reading else as_network(input, stored, **reading)._core
    return Verdict(_core.verify(stored, source, chosen))
