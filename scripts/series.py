"""How long a peer's chain would need for a ground truth, from a short run of it."""

import numpy as np
from measuring import Integers, Reals, Truth


class Series:
    """A peer's mean weight of each cell, sweep by sweep. A cell is a pair of `group_of`."""

    def __init__(self, group_of: Integers, truth: Truth) -> None:
        self.group_of = group_of
        size = np.bincount(group_of).astype(float)
        self.side = len(size)
        pairs = np.triu(np.outer(size, size), 1) + np.diag(size * (size - 1) / 2)
        cells = np.flatnonzero(pairs)

        group_class = np.zeros(self.side, dtype=np.int64)
        group_class[group_of] = truth.class_of
        classes = np.sort(group_class[np.array(np.divmod(cells, self.side))], axis=0)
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

    def add(self, edges: Integers) -> None:
        ends = np.sort(self.group_of[edges])
        counts = np.bincount(ends[:, 0] * self.side + ends[:, 1], minlength=self.side**2)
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
