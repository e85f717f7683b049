"""Every kind of input as one Network."""

import numbers
import os
import sys
from collections.abc import Callable, Iterable, Iterator, ValuesView
from typing import Any

import numpy as np

from . import _core, _pandas
from ._arguments import Integers, Labels, floats, is_mapping, is_path, is_sparse, label_array
from ._display import Display
from ._graph import Graph
from ._libraries import LibraryGraph, library_graph
from ._nodes import Nodes

_FRAMES = (
    "no adjacency matrix, and has no column 'degree'; name the ends of a list of edges 'source' "
    "and 'target'"
)


class Network(Nodes[_core.Network]):
    """Labelled nodes, their degrees, a model and, if observed, their edges. `read` makes one."""

    def __init__(
        self,
        core: _core.Network,
        labels: Labels | None,
        convert: Callable[[Graph], Any] | None = None,
    ) -> None:
        super().__init__(core, labels)
        self._convert = convert

    @property
    def graph(self) -> Graph | None:
        """The edges as they were understood; None for a degree sequence."""
        edges = self._core.edges()
        return None if edges is None else self._graph_of(edges)

    def _graph_of(self, edges: Integers) -> Graph:
        return Graph(self.labels, edges[0], edges[1], edges[2], ends="positions")

    def _like_input(self, edges: Integers) -> Any:
        graph = self._graph_of(edges)
        return self._convert(graph) if self._convert else graph

    def __repr__(self) -> str:
        return f"<Network: {self.summary['input_reading']}>"


def read(source: Any, *, labels: Iterable[Any] | None = None, **reading: Any) -> Network:
    """Reads a network once, for use in many calls. Its random graphs are `Graph` objects.

    `source` is a path; degrees as a list, a mapping or a pandas Series; a NumPy, SciPy or pandas
    adjacency matrix; a DataFrame of edges; a networkx, igraph or graph-tool graph; or a `Graph`.
    `labels` names the nodes of a list or a matrix. The other keywords are the command line's
    reading options, such as `model="simple"`, `weight="count"`, `weight=None`, `weight_unit=0.5`
    and `symmetrize="sum"`.
    """
    network = as_network(source, labels=labels, **reading)
    return Network(network._core, network._labels)


def as_network(
    source: Any,
    null: bytes | _core.Result | None = None,
    /,
    labels: Iterable[Any] | None = None,
    **reading: Any,
) -> Network:
    """As `read`, but the network remembers the type of its input, to give random graphs in it. A
    result as the `null` brings its model."""
    if "weight" in reading and reading["weight"] is None:
        reading["weight"] = "none"
    texts = {name: _option_text(value) for name, value in reading.items() if value is not None}
    foreign = library_graph(source)
    if "DegreeView" in type(source).__name__:
        source = dict(source)
    is_labelled = foreign or is_path(source) or isinstance(source, Network | Graph)
    if labels is not None and (is_labelled or is_mapping(source)):
        raise ValueError("labels apply only to a list of degrees or a matrix")
    if isinstance(source, Network):
        if texts.get("model") == source.model:
            del texts["model"]
        if texts:
            raise ValueError(f"{', '.join(texts)}: this network has been read already")
        return source

    options = _core.ReadOptions(texts, null)
    names = None if labels is None else label_array(labels)
    if is_path(source):
        network = Network(_core.from_file(os.fsencode(source), options), None)
        Display().note(f"{network.summary['input_name']}: {network.summary['input_reading']}")
        return network
    if foreign:
        return _from_library(foreign, options, texts.get("weight") != "none")
    if isinstance(source, Graph):
        return _from_graph(source, options)
    if is_mapping(source):
        return _from_array(list(source.values()), label_array(source), options)
    if _pandas.is_series(source):
        return _from_array(source, _own_or_given(list(source.index), names), options)
    if _pandas.is_frame(source):
        return _from_frame(source, names, options)
    return _from_array(source, names, options)


def _option_text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    return ",".join(value) if isinstance(value, list | tuple) else str(value)


def _label_texts(labels: Labels | None) -> list[str]:
    """For result files and messages. Empty stands for the nodes' positions."""
    if labels is None or (
        labels.dtype != object and np.array_equal(labels, np.arange(len(labels)))
    ):
        return []
    texts = list(map(str, labels.tolist()))
    if len(set(map(type, labels))) > 1 and len(set(texts)) < len(texts):  # such as 1 and "1"
        return list(map(repr, labels.tolist()))
    return texts


def _own_or_given(own: list[Any], given: Labels | None) -> Labels:
    if given is None:
        return label_array(own)
    if not _pandas.merely_counts(own) and own != given.tolist():
        raise ValueError("labels differ from the index, which names the nodes already")
    return given


