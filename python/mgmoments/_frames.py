"""A pandas DataFrame as an input: a list of edges, a table of degrees or a matrix."""

import csv
import sys
from typing import Any

import numpy as np

from . import _core, _pandas
from ._arguments import Floats, Integers, floats, label_array
from ._arrays import Names, from_array, from_margins, from_matrix, own_or_given
from ._forms import Form, Intake, edge_times, edge_weights, holds_numbers, label_texts
from ._graph import Graph

_ROWS_SURVEYED = 200
_NEITHER = (
    "no adjacency matrix, and has no column 'degree'; name the ends of a list of edges 'source' "
    "and 'target', or choose them with source= and target=; for a table of rows by columns, make "
    "its rows' labels the index, or pass shape='bipartite'"
)


class _EdgeFrame(Form):
    def __init__(self, kind: Any, headings: list[Any], weight: Any) -> None:
        self._kind, self._headings, self.weight = kind, headings, weight

    def build(self, graph: Graph, origins: Integers, is_simple: bool) -> Any:
        ends, attributes = self.edge_table(graph, is_simple)
        # The ends of a projection are of one kind, which the input's headings may not be.
        headings = ["source", "target"] if "sign" in attributes else self._headings
        columns = dict(zip(headings, graph.labels[ends].T, strict=True))
        return self._kind({**columns, **attributes}).infer_objects()


def from_frame(frame: Any, names: Names, options: _core.ReadOptions) -> Intake:
    def column(name: str) -> Any:
        heading = _pandas.column_named(frame, name)
        return None if heading is None or heading in frame.index else _pandas.by_node(frame, name)

    if options.has_columns or _names_ends(frame):
        return _from_edges(frame, names, options)
    outs, ins, sides, degrees = map(column, ["out_degree", "in_degree", "side", "degree"])
    if outs is not None and ins is not None:
        return from_margins({"out_degrees": outs, "in_degrees": ins}, names, options)
    if sides is not None and degrees is not None:
        return _from_sides(degrees, sides, names, options)
    if degrees is not None or (frame.shape[1] == 1 and options.shape != "bipartite"):
        return from_array(_pandas.by_node(frame, "degree"), names, options)
    if _is_like_edges(frame):
        return _from_edges(frame, names, options)
    return _from_table(frame, names, options)


def _names_ends(frame: Any) -> bool:
    ends = _core.certain_ends(list(map(str, frame.columns)))
    return ends is not None and not all(frame.columns[end] in frame.index for end in ends)


def _is_like_edges(frame: Any) -> bool:
    """Two columns of text, or of numbers with nothing but weights and times beside them."""
    texts = sum(
        not holds_numbers(row) and row.dtype.kind != "b" for _, row in frame.head(1).items()
    )
    if texts > 1 or frame.index.dtype.kind not in "iu" or frame.index.name is not None:
        return bool(texts > 1)
    others = [name for name in frame.columns if not _core.is_weight_or_time(str(name))]
    is_headed = all(isinstance(name, str) for name in frame.columns)
    return is_headed and len(others) == 2 and frame.shape != (2, 2)


def _from_sides(degrees: Any, sides: Any, names: Names, options: _core.ReadOptions) -> Intake:
    is_row, is_column = (sides.to_numpy() == side for side in ("row", "column"))
    if not (is_row | is_column).all():
        raise ValueError(
            f"the side {sides[~(is_row | is_column)].iloc[0]!r} is not 'row' or 'column'"
        )
    rows, columns = degrees[is_row], degrees[is_column]
    if _pandas.merely_counts(degrees.index):
        rows, columns = rows.to_numpy(), columns.to_numpy()
    return from_margins({"row_sums": rows, "column_sums": columns}, names, options)


