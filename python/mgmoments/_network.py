"""Every kind of input as one Network."""

import datetime
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _core, _pandas
from ._arguments import Integers, is_mapping, is_path, label_array
from ._arrays import MARGINS, Names, from_array, from_graph, from_margins
from ._display import Display
from ._forms import Form, Intake, Reading
from ._frames import from_frame
from ._graph import Graph
from ._libraries import library_graph
from ._nodes import Nodes


class Network(Nodes[_core.Network]):
    """Labelled nodes, their degrees, a model and, if observed, their edges. `read` makes one."""

    def __init__(self, reading: Reading, intake: Intake) -> None:
        core, self._origins, self._window, self._node_values = reading
        super().__init__(core, None if intake.labels is None else intake.labels[self._origins])
        self._input = self._form = intake.form

    @property
    def graph(self) -> Graph | None:
        """The edges as they were understood; None for a degree sequence."""
        edges = self._core.edges()
        return None if edges is None else self._graph_of(edges)

    def _graph_of(self, edges: Integers, **attributes: Any) -> Graph:
        sources, targets, weights = edges
        return Graph(
            self.labels,
            sources,
            targets,
            weights,
            ends="positions",
            shape=self.shape,
            row_count=self._first_column,
            attributes=attributes,
        )

    def _like_input(self, edges: Integers, **attributes: Any) -> Any:
        graph = self._graph_of(edges, **attributes)
        return self._form.build(graph, self._origins, self.model == "simple")

    def _attribute(self, name: str) -> Sequence[Any] | None:
        """Its value at each node, if the input's nodes have it."""
        if self._node_values:
            return [value or None for value in self._node_values]
        values = self._input.node_values(name)
        return None if values is None else [values[origin] for origin in self._origins.tolist()]

    def __repr__(self) -> str:
        return f"<Network: {self.summary['input_reading']}>"


def read(network: Any = None, /, **reading: Any) -> Network:
    """Reads a network once, for use in many calls. Its random graphs are `Graph` objects.

    `network` is a path; degrees as a list, a mapping or a pandas Series; a NumPy, SciPy or pandas
    matrix; a DataFrame of edges; a networkx, igraph or graph-tool graph; or a `Graph`. In its place
    give `out_degrees` and `in_degrees`, or `row_sums` and `column_sums`.
    `labels`, or `row_labels` and `column_labels`, name the nodes of a list or a matrix. `source`,
    `target` and `time` choose a table's columns. The other keywords are the command line's reading
    options, such as `model="simple"`, `shape="directed"`, `loops="keep"`, `weight="count"`,
    `weight=None`, `weight_unit=0.5` and `symmetrize="sum"`.
    """
    if network is None:  # `source` chooses a column only beside a table
        network = reading.pop("source", None)
    given = as_network(network, **reading)
    given._form = Form()
    return given


def as_network(source: Any, null: bytes | _core.Result | None = None, /, **reading: Any) -> Network:
    """As `read`, but the network remembers the type of its input, to give random graphs in it. A
    result as the `null` brings its model."""
    if reading.get("window") is not None:
        raise ValueError("window applies only to test, edges, overlaps and communities")
    require_one_model(reading)
    return as_networks(source, null, **reading)[0]


def require_one_model(reading: Mapping[str, Any]) -> None:
    if "," in _option_text("model", reading.get("model")):
        raise ValueError("only test takes several models")


def as_networks(
    source: Any, null: bytes | _core.Result | None = None, /, **reading: Any
) -> list[Network]:
    """One for each model, and for each window that has edges."""
    if "weight" in reading and reading["weight"] is None:
        reading["weight"] = "none"
    given = {name: value for name, value in reading.items() if value is not None}
    if isinstance(source, Network):
        held = {"model": source.model, "shape": source.shape, "loops": source.loops}
        changed = [
            key for key in given if key not in held or _option_text(key, given[key]) != held[key]
        ]
        if changed:
            raise ValueError(f"{', '.join(changed)}: this network has been read already")
        return [source]

    labels = [given.pop(key, None) for key in ("labels", "row_labels", "column_labels")]
    names = Names(*(None if each is None else label_array(each) for each in labels))
    margins = {key: given.pop(key) for keys in MARGINS.values() for key in keys if key in given}
    if roles := {role: given.pop(role) for role in ("source", "target", "time") if role in given}:
        if "columns" in given:
            raise ValueError(f"columns excludes {', '.join(roles)}")
        given["columns"] = {role: _column_text(source, each) for role, each in roles.items()}
    options = _core.ReadOptions({key: _option_text(key, given[key]) for key in given}, null)
    if margins and source is not None:
        raise ValueError(f"give a network or {' and '.join(margins)}, not both")
    intake = from_margins(margins, names, options) if margins else _take(source, names, options)
    if not intake.readings:
        raise ValueError("no window has an edge")
    return [Network(each, intake) for each in intake.readings]


def _take(source: Any, names: Names, options: _core.ReadOptions) -> Intake:
    foreign = library_graph(source)
    is_labelled = foreign or is_path(source) or isinstance(source, Graph) or is_mapping(source)
    if is_labelled and any(labels is not None for labels in names):
        raise ValueError("labels apply only to a list of degrees or a matrix")
    if is_path(source):
        readings = _core.from_file(os.fsencode(source), options)
        if len(readings) == 1:
            summary = readings[0][0].summary()
            Display().note(f"{summary['input_name']}: {summary['input_reading']}")
        return Intake(readings, None, Form())
    if foreign:
        return foreign.read(options)
    if isinstance(source, Graph):
        return from_graph(source, options)
    if _pandas.is_frame(source):
        return from_frame(source, names, options)
    return from_array(source, names, options)


def _column_text(source: Any, heading: Any) -> Any:
    """To the library a number is a position from 1, and in a DataFrame it is a heading."""
    if isinstance(heading, str) or not _pandas.is_frame(source):
        return heading
    return list(source.columns).index(heading) + 1


def _option_text(name: str, value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return (("drop", "keep") if name == "loops" else ("no", "yes"))[bool(value)]
    if isinstance(value, np.timedelta64 | datetime.timedelta):
        return f"{np.timedelta64(value) / np.timedelta64(1, 's')}s"
    if isinstance(value, Mapping):
        value = [f"{role}={heading}" for role, heading in value.items()]
    if not isinstance(value, list | tuple):
        return str(value)
    quoted = (
        '"' + text.replace('"', '""') + '"' if "," in text else text for text in map(str, value)
    )
    return ",".join(quoted)
