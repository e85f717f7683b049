"""A multigraph as arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arguments import Integers, Labels


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """`weights[k]` undirected edges join the nodes at positions `sources[k]` and `targets[k]`."""

    labels: Labels
    sources: Integers
    targets: Integers
    weights: Integers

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
