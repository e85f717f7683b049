"""Moments, by node."""

import os
import tempfile
from functools import cached_property
from typing import Any

from . import _core
from ._arguments import Floats, Integers, Labels, Path, frozen
from ._nodes import Nodes


class Result(Nodes[_core.Result]):
    """An estimate or a ground truth. Its arrays are read-only, and in the input's order.

    The n x n matrices are built when first asked for. For a large network use `pair`, `row`,
    `by_degree` or `operator`, which take the name of any of them.
    """

    @cached_property
    def distinct_degrees(self) -> Integers:
        """Ascending: the rows of `by_degree`."""
        return frozen(self._core.distinct_degrees())

    @property
    def method(self) -> str:
        """The estimator or sampler that ran."""
        return str(self.summary["method"])

    @property
    def converged(self) -> bool:
        return bool(self.summary["converged"])

    @cached_property
    def omega(self) -> Floats:
        """The expected number of edges between two nodes."""
        return self._matrix("omega")

    @cached_property
    def chi(self) -> Floats:
        """The probability of at least one edge."""
        return self._matrix("chi")

    @cached_property
    def sigma(self) -> Floats:
        """The standard deviation of the number of edges."""
        return self._matrix("sigma")

    @cached_property
    def omega_se(self) -> Floats:
        """The standard error of `omega`. Only a sampled result has standard errors."""
        return self._matrix("omega_se")

    @cached_property
    def chi_se(self) -> Floats:
        return self._matrix("chi_se")

    @cached_property
    def sigma_se(self) -> Floats:
        return self._matrix("sigma_se")

    @cached_property
    def omega_bound(self) -> Floats:
        """How far `omega` may be off. Only an estimate that may miss its accuracy has bounds."""
        return self._matrix("omega_bound")

    @cached_property
    def chi_bound(self) -> Floats:
        return self._matrix("chi_bound")

    @cached_property
    def sigma_bound(self) -> Floats:
        return self._matrix("sigma_bound")

    @cached_property
    def beta(self) -> Floats:
        """For each node, where the method gives it."""
        by_degree = self._core.beta()
        if not by_degree.size:
            raise AttributeError(f"this result of {self.method} has no beta")
        return frozen(by_degree[self._core.class_of()])

    def pair(self, first: Any, second: Any) -> dict[str, float]:
        """All that is known of the nodes with these two labels."""
        return self._core.pair(self._position(first), self._position(second))

    def row(self, node: Any, name: str = "omega") -> Floats:
        """The row of the node with this label."""
        return self._core.rows(name, self._position(node), 1).ravel()

    def by_degree(self, name: str = "omega") -> Floats:
        """The value for two different nodes of each two degrees; NaN if there is no such pair."""
        return self._core.by_degree(name)

    def operator(self, name: str = "omega") -> Any:
        """The matrix as a SciPy `LinearOperator`, which needs no n x n memory. It multiplies a
        pandas Series or DataFrame by label, and gives one."""
        from ._operator import NodeOperator

        return NodeOperator(self._core.product(name), self.labels)

    def save(self, path: Path, *, force: bool = False) -> None:
        """Writes a result file (.h5), or omega alone (.csv, .npy)."""
        self._core.save(os.fsencode(path), force, True)

    def _matrix(self, name: str) -> Floats:
        if name not in self.summary["matrices"]:
            offered = ", ".join(self.summary["matrices"])
            raise AttributeError(f"this result of {self.method} has no {name}, only {offered}")
        nodes = len(self.degrees)
        # Linux would grant the memory, and then end the process as it is filled.
        if 8 * nodes**2 > _core.usable_memory() / 2:
            raise MemoryError(
                f"{name} for {nodes} nodes takes {8e-9 * nodes**2:.0f} GB: "
                "use operator(), row(), pair() or by_degree()"
            )
        return frozen(self._core.rows(name, 0, nodes))

    @cached_property
    def _positions(self) -> dict[Any, int]:
        return {label: position for position, label in enumerate(self.labels.tolist())}

    def _position(self, label: Any) -> int:
        from_file = self._labels is None
        position = self._positions.get(str(label) if from_file else label)
        if position is None:
            raise KeyError(f"no node is labelled {label!r}")
        return position

    def __reduce__(self) -> tuple[Any, ...]:
        with tempfile.NamedTemporaryFile(suffix=".h5") as file:
            self._core.save(os.fsencode(file.name), True, False)
            with open(file.name, "rb") as saved:
                return _unpickle, (saved.read(), self._labels)

    def __repr__(self) -> str:
        summary = self.summary
        parts = [self._core.model_words(), f"{summary['nodes']} nodes, {summary['edges']} edges"]
        if "mean_se" in summary:
            parts.append(f"se/omega {summary['mean_se']:.2g} mean, {summary['max_se']:.2g} largest")
        if not self.converged:
            parts.append("NOT CONVERGED")
        parts.append(", ".join(summary["matrices"]))
        return f"<Result: {summary['kind']} by {self.method}; {'; '.join(parts)}>"


def _unpickle(content: bytes, labels: Labels | None) -> Result:
    with tempfile.NamedTemporaryFile(suffix=".h5") as file:
        file.write(content)
        file.flush()
        return Result(_core.load(os.fsencode(file.name)), labels)
