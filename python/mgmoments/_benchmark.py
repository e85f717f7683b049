"""Estimators, scored against ground truths."""

import datetime
import inspect
import json
import os
import pathlib
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping
from numbers import Number
from typing import Any

import numpy as np

from . import _core, _pandas
from ._arguments import Floats, Integers, Path, floats, is_mapping, is_path, named, options
from ._datasets import as_file
from ._moments import load, sample
from ._network import as_network
from ._result import Result

_CONFIGS = pathlib.Path(__file__).parent / "configs"
_MODEL_WORDS = {
    "model": ("multigraph", "simple", "stubs"),
    "shape": ("undirected", "directed", "bipartite"),
    "loops": ("drop", "keep"),
}
_Estimators = dict[str, Callable[[_core.Network], dict[str, Floats]]]


class Scores(dict[str, Any]):
    """What the command prints with --json. It shows itself as the command's tables."""

    def __init__(self, results: Mapping[str, Any], tables: str) -> None:
        super().__init__(results)
        self._tables = tables.rstrip().removeprefix(": ")  # a network in memory has no name

    def to_pandas(self) -> Any:
        """A row for each case and estimator, with the figures that are single values."""
        return _pandas.frame(
            [
                {"case": case["name"], "estimator": name}
                | {key: value for key, value in entry.items() if not isinstance(value, dict | list)}
                for case in self.get("cases", [self])
                for name, entry in case.get("estimators", {}).items()
            ]
        )

    def __repr__(self) -> str:
        return self._tables


class by_degree:
    """Marks an estimator that works by distinct degree, and so needs no n x n memory.

    It takes the K distinct degrees, ascending, and the number of nodes with each. It gives K x K
    values, each for two different nodes, as `Result.by_degree` does. For a directed or bipartite
    model it takes those two for the classes of rows, and again for the classes of columns.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self.__name__ = getattr(function, "__name__", "by_degree")

    def __call__(self, degrees: Integers) -> Any:
        return self._function(*np.unique(degrees, return_counts=True))


def _call_estimator(name: str, function: Any, network: _core.Network) -> Any:
    """With the degrees, and with each part of the model for which it has a parameter."""
    arguments = network.margins()
    if isinstance(function, by_degree):
        function = function._function
        arguments = [part for axis in network.classes() for part in axis]
    try:
        signature = inspect.signature(function)
    except ValueError:  # a compiled function need have no signature
        return function(*arguments)
    model = {
        key: value
        for key, value in zip(_MODEL_WORDS, network.model(), strict=False)
        if key in signature.parameters and _is_ours_to_set(signature.parameters[key])
    }
    try:
        signature.bind(*arguments, **model)
    except TypeError as error:
        wanted = f"{len(arguments)} array(s) for a {network.summary()['model']}"
        raise TypeError(f"{name} must take {wanted}: {error}") from None
    return function(*arguments, **model)


def _is_ours_to_set(parameter: inspect.Parameter) -> bool:
    """One that is bound to something else, such as a fitted regression, is not."""
    value = parameter.default
    if value is None or value is parameter.empty:
        return True
    return isinstance(value, str) and value in _MODEL_WORDS[parameter.name]


def compare(truth: Any = None, estimators: Any = None, **sampling: Any) -> Scores:
    """Each estimator's errors and time against a ground truth.

    `truth` is a Result or its file. A network is first sampled, with the keywords of `sample`.
    `estimators` is a built-in name, a function, a dictionary by name, or a list of these. Where
    no built-in one is named, all are scored. A function takes the degrees, or the row sums and the
    column sums, and gives the rows x columns omega, or a dictionary with "omega" and any of "chi"
    and "sigma"; see also `by_degree`. A parameter `model`, `shape` or `loops` gets that part of the
    model. In a dictionary, a matrix, a Result or a file may stand for a function.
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
            name: _estimate_file(name, choice, truth, pathlib.Path(folder, str(index)))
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
    details: bool = False,
    **sampling: Any,
) -> Scores:
    """Benchmarks estimators on every case of a suite, and writes results and a report to `output`.

    `suite` is a TOML file, a dictionary with its keys, or the name of a shipped one, such as
    "paper". A network stands for a suite of one case, and takes `sample`'s keywords on accuracy,
    seed and reading. `estimators` is as in `compare`: functions join each case's own, and built-in
    names replace those. `cases` chooses cases by name, and `inputs` gives them other network files.
    Several cases print as a summary, or with `details` each in full too.
    """
    builtin, own = named(estimators)
    for name, choice in own.items():
        if not callable(choice):
            raise TypeError(f"the estimator '{name}' must be a function")
    chosen = options(
        threads=threads,
        force=force,
        details=bool(details),
        cases=[cases] if isinstance(cases, str) else list(cases),
        inputs={name: os.fsencode(path) for name, path in (inputs or {}).items()},
    )
    source: bytes | _core.Network
    has_keys = is_mapping(suite) and not all(isinstance(each, Number) for each in suite.values())
    if has_keys or (is_path(suite) and _names_a_suite(pathlib.Path(suite))):
        if sampling:
            raise ValueError(f"{', '.join(sampling)}: a suite sets this itself")
        source, chosen["shipped"] = (
            os.fsencode("suite" if has_keys else suite),
            os.fsencode(_CONFIGS),
        )
        if has_keys:
            chosen["keys"] = json.dumps(dict(suite), default=_plain, allow_nan=False)
    else:
        if cases or inputs:
            raise ValueError("cases and inputs apply only to a suite")
        keys = ["mean_error", "max_error", "draws", "time_limit", "sampler", "seed", "chains"]
        chosen |= options(**{key: sampling.pop(key, None) for key in keys})
        source = as_network(suite, **sampling)._core
    folder = os.fsencode(output)
    return _scores(*_core.run(source, folder, builtin or None, list(own), *_by_kind(own), chosen))