def _from_table(frame: Any, names: Names, options: _core.ReadOptions) -> Intake:
    def convert(graph: Graph) -> Any:
        return _pandas.labelled_matrix(graph.to_numpy(), graph.row_labels, graph.column_labels)

    has_sides = names.has_sides or options.shape == "bipartite"
    own = None if has_sides else _pandas.node_labels(frame)
    _refuse_totals(frame)
    if own is None:
        if _pandas.merely_counts(frame.index) and frame.index.name is None and not has_sides:
            raise ValueError(f"a DataFrame of shape {frame.shape} is {_NEITHER}")
        rows, columns = (
            own_or_given(label_array(axis), given, len(axis))
            for axis, given in zip(frame.axes, names.of_sides(*frame.shape), strict=True)
        )
        return from_matrix(floats(frame, "a matrix"), Names(None, rows, columns), options, convert)
    cells = _pandas.aligned(frame, own, own, "a matrix")
    is_numbered = (_pandas.places(frame.index, own) < 0).any()
    if is_numbered and not np.array_equal(cells, cells.T) and options.shape is None:
        raise ValueError(f"this DataFrame, whose rows have no labels, is {_NEITHER}, or 'directed'")
    labels = own_or_given(label_array(own), names.nodes, len(own))
    return from_matrix(cells, Names(labels), options, convert)


def _refuse_totals(frame: Any) -> None:
    """As `crosstab(margins=True)` adds them."""
    for at, (axis, labels) in enumerate([("row", frame.index), ("column", frame.columns)]):
        if len(labels) > 2 and _core.is_total_name(str(labels[-1])):
            cells = floats(frame, "a matrix").swapaxes(0, at)
            if np.allclose(cells[:-1].sum(axis=0), cells[-1]):
                raise ValueError(f"the {axis} {labels[-1]!r} holds totals: drop it")


def _times(column: Any, options: _core.ReadOptions) -> tuple[Floats, bool]:
    if options.has_window:
        return edge_times(column.values)  # to_numpy() gives objects for a time zone
    # Without a window, they only show whether each arc has its reverse at the same time.
    return sys.modules["pandas"].factorize(column)[0].astype(np.float64), False


def _declared_shape(column: Any) -> str | None:
    """What a column such as Gephi's Type says of every edge."""
    words = {str(value).lower() for value in column.unique()}
    meanings = dict.fromkeys(["true", "t", "yes", "y", "1"], "directed")
    meanings |= dict.fromkeys(["false", "f", "no", "n", "0"], "undirected")
    shapes = {meanings.get(word, word) for word in words} & {"undirected", "directed", "bipartite"}
    if shapes and len(words) > 1:
        raise ValueError(f"the column {column.name!r} mixes kinds of edge: keep one, or drop it")
    return shapes.pop() if shapes else None


def _from_edges(frame: Any, names: Names, options: _core.ReadOptions) -> Intake:
    if any(labels is not None for labels in names):
        raise ValueError("labels apply only to a list of degrees or a matrix")
    if frame.empty:
        raise ValueError("the network is empty")
    columns = [column for _, column in frame.items()]
    head = frame.head(_ROWS_SURVEYED).to_csv(
        index=False, quoting=csv.QUOTE_ALL, float_format="%.17g"
    )
    source, target, weight, time, direction, end_names = options.take_columns(head)
    if max(source, target, weight or 0, time or 0) >= len(columns):
        raise ValueError(f"columns: the table has only {len(columns)}")
    ends, found = sys.modules["pandas"].factorize(
        frame.iloc[:, [source, target]].to_numpy().ravel()
    )
    if (ends < 0).any():
        raise ValueError(f"the row {frame.index[ends.argmin() // 2]!r} lacks an end")
    shape = None if direction is None else _declared_shape(columns[direction])
    times, are_dates = edge_times([]) if time is None else _times(columns[time], options)
    labels = label_array(found)
    readings = _core.from_edges(
        len(labels),
        ends[::2],
        ends[1::2],
        edge_weights([] if weight is None else columns[weight], options),
        label_texts(labels),
        options,
        directed=shape == "directed",
        is_list=True,
        end_names=end_names,
        has_sides=shape == "bipartite",
        times=times,
        times_are_dates=are_dates,
    )
    name = None if weight is None or options.ignores_weights else frame.columns[weight]
    return Intake(
        readings, labels, _EdgeFrame(type(frame), list(frame.columns[[source, target]]), name)
    )
