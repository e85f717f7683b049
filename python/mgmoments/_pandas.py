"""What pandas objects say of their nodes. pandas is imported only to make a table."""

import importlib
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._arguments import Floats, Integers, Labels, floats


def is_series(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("pandas"), "Series", ()))


def is_frame(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("pandas"), "DataFrame", ()))


def frame(columns: Any) -> Any:
    """A DataFrame. Labels that are all numbers or all text get that type."""
    return importlib.import_module("pandas").DataFrame(columns).infer_objects()


def stacked(frames: Mapping[Any, Any], key_names: Sequence[str]) -> Any:
    """One below another, with their keys as the first columns."""
    whole = importlib.import_module("pandas").concat(frames, names=[*key_names, None])
    return whole.reset_index(list(key_names)).reset_index(drop=True)


def labelled_matrix(cells: Any, rows: Labels, columns: Labels) -> Any:
    pandas = importlib.import_module("pandas")
    axes = (pandas.Index(axis.tolist(), tupleize_cols=False) for axis in (rows, columns))
    return pandas.DataFrame(cells, *axes)


def merely_counts(axis: Any) -> bool:
    """Whether an index is 0, 1, 2 and so on, as pandas numbers what has no labels."""
    return list(axis) == list(range(len(axis)))


def column_named(frame: Any, *names: str) -> Any:
    """The heading of the column with the first of these names, in any case, or None."""
    headings = {str(heading).lower(): heading for heading in frame.columns}
    return next((headings[name] for name in names if name in headings), None)


def by_node(frame: Any, name: str) -> Any:
    """A frame's column `name`, or its only one, as a Series by label; None if it has neither."""
    labels = column_named(frame, "label", "name", "node", "vertex", "id")
    if labels is not None and frame.shape[1] > 1:
        frame = frame.set_index(labels)
    values = frame.columns[0] if frame.shape[1] == 1 else column_named(frame, name)
    return None if values is None else frame[values]


def places(axis: Any, labels: Sequence[Any]) -> Integers:
    """Where each label stands on an axis, or -1.

    They are compared as text where that finds more: `read_csv` makes numbers of the rows' labels,
    and text of the columns'.
    """
    if axis.has_duplicates:
        raise ValueError(f"the label {axis[axis.duplicated()].tolist()[0]!r} is given twice")
    own = {label: place for place, label in enumerate(axis)}
    found = [own.get(label, -1) for label in labels]
    if -1 in found:
        texts = {str(label): place for label, place in own.items()}
        by_text = [texts.get(str(label), -1) for label in labels]
        found = min(found, by_text, key=lambda placed: placed.count(-1))
    return np.array(found, dtype=np.int64)


def order_of(axis: Any, labels: Sequence[Any], what: str) -> Integers:
    """As `places`, and each must be there. An axis that merely counts, and has none of the labels,
    is in their order."""
    found = places(axis, labels)
    if len(axis) == len(labels) and (found < 0).all() and merely_counts(axis):
        return np.arange(len(labels))
    if (found < 0).any():
        raise ValueError(
            f"the index of {what} lacks {labels[int(found.argmin())]!r}: index it by the nodes' "
            "labels, or give an array in the nodes' order"
        )
    return found


def aligned(
    frame: Any, row_labels: Sequence[Any], column_labels: Sequence[Any], what: str
) -> Floats:
    """A frame's numbers, with its rows and columns in the order of these labels."""
    if frame.shape != (len(row_labels), len(column_labels)):
        raise ValueError(
            f"{what} has shape {frame.shape}, not {(len(row_labels), len(column_labels))}"
        )
    rows, columns = frame.index, frame.columns
    # One axis may name the nodes for both.
    if row_labels == column_labels and (places(columns, list(rows)) < 0).any():
        if merely_counts(rows):
            rows = columns
        elif merely_counts(columns):
            columns = rows
    order = np.ix_(order_of(rows, row_labels, what), order_of(columns, column_labels, what))
    ordered: Floats = floats(frame, what)[order]
    return ordered


def node_labels(frame: Any) -> list[Any] | None:
    """Of an adjacency matrix; None if its rows and its columns are different nodes."""
    rows, columns = frame.index, frame.columns
    if len(rows) != len(columns):
        return None
    shared = places(columns, list(rows)) >= 0
    if shared.all():
        return list(rows)
    if merely_counts(rows) or merely_counts(columns):
        return list(columns if merely_counts(rows) else rows)
    if 2 * shared.sum() > len(rows):
        raise ValueError(f"no column has the label of the row {rows[~shared].tolist()[0]!r}")
    return None
