"""What a network and a result have in common."""

from functools import cached_property
from typing import Any, Generic, TypeVar

from . import _core
from ._arguments import Integers, Labels, frozen, label_array

Core = TypeVar("Core", _core.Network, _core.Result)


class Nodes(Generic[Core]):
    """Labelled nodes and their degrees, under a model."""

    def __init__(self, core: Core, labels: Labels | None = None) -> None:
        self._core: Core = core
        self._labels = labels

    @cached_property
    def labels(self) -> Labels:
        """The nodes, in the input's order. Those of a file are text."""
        return label_array(self._core.labels()) if self._labels is None else frozen(self._labels)

    @cached_property
    def degrees(self) -> Integers:
        return frozen(self._core.degrees())

    @cached_property
    def model(self) -> str:
        """The null model, as the keyword `model` names it: "multigraph" or "simple"."""
        return self._core.law()

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What `mgmoments info --json` prints."""
        return self._core.summary()
