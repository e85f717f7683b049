"""A graph of any model as arrays."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from . import _pandas
from ._arguments import Integers, Labels, label_array

Shape: TypeAlias = Literal["undirected", "directed", "bipartite"]


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """`weights[k]` edges join the nodes at positions `sources[k]` and `targets[k]`.

    With `ends="labels"`, sources and targets are given as labels, and become positions. Where they
    could be either and the two readings differ, `ends` must say which. A bipartite graph's labels
    are its `row_count` rows and then its columns, and its edges run from rows to columns.
    """

    labels: Labels
    sources: Integers
    targets: Integers
    weights: Integers
    ends: Literal["positions", "labels"] | None = field(default=None, kw_only=True)
    shape: Shape = field(default="undirected", kw_only=True)
    row_count: int = field(default=0, kw_only=True)
    #: The scores of a backbone's edges, by name.
    attributes: dict[str, NDArray[Any]] = field(default_factory=dict, kw_only=True)

    def __post_init__(self) -> None:
        if self.shape not in get_args(Shape):
            raise ValueError(f"shape: {self.shape!r} is not one of {', '.join(get_args(Shape))}")
        if (self.shape == "bipartite") != (self.row_count > 0):
            raise ValueError("row_count goes with shape='bipartite', which needs it")
        if self.ends == "labels":
            self._find_positions()
        elif self.ends is None:
            self._refuse_labels_as_ends()
        elif self.ends != "positions":
            raise ValueError(f"ends: {self.ends!r} is not one of 'positions', 'labels'")

    def _find_positions(self) -> None:
        labels = label_array(self.labels)
        for name, side in ("sources", self._rows), ("targets", self._columns):
            position = dict(zip(labels[side].tolist(), range(len(labels))[side], strict=True))
            try:
                found = np.fromiter(map(position.__getitem__, getattr(self, name)), np.int64)
            except KeyError as missing:
                raise ValueError(f"{missing} is among the {name}, but no label") from None
            object.__setattr__(self, name, found)
        object.__setattr__(self, "labels", labels)
        object.__setattr__(self, "ends", "positions")

    def _refuse_labels_as_ends(self) -> None:
        labels = list(enumerate(label_array(self.labels).tolist()))
        readings: list[tuple[Any, int | None]] = []
        for ends, side in (self.sources, self._rows), (self.targets, self._columns):
            # A file's labels are text, and its users write them as numbers.
            position = {str(label): at for at, label in labels[side]}
            position |= {label: at for at, label in labels[side]}
            used = set(label_array(ends).tolist())
            readings += [(end, position.get(end, position.get(str(end)))) for end in used]
        if all(at is not None for _, at in readings) and any(at != end for end, at in readings):
            raise ValueError(
                "every source and target is a label, and Graph takes positions among the labels: "
                "say which they are, with ends='labels' or ends='positions'"
            )

    @property
    def _rows(self) -> slice:
        return slice(self.row_count or None)

    @property
    def _columns(self) -> slice:
        return slice(self.row_count, None)

    @property
    def row_labels(self) -> Labels:
        return self.labels[self._rows]

    @property
    def column_labels(self) -> Labels:
        return self.labels[self._columns]

    @property
    def degrees(self) -> Integers:
        """Each node's ends of edges, in either direction."""
        return self._ends_at(self.sources) + self._ends_at(self.targets)

    @property
    def row_sums(self) -> Integers:
        if self.shape == "undirected":
            return self.degrees
        return self._ends_at(self.sources)[self._rows]

    @property
    def column_sums(self) -> Integers:
        if self.shape == "undirected":
            return self.degrees
        return self._ends_at(self.targets)[self._columns]

    out_degrees, in_degrees = row_sums, column_sums

    def _ends_at(self, ends: Integers) -> Integers:
        return np.bincount(ends, self.weights, len(self.labels)).astype(np.int64)

    def _entries(self) -> tuple[Integers, Integers, Integers, tuple[int, int]]:
        """The rows, columns and weights of the adjacency matrix, and its size."""
        rows, columns, weights = (
            np.asarray(part, np.int64) for part in (self.sources, self.targets, self.weights)
        )
        size = len(self.row_labels), len(self.column_labels)
        if self.shape != "undirected":
            return rows, columns - self.row_count, weights, size
        mirrored = rows != columns
        return (
            np.concatenate([rows, columns[mirrored]]),
            np.concatenate([columns, rows[mirrored]]),
            np.concatenate([weights, weights[mirrored]]),
            size,
        )

    def to_numpy(self) -> Integers:
        """The rows x columns adjacency matrix. Its diagonal counts loops."""
        rows, columns, weights, size = self._entries()
        matrix = np.zeros(size, dtype=np.int64)
        cells = rows * size[1] + columns
        matrix.put(cells, weights)
        if np.count_nonzero(matrix) < len(cells):  # a pair may be listed twice; add.at is slow
            matrix.put(cells, 0)
            np.add.at(matrix.ravel(), cells, weights)
        return matrix

    def to_scipy(self) -> Any:
        """The same as a `csr_array`."""
        from scipy.sparse import csr_array

        rows, columns, weights, size = self._entries()
        return csr_array((weights, (rows, columns)), size)

    def to_pandas(self) -> Any:
        """A row for each pair: `source`, `target`, `weight` and any attributes."""
        labels = label_array(self.labels)
        ends = {"source": labels.take(self.sources), "target": labels.take(self.targets)}
        return _pandas.frame({**ends, "weight": self.weights, **self.attributes})

    def __repr__(self) -> str:
        shape = "" if self.shape == "undirected" else f"{self.shape}, "
        edges = f"{np.sum(self.weights)} edges on {len(self.weights)} pairs"
        return f"<Graph: {shape}{len(self.labels)} nodes, {edges}>"
