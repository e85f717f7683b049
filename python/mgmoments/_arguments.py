"""Python's values as the library takes them."""

import numbers
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias, TypeGuard, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Labels: TypeAlias = NDArray[Any]
Path: TypeAlias = str | os.PathLike[str]
Array = TypeVar("Array", bound=NDArray[Any])

_LARGEST = 2**64 - 1
_WHOLE_RANGES = {
    "seed": (0, _LARGEST),
    "threads": (1, 4096),
    **dict.fromkeys(["chains", "draws", "groups", "starts"], (1, _LARGEST)),
}
_REALS = {"mean_error", "max_error", "time_limit", "checkpoint_every", "fdr", "at_least"}
_NAMES = {"sampler", "side", "tail"}


def is_path(value: object) -> TypeGuard[Path]:
    return isinstance(value, str | os.PathLike)


def is_sparse(value: object) -> bool:
    return "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(value)


def is_mapping(value: object) -> TypeGuard[Mapping[Any, Any]]:
    """SciPy's DOK matrices are dictionaries too."""
    return isinstance(value, Mapping) and not is_sparse(value)


def options(**given: Any) -> dict[str, Any]:
    """Those that are not None, checked for their type. The library has the defaults."""
    chosen = {name: value for name, value in given.items() if value is not None}
    for name, value in chosen.items():
        if name in _WHOLE_RANGES:
            least, most = _WHOLE_RANGES[name]
            if not isinstance(value, numbers.Real) or value % 1 != 0 or value < least:
                raise ValueError(f"{name}: {value!r} is not a whole number of {least} or more")
            chosen[name] = int(given[name])
            if chosen[name] > most:
                raise ValueError(f"{name}: {value} is above the limit of {most}")
        elif name in _REALS and not isinstance(value, numbers.Real):
            raise ValueError(f"{name}: {value!r} is not a number")
        elif name in _NAMES and not isinstance(value, str):
            raise ValueError(f"{name}: {value!r} is not a name")
    if "draws" in chosen and chosen.keys() & {"mean_error", "max_error"}:
        raise ValueError("draws excludes mean_error and max_error")
    return chosen


def floats(values: Any, what: str) -> Floats:
    if is_sparse(values):
        values = values.toarray()
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        raise ValueError(f"{what} has masked entries: fill them first")
    try:
        array = np.asarray(values)
        if array.dtype.kind != "c":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{what} must be numbers: {error}") from None
    raise ValueError(f"{what} must be real numbers")


def frozen(array: Array) -> Array:
    """For arrays that are kept and handed out again, which a caller's `-=` would spoil."""
    array.flags.writeable = False
    return array


def label_array(labels: Iterable[Any]) -> Labels:
    """Integers if all are, and otherwise the objects themselves, tuples included."""
    if isinstance(labels, np.ndarray) and labels.dtype == np.int64 and labels.ndim == 1:
        return frozen(labels.copy())
    objects = np.fromiter(labels, dtype=object)
    if all(issubclass(kind, int | np.integer) for kind in set(map(type, objects))):
        integers = np.array(objects.tolist())
        if integers.dtype == np.int64:
            return frozen(integers)
    return frozen(objects)


def named(choices: Any) -> tuple[list[str], dict[str, Any]]:
    """Splits a name, a function, a list of both or a mapping into built-in names and the rest."""
    if choices is None:
        return [], {}
    if isinstance(choices, Mapping):
        return [], {str(name): choice for name, choice in choices.items()}
    builtin: list[str] = []
    own: dict[str, Any] = {}
    for choice in [choices] if isinstance(choices, str) or callable(choices) else choices:
        if isinstance(choice, str):
            builtin.append(choice)
        elif isinstance(choice, Mapping):
            for name, value in choice.items():
                _add(own, str(name), value)
        elif callable(choice):
            _add(own, getattr(choice, "__name__", type(choice).__name__).strip("<>"), choice)
        else:
            raise TypeError(f"give a name, a function or a dictionary, not {type(choice).__name__}")
    return builtin, own


def _add(own: dict[str, Any], name: str, choice: Any) -> None:
    if name in own:
        raise ValueError(f"the name '{name}' is taken: name each in a dictionary")
    own[name] = choice
