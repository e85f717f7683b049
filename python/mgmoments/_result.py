"""Moments, by node."""

import os
import tempfile
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from . import _core, _pandas
from ._arguments import Floats, Labels, Path, frozen, options
from ._nodes import Nodes


class Result(Nodes[_core.Result]):
    """An estimate or a ground truth. Its arrays are read-only, and in the input's order.

    The rows x columns matrices are built when first asked for. For a large network use `pair`,
    `row`, `by_degree` or `operator`, which take the name of any of them.
    """

    @cached_property
    def distinct_degrees(self) -> Any:
        """The degrees of the rows of `by_degree`, ascending. For a directed or bipartite result,
        those of its rows and those of its columns."""
        axes = tuple(frozen(degrees) for degrees, _ in self._core.classes())
        return axes[0] if len(axes) == 1 else axes

    @property
    def digest(self) -> str:
        """A SHA-256 of the content, which identical runs share."""
        return str(self.citation["digest"])

    @cached_property
    def citation(self) -> dict[str, Any]:
        """What `mgmoments info --cite` prints."""
        return self._core.citation()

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
        """For each node, where the method gives it. A directed result has a row for the targets
        of its nodes, and one for their sources."""
        axes = self._core.beta()
        if not axes:
            raise AttributeError(f"this result of {self.method} has no beta")
        return frozen(np.stack(axes) if self.shape == "directed" else np.concatenate(axes))

    def pair(self, first: Any, second: Any) -> dict[str, float]:
        """All that is known of the row and the column with these labels."""
        return self._core.pair(self._position(first, 0), self._position(second, 1))

    def row(self, node: Any, name: str = "omega") -> Floats:
        """The row of the node with this label."""
        return self._core.rows(name, self._position(node, 0), 1).ravel()

    def by_degree(self, name: str = "omega") -> Floats:
        """The value for two different nodes of each two classes; NaN if there is no such pair. An
        undirected model with loops has one more row, for those."""
        return self._core.by_degree(name)

    def operator(self, name: str = "omega") -> Any:
        """The matrix as a SciPy `LinearOperator`, which needs no rows x columns memory. It
        multiplies a pandas Series or DataFrame by label, and gives one."""
        from ._operator import NodeOperator

        return NodeOperator(self._core.product(name), self.row_labels, self.column_labels)

    def to_pandas(self, name: str = "omega") -> Any:
        """The matrix, with its labels."""
        cells = self._matrix(name)
        cells.flags.writeable = True  # it is the caller's own
        return _pandas.labelled_matrix(cells, self.row_labels, self.column_labels)

    def save(
        self,
        path: Path,
        moment: str | Iterable[str] | None = None,
        *,
        pairs: bool = False,
        at_least: float | None = None,
        force: bool = False,
    ) -> None:
        """Writes a result file (.h5), or omega alone (.csv, .npy). Given a `moment` or `pairs`, it
        writes what `mgmoments export` does."""
        moments = [moment] if isinstance(moment, str) else moment and list(moment)
        chosen = options(moments=moments, pairs=pairs, at_least=at_least, force=force)
        self._core.export(os.fsencode(path), chosen)

    def _matrix(self, name: str) -> Floats:
        if name not in self.summary["matrices"]:
            offered = ", ".join(self.summary["matrices"])
            raise AttributeError(f"this result of {self.method} has no {name}, only {offered}")
        rows, columns = len(self.row_labels), len(self.column_labels)
        # Linux would grant the memory, and then end the process as it is filled.
        if 8 * rows * columns > _core.usable_memory() / 2:
            raise MemoryError(
                f"{name} for {rows} x {columns} nodes takes {8e-9 * rows * columns:.0f} GB: "
                "use operator(), row(), pair() or by_degree()"
            )
        return frozen(self._core.rows(name, 0, rows))

    @cached_property
    def _positions(self) -> list[dict[Any, int]]:
        """Of the rows, and then of the columns if those are other nodes."""
        nodes = list(enumerate(self.labels.tolist()))
        sides = nodes[: self._first_column], nodes[self._first_column :]
        return [{label: position for position, label in side} for side in sides if side]

    def _position(self, label: Any, axis: int) -> int:
        from_file = self._labels is None
        position = self._positions[-axis].get(str(label) if from_file else label)
        if position is None:
            kind = ("row", "column")[axis] if self.shape == "bipartite" else "node"
            raise KeyError(f"no {kind} is labelled {label!r}")
        return position

    def __reduce__(self) -> tuple[Any, ...]:
        with tempfile.NamedTemporaryFile(suffix=".h5") as file:
            self._core.save_compact(os.fsencode(file.name))
            with open(file.name, "rb") as saved:
                return _unpickle, (saved.read(), self._labels)

    def __repr__(self) -> str:
        summary = self.summary
        parts = [summary["model"], f"{summary['nodes']} nodes, {summary['edges']} edges"]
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