def _from_graph(graph: Graph, options: _core.ReadOptions) -> Network:
    ends = np.column_stack([graph.sources, graph.targets])
    if ends.size and ends.dtype.kind not in "iu":
        raise ValueError("sources and targets must be integers: positions among the labels")
    labels = label_array(graph.labels)
    # Parallel edges stored as (a, b) and (b, a) are two, where a file might mean one.
    sources, targets = np.sort(ends, axis=1).T
    weights = floats(graph.weights, "the weights")
    core = _core.from_edges(len(labels), sources, targets, weights, _label_texts(labels), options)
    return Network(core, labels)


def _is_zero(value: Any) -> bool:
    return isinstance(value, numbers.Real | np.bool_) and not value


def _from_library(graph: LibraryGraph, options: _core.ReadOptions, is_weighted: bool) -> Network:
    attributes = graph.edge_attributes()
    chosen = options.take_weight(
        [
            (str(key), kind, graph.is_list and any(map(_is_zero, graph.edge_values(key))))
            for key, kind in attributes.items()
        ]
    )
    weight = None if chosen is None else list(attributes)[chosen]
    values = [] if weight is None else graph.edge_values(weight)
    if not is_weighted:
        weight, values = None, [0 if _is_zero(value) else 1 for value in values]
    core = _core.from_edges(
        len(graph.labels),
        graph.ends[:, 0],
        graph.ends[:, 1],
        floats(values, "the weights"),
        _label_texts(graph.labels),
        options,
        directed=graph.directed,
        sides=list(map(str, graph.sides())),
        is_multigraph=graph.is_multigraph,
        is_list=graph.is_list,
    )
    if core.law() == "simple":
        return Network(core, graph.labels, graph.with_single_edges)
    return Network(core, graph.labels, lambda drawn: graph.with_edges(drawn, weight))


def _from_frame(frame: Any, given: Labels | None, options: _core.ReadOptions) -> Network:
    heading = _pandas.column_named(frame, "degree")
    if frame.shape[1] == 1 or (heading is not None and heading not in frame.index):
        degrees = _pandas.by_node(frame, "degree")
        return _from_array(degrees, _own_or_given(list(degrees.index), given), options)
    own = _pandas.node_labels(frame)
    if own is None:
        if _pandas.merely_counts(frame.index):
            raise ValueError(f"a DataFrame of shape {frame.shape} is {_FRAMES}")
        rows, columns = (list(map(str, axis)) for axis in frame.axes)
        return Network(_core.from_matrix(floats(frame, "a matrix"), rows, options, columns), None)
    cells = _pandas.aligned(frame, own, "a matrix")
    is_numbered = (_pandas.places(frame.index, own) < 0).any()
    if is_numbered and cells.diagonal().any() and not np.array_equal(cells, cells.T):
        raise ValueError(f"this DataFrame, whose rows have no labels, is {_FRAMES}")
    labels = _own_or_given(own, given)
    core = _core.from_matrix(cells, _label_texts(labels), options)
    axis = sys.modules["pandas"].Index(labels)
    return Network(core, labels, lambda drawn: type(frame)(drawn.to_numpy(), axis, axis))


def _from_array(source: Any, labels: Labels | None, options: _core.ReadOptions) -> Network:
    names = _label_texts(labels)
    convert: Callable[[Graph], Any] | None
    if is_sparse(source) and source.ndim == 2:
        core, convert = _from_sparse(source, names, options), Graph.to_scipy
    else:
        listed = list(source) if isinstance(source, Iterator | ValuesView) else source
        array = floats(listed, "a list of degrees or a matrix")
        if array.ndim == 1:
            core, convert = _core.from_degrees(array, names, options), None
        elif array.ndim != 2:
            raise ValueError(f"an array of shape {array.shape} is no list of degrees, nor a matrix")
        elif len(array) > array.shape[1] in (2, 3):
            raise ValueError(
                f"an array of shape {array.shape} is no adjacency matrix; give a list of edges as "
                "mgmoments.Graph(labels, sources, targets, weights, ends='labels')"
            )
        else:
            core, convert = _core.from_matrix(array, names, options), Graph.to_numpy
    nodes = len(core.degrees())
    if labels is not None and len(labels) != nodes:
        raise ValueError(f"{len(labels)} labels were given for {nodes} nodes")
    return Network(core, np.arange(nodes) if labels is None else labels, convert)


def _from_sparse(matrix: Any, labels: list[str], options: _core.ReadOptions) -> _core.Network:
    entries = matrix.tocsr(copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    entries = entries.tocoo()
    weights = floats(entries.data, "the weights")
    rows, columns = matrix.shape
    return _core.from_edges(
        rows, entries.row, entries.col, weights, labels, options, directed=True, columns=columns
    )
