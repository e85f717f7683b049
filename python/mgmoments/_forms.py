"""The caller's type of network, in which random graphs and backbones are given back."""

import dataclasses
import numbers
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Floats, Integers, Labels, floats
from ._graph import Graph

#: A network, its nodes' places in the input, its window, and the values of a node attribute.
Reading: TypeAlias = tuple[_core.Network, Integers, str, list[str]]


class Form:
    """That of `Graph` itself, which files and degrees have too."""

    weight: Any = None  #: the attribute or column that counts parallel edges, if any
    has_order = False  #: whether the caller can count the input's nodes by position

    def build(self, graph: Graph, origins: Integers, is_simple: bool) -> Any:
        """`origins` holds the place of each of the graph's nodes among the input's."""
        return graph

    def node_values(self, name: str) -> Sequence[Any] | None:
        """An attribute of the input's nodes, if they have it."""
        return None

    def edge_table(self, graph: Graph, is_simple: bool) -> tuple[Integers, dict[Any, NDArray[Any]]]:
        """The ends and the attributes of the edges. Parallel ones have a weight if the input had
        one, and else are repeated, so that whatever reads the input reads these alike."""
        ends = np.column_stack([graph.sources, graph.targets])
        if is_simple:
            return ends, graph.attributes
        if self.weight is None and not graph.attributes:
            return np.repeat(ends, graph.weights, axis=0), {}
        name = "weight" if self.weight is None else self.weight
        return ends, {name: graph.weights, **graph.attributes}


class MatrixForm(Form):
    def __init__(self, convert: Callable[[Graph], Any]) -> None:
        self._convert = convert

    def build(self, graph: Graph, origins: Integers, is_simple: bool) -> Any:
        if "sign" in graph.attributes:  # two nodes may stand out by sharing nothing
            graph = dataclasses.replace(graph, weights=graph.attributes["sign"])
        return self._convert(graph)


class Intake(NamedTuple):
    """An input as the library read it."""

    readings: list[Reading]
    labels: Labels | None  #: of the input's nodes; None for a file's, which are text
    form: Form


def label_texts(labels: Labels | None, always: bool = False) -> list[str]:
    """For result files and messages. Unless `always`, empty stands for the nodes' positions."""
    if labels is None or (
        not always and labels.dtype != object and np.array_equal(labels, np.arange(len(labels)))
    ):
        return []
    listed = labels.tolist()
    texts = list(map(str, listed))
    if len(set(map(type, listed))) > 1 and len(set(texts)) < len(texts):  # such as 1 and "1"
        return list(map(repr, listed))
    return texts


def both_sides(rows: Labels, columns: Labels) -> tuple[Labels, list[str]]:
    """The labels of a bipartite network, and their texts."""
    texts = label_texts(rows, always=True) + label_texts(columns, always=True)
    return np.concatenate([rows, columns]), texts


def holds_numbers(values: Iterable[Any]) -> bool:
    return any(
        kind is not bool and issubclass(kind, numbers.Real) for kind in set(map(type, values))
    )


def edge_weights(values: Any, options: _core.ReadOptions) -> Floats:
    """Under `weight=None` they need not be numbers, since only a zero counts."""
    if options.ignores_weights and np.asarray(values).dtype.kind not in "biuf":
        values = [not isinstance(value, numbers.Real | np.bool_) or value != 0 for value in values]
    return floats(values, "the weights")


def edge_times(values: Any) -> tuple[Floats, bool]:
    """As numbers or as seconds since 1970, and whether they are dates."""
    array = np.asarray(values)
    if array.dtype.kind not in "iufM":
        return _core.parse_times(list(map(str, array.tolist())))
    are_dates = array.dtype.kind == "M"
    times = (array - np.datetime64(0, "s")) / np.timedelta64(1, "s") if are_dates else array
    if not np.isfinite(times).all():
        raise ValueError("an edge has no time")
    return floats(times, "the times"), are_dates
