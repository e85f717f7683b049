"""Estimators, scored against ground truths."""

import inspect
import os
import pathlib
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from . import _core, _pandas
from ._arguments import Floats, Integers, Path, floats, is_mapping, is_path, named, options
from ._moments import load, sample
from ._network import as_network
from ._result import Result

_CONFIGS = pathlib.Path(__file__).parent / "configs"
_Estimators = dict[str, Callable[[_core.Network], dict[str, Floats]]]


class Scores(dict[str, Any]):
    """What the command prints with --json. It shows itself as the command's tables."""

    def __init__(self, results: Mapping[str, Any], tables: str) -> None:
        super().__init__(results)
        self._tables = tables.rstrip().removeprefix(": ")  # a network in memory has no name

    def __repr__(self) -> str:
        return self._tables


class by_degree:
    """Marks an estimator that works by distinct degree, and so needs no n x n memory.

    It takes the K distinct degrees, ascending, and the number of nodes with each. It gives K x K
    values, each for two different nodes.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self.__name__ = getattr(function, "__name__", "by_degree")

    def __call__(self, degrees: Integers, model: str = "multigraph") -> Any:
        return _with_model(self._function, model, *np.unique(degrees, return_counts=True))


def _with_model(function: Callable[..., Any], model: str, *arguments: Integers) -> Any:
    """Calls an estimator, with the model if it has a parameter of that name."""
    try:
        parameter = inspect.signature(function).parameters.get("model")
    except ValueError:  # a compiled function need have no signature
        parameter = None
    # One that is bound to something else, such as a fitted regression, is not ours to set.
    if parameter and (parameter.default is parameter.empty or _names_a_model(parameter.default)):
        return function(*arguments, model=model)
    return function(*arguments)


def _names_a_model(value: object) -> bool:
    return value is None or (isinstance(value, str) and value in ("multigraph", "simple"))


def compare(truth: Any, estimators: Any = None, **sampling: Any) -> Scores:
    """Each estimator's errors and time against a ground truth.

    `truth` is a Result or its file. A network is first sampled, with the keywords of `sample`.
    `estimators` is a built-in name, a function, a dictionary by name, or a list of these. Where
    no built-in one is named, all are scored. A function takes the degrees and gives the n x n
    omega, or a dictionary with "omega" and any of "chi" and "sigma"; see also `by_degree`. One
    with a parameter `model` gets "multigraph" or "simple" there. In a dictionary, a matrix, a
    Result or a file may stand for a function.
    """
    builtin, own = named(estimators)
    if isinstance(truth, Result) or (is_path(truth) and _is_result_file(truth)):
        if sampling:
            raise ValueError(f"{', '.join(sampling)}: this truth has been sampled already")
        truth = truth if isinstance(truth, Result) else load(truth)
    else:
        truth = sample(truth, **sampling)
    functions = {name: choice for name, choice in own.items() if callable(choice)}
    names = [*builtin, *functions] if builtin else None
    with tempfile.TemporaryDirectory() as folder:
        files = {
            name: _as_file(name, choice, truth, pathlib.Path(folder, str(index)))
            for index, (name, choice) in enumerate(own.items())
            if name not in functions
        }
        paths = [(name, os.fsencode(path)) for name, path in files.items()]
        try:
            return _scores(*_core.compare(truth._core, names, *_by_kind(functions), paths))
        except ValueError as error:
            for name, path in files.items():
                if path is not own[name] and str(path) in str(error):
                    raise ValueError(str(error).replace(str(path), name)) from None
            raise


def run(
    suite: Any,
    output: Path,
    estimators: Any = None,
    *,
    cases: str | Iterable[str] = (),
    inputs: Mapping[str, Path] | None = None,
    threads: int | None = None,
    force: bool = False,
    **sampling: Any,
) -> Scores:
    """Benchmarks estimators on every case of a suite, and writes results and a report to `output`.

    `suite` is a TOML file or the name of a shipped one, such as "paper". A network stands for a
    suite of one case, and takes `sample`'s keywords on accuracy, seed and reading. `estimators`
    is as in `compare`: functions join each case's own, and built-in names replace those. `cases`
    chooses cases by name, and `inputs` gives them other network files.
    """
    builtin, own = named(estimators)
    for name, choice in own.items():
        if not callable(choice):
            raise TypeError(f"the estimator '{name}' must be a function")
    chosen = options(
        threads=threads,
        force=force,
        cases=[cases] if isinstance(cases, str) else list(cases),
        inputs={name: os.fsencode(path) for name, path in (inputs or {}).items()},
    )
    source: bytes | _core.Network
    if is_path(suite) and _names_a_suite(pathlib.Path(suite)):
        if sampling:
            raise ValueError(f"{', '.join(sampling)}: a suite sets this in its file")
        source, chosen["shipped"] = os.fsencode(suite), os.fsencode(_CONFIGS)
    else:
        if cases or inputs:
            raise ValueError("cases and inputs apply only to a suite")
        keys = ["mean_error", "max_error", "draws", "time_limit", "sampler", "seed", "chains"]
        chosen |= options(**{key: sampling.pop(key, None) for key in keys})
        source = as_network(suite, **sampling)._core
    folder = os.fsencode(output)
    return _scores(*_core.run(source, folder, builtin or None, list(own), *_by_kind(own), chosen))


def _is_result_file(path: Path) -> bool:
    return os.fspath(path).endswith(".h5") or _core.is_result_file(os.fsencode(path))


def _names_a_suite(path: pathlib.Path) -> bool:
    return path.suffix == ".toml" or (not path.suffix and not path.is_file())


def _as_file(name: str, estimate: Any, truth: Result, stem: pathlib.Path) -> Path:
    """Through a file, a matrix meets the checks that the command line makes."""
    if is_path(estimate):
        return estimate
    if isinstance(estimate, Result):
        estimate._core.save(os.fsencode(stem.with_suffix(".h5")), False, False)
        return stem.with_suffix(".h5")
    if _pandas.is_frame(estimate):
        estimate = _pandas.aligned(estimate, truth.labels.tolist(), name)
    np.save(stem, floats(estimate, "an estimate"))
    return stem.with_suffix(".npy")


def _in_order(matrix: Any, network: _core.Network, by_class: bool, what: str) -> Floats:
    """A function is given no labels, so its DataFrame may be indexed by positions too."""
    if not _pandas.is_frame(matrix) or all(map(_pandas.merely_counts, matrix.axes)):
        return floats(matrix, "an estimate")
    labels = network.distinct_degrees().tolist() if by_class else network.labels()
    if all((_pandas.places(axis, labels) < 0).any() for axis in matrix.axes):
        labels = list(range(len(labels)))
    return _pandas.aligned(matrix, labels, what)


def _by_kind(functions: Mapping[str, Any]) -> tuple[_Estimators, _Estimators]:
    """Those by node, and those by degree."""
    kinds: tuple[_Estimators, _Estimators] = {}, {}
    for name, function in functions.items():
        kinds[isinstance(function, by_degree)][name] = _giving_matrices(name, function)
    return kinds


def _giving_matrices(name: str, function: Any) -> Callable[[_core.Network], dict[str, Floats]]:
    by_class = isinstance(function, by_degree)

    def compute(network: _core.Network) -> dict[str, Floats]:
        given = _with_model(function, network.law(), network.degrees())
        if isinstance(given, Result):
            given = {moment: getattr(given, moment) for moment in given.summary["matrices"][:3]}
        moments = given if is_mapping(given) else {"omega": given}
        if "omega" not in moments or moments.keys() - {"omega", "chi", "sigma"}:
            raise ValueError(
                f"{name} must give omega, and may give chi and sigma: not {list(given)}"
            )
        side = len(network.distinct_degrees() if by_class else network.degrees())
        matrices = {
            moment: _in_order(matrix, network, by_class, f"{name}'s {moment}")
            for moment, matrix in moments.items()
        }
        for moment, matrix in matrices.items():
            if matrix.shape != (side, side):
                raise ValueError(f"{name}'s {moment} has shape {matrix.shape}, not {(side, side)}")
        return matrices

    return compute


def _scores(results: Mapping[str, Any], tables: str) -> Scores:
    for case in results.get("cases", [results]):
        if case["status"] != "done":
            entries = {"": case, **case.get("estimators", {})}.items()
            causes = [
                f"; {name and name + ': '}{entry['error']}"
                for name, entry in entries
                if "error" in entry and not entry.get("skipped")
            ]
            subject = case["name"] or "the comparison"
            warnings.warn(f"{subject}: {case['status']}{''.join(causes)}", RuntimeWarning, 3)
    return Scores(results, tables)
