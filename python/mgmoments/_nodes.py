"""What a network and a result have in common."""

from functools import cached_property
from typing import Any, Generic, TypeVar

from . import _core
from ._arguments import Integers, Labels, frozen, label_array
from ._graph import Shape

Core = TypeVar("Core", _core.Network, _core.Result)


class Nodes(Generic[Core]):
    """Labelled nodes and their degrees, under a model."""

    def __init__(self, core: Core, labels: Labels | None = None) -> None:
        self._core: Core = core
        self._labels = labels
        model, shape, loops, self._first_column = core.model()
        #: The null model, as these keywords name it.
        self.model: str = model
        self.shape: Shape = shape
        self.loops: str = loops

    @cached_property
    def labels(self) -> Labels:
        """The nodes, in the input's order, with a bipartite network's rows first. Those of a file
        are text."""
        return label_array(self._core.labels()) if self._labels is None else frozen(self._labels)

    @cached_property
    def row_labels(self) -> Labels:
        return self.labels[: self._first_column or None]

    @cached_property
    def column_labels(self) -> Labels:
        return self.labels[self._first_column :]

    @cached_property
    def degrees(self) -> Integers:
        """Each node's ends of edges, in either direction."""
        return frozen(self._core.degrees())

    @property
    def row_sums(self) -> Integers:
        """A directed network's out-degrees."""
        return frozen(self._core.margins()[0])

    @property
    def column_sums(self) -> Integers:
        return frozen(self._core.margins()[-1])

    out_degrees, in_degrees = row_sums, column_sums

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What `mgmoments info --json` prints."""
        return self._core.summary()
