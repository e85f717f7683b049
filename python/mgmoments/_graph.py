"""A multigraph as arrays."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ._arguments import Integers, Labels, label_array


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """`weights[k]` undirected edges join the nodes at positions `sources[k]` and `targets[k]`.

    With `ends="labels"`, sources and targets are given as labels, and become positions. Where they
    could be either and the two readings differ, `ends` must say which.
    """

    labels: Labels
    sources: Integers
    targets: Integers
    weights: Integers
    ends: Literal["positions", "labels"] | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if self.ends == "labels":
            self._find_positions()
        elif self.ends is None:
            self._refuse_labels_as_ends()
        elif self.ends != "positions":
            raise ValueError(f"ends: {self.ends!r} is not one of 'positions', 'labels'")

    def _find_positions(self) -> None:
        labels = label_array(self.labels)
        position = {label: at for at, label in enumerate(labels.tolist())}
        for name in "sources", "targets":
            try:
                found = np.fromiter(map(position.__getitem__, getattr(self, name)), np.int64)
            except KeyError as missing:
                raise ValueError(f"{missing} is among the {name}, but no label") from None
            object.__setattr__(self, name, found)
        object.__setattr__(self, "labels", labels)
        object.__setattr__(self, "ends", "positions")

    def _refuse_labels_as_ends(self) -> None:
        used = set(label_array(self.sources).tolist()) | set(label_array(self.targets).tolist())
        labels = label_array(self.labels).tolist()
        # A file's labels are text, and its users write them as numbers.
        position = {str(label): at for at, label in enumerate(labels)}
        position |= {label: at for at, label in enumerate(labels)}
        as_labels = {end: position.get(end, position.get(str(end))) for end in used}
        if None not in as_labels.values() and any(at != end for end, at in as_labels.items()):
            raise ValueError(
                "every source and target is a label, and Graph takes positions among the labels: "
                "say which they are, with ends='labels' or ends='positions'"
            )

    @property
    def degrees(self) -> Integers:
        ends = np.concatenate([self.sources, self.targets])
        return np.bincount(ends, np.tile(self.weights, 2), len(self.labels)).astype(np.int64)

    def to_numpy(self) -> Integers:
        matrix = np.zeros((len(self.labels),) * 2, dtype=np.int64)
        np.add.at(matrix, (self.sources, self.targets), self.weights)
        symmetric: Integers = matrix + matrix.T
        return symmetric

    def to_scipy(self) -> Any:
        """The symmetric adjacency matrix, as a `csr_array`."""
        from scipy.sparse import csr_array

        upper = csr_array((self.weights, (self.sources, self.targets)), (len(self.labels),) * 2)
        return upper + upper.T

    def __repr__(self) -> str:
        edges = np.sum(self.weights)
        return f"<Graph: {len(self.labels)} nodes, {edges} edges on {len(self.weights)} pairs>"
