"""How long a peer's chain would need for a ground truth, from a short run of it."""

import numpy as np
from measuring import Integers, Reals, Truth, node_pairs


class Series:
    """A peer's mean weight of each cell, sweep by sweep: of two classes, or else of two nodes."""

    def __init__(self, truth: Truth, *, pooled: bool = True) -> None:
        self.is_undirected = truth.is_undirected
        self.group_of = [side if pooled else np.arange(len(side)) for side in truth.class_of]
        pairs = node_pairs(self.group_of[0], self.group_of[1], truth.model)
        self.shape = pairs.shape
        cells = np.flatnonzero(pairs)

        classes = np.column_stack(np.unravel_index(cells, self.shape))
        classes = (classes if pooled else self.looked_up(truth.class_of, classes)).T
        place = np.zeros(truth.shape, dtype=np.int64)
        place[truth.cells] = np.arange(len(truth.pairs))
        places = place[classes[0], classes[1]]
        free = truth["sigma"][places] > 0
        self.cells = cells[free]
        self.pairs = pairs.flat[self.cells]
        self.omega = truth["omega"][places[free]]
        self.variance = truth["sigma"][places[free]] ** 2 / self.pairs

        self.sweeps = -1
        self.last = np.zeros(len(self.cells))
        self.total = np.zeros(len(self.cells))
        self.squared_steps = np.zeros(len(self.cells))

    def looked_up(self, tables: list[Integers], pairs: Integers) -> Integers:
        found = np.column_stack([tables[0][pairs[:, 0]], tables[1][pairs[:, 1]]])
        return np.sort(found) if self.is_undirected else found

    def add(self, edges: Integers) -> None:
        if self.is_undirected:
            edges = edges[edges[:, 0] != edges[:, 1]]
        ends = self.looked_up(self.group_of, edges)
        cells = ends[:, 0] * self.shape[1] + ends[:, 1]
        counts = np.bincount(cells, minlength=self.shape[0] * self.shape[1])
        weights = counts[self.cells] / self.pairs
        self.sweeps += 1
        if self.sweeps > 0:
            self.total += weights
            self.squared_steps += (weights - self.last) ** 2
        self.last = weights

    def errors_after_one_sweep(self) -> Reals:
        """se / omega of each cell, times the square root of the sweeps."""
        sizes = np.unique(np.floor(np.log2(self.omega)), return_inverse=True)[1]
        variance = np.bincount(sizes, self.variance)
        seen = self.sweeps * np.bincount(sizes, (self.total / self.sweeps - self.omega) ** 2)
        # One step is granted to entries that never moved.
        steps = np.bincount(
            sizes, self.squared_steps + 1 / self.pairs**2 / np.bincount(sizes)[sizes]
        )
        times = np.maximum(seen / variance, 4 * self.sweeps * variance / steps - 1)
        errors: Reals = np.sqrt(times[sizes] * self.variance) / self.omega
        return errors

    def sweeps_needed(self, mean_error: float, max_error: float) -> tuple[float, float]:
        """For the mean error alone, and for both."""
        errors = self.errors_after_one_sweep()
        for_mean = (float(np.average(errors, weights=self.pairs)) / mean_error) ** 2
        return for_mean, max(for_mean, (float(errors.max()) / max_error) ** 2)
