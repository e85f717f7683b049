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
        if len(x) != len(self.labels):
            raise ValueError(f"{len(x)} rows were given for {len(self.labels)} nodes")
        order = _pandas.order_of(x.index, self.labels.tolist(), "the vector")
        product = by_position(self, x.to_numpy()[order])[np.argsort(order)]
        return type(x)(product, *x.axes)

    return multiply


class NodeOperator(LinearOperator):  # type: ignore[misc]
    """Symmetric and real."""

    def __init__(self, product: Callable[[Any], Floats], labels: Labels) -> None:
        super().__init__(np.float64, (len(labels),) * 2)
        self._product = product
        self.labels = labels

    def _matvec(self, vector: Any) -> Any:
        if np.iscomplexobj(vector):
            return self._product(vector.real) + 1j * self._product(vector.imag)
        return self._product(vector)

    def _adjoint(self) -> "NodeOperator":
        return self

    _transpose = _adjoint
    dot = _by_label("dot")
    matvec = rmatvec = _by_label("matvec")
    matmat = rmatmat = _by_label("matmat")
