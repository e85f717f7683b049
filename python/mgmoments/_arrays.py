"""Degrees, matrices and Graph objects as inputs."""

from collections.abc import Callable, Iterator, Mapping, ValuesView
from typing import Any, NamedTuple

import numpy as np

from . import _core, _pandas
from ._arguments import Floats, Labels, floats, is_mapping, is_sparse, label_array
from ._forms import Form, Intake, MatrixForm, both_sides, label_texts
from ._graph import Graph

#: The keywords that give degrees in place of a network, by shape.
MARGINS = {
    "undirected": ["degrees"],
    "directed": ["out_degrees", "in_degrees"],
    "bipartite": ["row_sums", "column_sums"],
}


class Names(NamedTuple):
    """The keywords `labels`, or `row_labels` and `column_labels`."""

    nodes: Labels | None = None
    rows: Labels | None = None
    columns: Labels | None = None

    @property
    def has_sides(self) -> bool:
        return self.rows is not None or self.columns is not None

    def of_sides(self, row_count: int, column_count: int) -> tuple[Labels | None, Labels | None]:
        if self.nodes is None:
            return self.rows, self.columns
        if self.has_sides or len(self.nodes) != row_count + column_count:
            raise ValueError("name a bipartite network's nodes with row_labels and column_labels")
        return self.nodes[:row_count], self.nodes[row_count:]

    def of_nodes(self) -> Labels | None:
        if self.has_sides:
            raise ValueError("row_labels and column_labels apply only to a bipartite network")
        return self.nodes


def own_or_given(own: Labels | None, given: Labels | None, count: int) -> Labels:
    """From an object's index or keys, a keyword, or else the positions."""
    if given is None:
        return np.arange(count) if own is None else own
    if len(given) != count:
        raise ValueError(f"{len(given)} labels were given for {count} nodes")
    if own is not None and not _pandas.merely_counts(own) and own.tolist() != given.tolist():
        raise ValueError("labels differ from the index, which names the nodes already")
    return given


def values_by_label(source: Any, what: str) -> tuple[Floats, Labels | None]:
    if "DegreeView" in type(source).__name__:
        source = dict(source)
    if is_mapping(source):
        return floats(list(source.values()), what), label_array(source)
    if _pandas.is_series(source):
        return floats(source, what), label_array(source.index)
    return floats(list(source) if isinstance(source, Iterator | ValuesView) else source, what), None


def from_margins(given: Mapping[str, Any], names: Names, options: _core.ReadOptions) -> Intake:
    shape = next((shape for shape, keys in MARGINS.items() if set(keys) == set(given)), None)
    if shape is None:
        raise ValueError("give " + ", or ".join(" and ".join(keys) for keys in MARGINS.values()))
    margins = []
    for key in MARGINS[shape]:
        values, own = values_by_label(given[key], key)
        if values.ndim == 2 and 1 in values.shape:  # as a SciPy matrix gives its sums
            values = values.ravel()
        if values.ndim != 1:
            raise ValueError(f"{key}: an array of shape {values.shape} is no list of degrees")
        margins.append((values, own))
    (rows, row_labels), (columns, column_labels) = margins[0], margins[-1]
    if shape == "bipartite":
        given_rows, given_columns = names.of_sides(len(rows), len(columns))
        labels, texts = both_sides(
            own_or_given(row_labels, given_rows, len(rows)),
            own_or_given(column_labels, given_columns, len(columns)),
        )
    else:
        if shape == "directed" and row_labels is not None and column_labels is not None:
            columns = _matched(columns, column_labels, row_labels)
        own = column_labels if row_labels is None and len(rows) == len(columns) else row_labels
        labels = own_or_given(own, names.of_nodes(), len(rows))
        texts = label_texts(labels)
    return Intake(_core.from_margins(shape, rows, columns, texts, options), labels, Form())


def _matched(in_degrees: Floats, labels: Labels, order: Labels) -> Floats:
    by_label = dict(zip(labels.tolist(), in_degrees.tolist(), strict=True))
    if len(by_label) != len(labels) or by_label.keys() != set(order.tolist()):
        raise ValueError("out_degrees and in_degrees must name the same nodes, each once")
    return np.array([by_label[label] for label in order.tolist()])


def from_matrix(
    cells: Any, names: Names, options: _core.ReadOptions, convert: Callable[[Graph], Any]
) -> Intake:
    """`cells` is a two-dimensional array of floats, or a SciPy matrix."""
    rows, columns = cells.shape
    if names.has_sides or options.shape == "bipartite":
        given_rows, given_columns = names.of_sides(rows, columns)
        labels, texts = both_sides(
            own_or_given(None, given_rows, rows), own_or_given(None, given_columns, columns)
        )
    else:  # the library refuses it, if it is not square
        labels = own_or_given(None, names.nodes, rows)
        texts = label_texts(labels) if rows == columns else []
    if is_sparse(cells):
        entries = cells.tocsr(copy=True)
        entries.sum_duplicates()
        entries.eliminate_zeros()
        entries = entries.tocoo()
        sources, targets, weights = entries.row, entries.col, floats(entries.data, "the weights")
    else:
        sources, targets = np.nonzero(cells)
        weights = cells[sources, targets]
    readings = _core.from_edges(
        rows, sources, targets, weights, texts, options, directed=True, columns=columns
    )
    return Intake(readings, labels, MatrixForm(convert))


def from_array(source: Any, names: Names, options: _core.ReadOptions) -> Intake:
    """A matrix, or degrees in any container."""
    if is_sparse(source) and source.ndim == 2:
        return from_matrix(source, names, options, Graph.to_scipy)
    array, own = values_by_label(source, "a list of degrees or a matrix")
    if array.ndim == 1:
        labels = own_or_given(own, names.of_nodes(), len(array))
        return from_margins({"degrees": array}, Names(labels), options)
    if array.ndim != 2 or own is not None:
        raise ValueError(f"an array of shape {array.shape} is no list of degrees, nor a matrix")
    if (
        len(array) > array.shape[1] in (2, 3)
        and not names.has_sides
        and options.shape != "bipartite"
    ):
        raise ValueError(
            f"an array of shape {array.shape} is no adjacency matrix; give a list of edges as "
            "mgmoments.Graph(labels, sources, targets, weights, ends='labels'), or for a table of "
            "rows by columns pass shape='bipartite'"
        )
    return from_matrix(array, names, options, Graph.to_numpy)


def from_graph(graph: Graph, options: _core.ReadOptions) -> Intake:
    ends = np.column_stack([graph.sources, graph.targets])
    if ends.size and ends.dtype.kind not in "iu":
        raise ValueError("sources and targets must be integers: positions among the labels")
    labels = label_array(graph.labels)
    texts, columns = label_texts(labels), None
    if graph.shape == "bipartite":
        labels, texts = both_sides(labels[: graph.row_count], labels[graph.row_count :])
        columns = len(labels) - graph.row_count
        if (ends[:, 0] >= graph.row_count).any() or (ends[:, 1] < graph.row_count).any():
            raise ValueError("each edge must run from a row to a column, which follow the rows")
    if graph.shape == "directed":
        options.assume_directed()
    readings = _core.from_edges(
        graph.row_count or len(labels),
        ends[:, 0],
        ends[:, 1] - graph.row_count,
        floats(graph.weights, "the weights"),
        texts,
        options,
        directed=graph.shape != "undirected",
        columns=columns,
    )
    return Intake(readings, labels, Form())
