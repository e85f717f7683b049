"""A matrix by node as a SciPy operator. SciPy is slow to import, so this is imported on use."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator

from . import _pandas
from ._arguments import Floats, Labels


def _by_label(name: str) -> Callable[[Any, Any], Any]:
    """LinearOperator's method of that name, which would take a pandas object by position."""

    def multiply(self: "NodeOperator", x: Any) -> Any:
        by_position = getattr(LinearOperator, name)
        if not (_pandas.is_series(x) or _pandas.is_frame(x)):
            return by_position(self, x)
        rows, columns = self.row_labels, self.column_labels
        if len(x) != len(columns):
            raise ValueError(f"{len(x)} rows were given for {len(columns)} nodes")
        order = _pandas.order_of(x.index, columns.tolist(), "the vector")
        product = by_position(self, x.to_numpy()[order])
        if np.array_equal(rows, columns):
            return type(x)(product[np.argsort(order)], *x.axes)
        return type(x)(product, rows, *x.axes[1:])

    return multiply


class NodeOperator(LinearOperator):  # type: ignore[misc]
    """Real, and rows x columns."""

    def __init__(
        self,
        product: Callable[[Any, bool], Floats],
        row_labels: Labels,
        column_labels: Labels,
        transposed: bool = False,
    ) -> None:
        super().__init__(np.float64, (len(row_labels), len(column_labels)))
        self._product, self._transposed = product, transposed
        self.row_labels, self.column_labels = row_labels, column_labels

    def _matvec(self, vector: Any) -> Any:
        if np.iscomplexobj(vector):
            return self._matvec(vector.real) + 1j * self._matvec(vector.imag)
        return self._product(vector, self._transposed)

    def _rmatvec(self, vector: Any) -> Any:
        return self._adjoint()._matvec(vector)

    def _adjoint(self) -> "NodeOperator":
        return NodeOperator(
            self._product, self.column_labels, self.row_labels, not self._transposed
        )

    def rmatvec(self, x: Any) -> Any:
        return self._adjoint().matvec(x)

    def rmatmat(self, x: Any) -> Any:
        return self._adjoint().matmat(x)

    _transpose = _adjoint
    dot = _by_label("dot")
    matvec = _by_label("matvec")
    matmat = _by_label("matmat")