def _plain(value: Any) -> Any:
    """What JSON lacks, in a suite's dictionary."""
    if is_path(value):
        return os.fspath(value)
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, range) or hasattr(value, "tolist"):
        return np.asarray(value).tolist()
    raise ValueError(f"a suite cannot hold a {type(value).__name__}; give a network as a file")


def _is_result_file(path: Path) -> bool:
    return os.fspath(path).endswith(".h5") or _core.is_result_file(os.fsencode(path))


def _names_a_suite(path: pathlib.Path) -> bool:
    return path.suffix == ".toml" or (not path.suffix and not path.is_file())


def _estimate_file(name: str, estimate: Any, truth: Result, stem: pathlib.Path) -> Path:
    """Through a file, a matrix meets the checks that the command line makes."""
    if is_path(estimate) or isinstance(estimate, Result):
        return as_file(estimate, stem)
    if _pandas.is_frame(estimate):
        estimate = _pandas.aligned(
            estimate, truth.row_labels.tolist(), truth.column_labels.tolist(), name
        )
    np.save(stem, floats(estimate, "an estimate"))
    return stem.with_suffix(".npy")


def _in_order(matrix: Any, network: _core.Network, by_class: bool, what: str) -> Floats:
    """A function is given no labels, so its DataFrame may be indexed by positions too."""
    if not _pandas.is_frame(matrix) or all(map(_pandas.merely_counts, matrix.axes)):
        return floats(matrix, "an estimate")
    labels, first = network.labels(), network.model()[3]
    sides: list[list[Any]] = [labels[: first or None], labels[first:]]
    if by_class:
        classes = network.classes()
        sides = [classes[axis][0].tolist() for axis in (0, -1)]
    if all((_pandas.places(*pair) < 0).any() for pair in zip(matrix.axes, sides, strict=True)):
        sides = [list(range(len(side))) for side in sides]
    return _pandas.aligned(matrix, sides[0], sides[1], what)


def _size(network: _core.Network, by_class: bool) -> tuple[int, int]:
    axes = [degrees for degrees, _ in network.classes()] if by_class else network.margins()
    has_loop_row = by_class and network.model()[1:3] == ("undirected", "keep")
    return len(axes[0]) + has_loop_row, len(axes[-1])


def _by_kind(functions: Mapping[str, Any]) -> tuple[_Estimators, _Estimators]:
    """Those by node, and those by degree."""
    kinds: tuple[_Estimators, _Estimators] = {}, {}
    for name, function in functions.items():
        kinds[isinstance(function, by_degree)][name] = _giving_matrices(name, function)
    return kinds


def _giving_matrices(name: str, function: Any) -> Callable[[_core.Network], dict[str, Floats]]:
    by_class = isinstance(function, by_degree)

    def compute(network: _core.Network) -> dict[str, Floats]:
        given = _call_estimator(name, function, network)
        if isinstance(given, Result):
            given = {moment: getattr(given, moment) for moment in given.summary["matrices"][:3]}
        moments = given if is_mapping(given) else {"omega": given}
        if "omega" not in moments or moments.keys() - {"omega", "chi", "sigma"}:
            raise ValueError(
                f"{name} must give omega, and may give chi and sigma: not {list(given)}"
            )
        size = _size(network, by_class)
        matrices = {
            moment: _in_order(matrix, network, by_class, f"{name}'s {moment}")
            for moment, matrix in moments.items()
        }
        for moment, matrix in matrices.items():
            if matrix.shape != size:
                raise ValueError(f"{name}'s {moment} has shape {matrix.shape}, not {size}")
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
