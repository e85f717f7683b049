"""Every kind of input as one Network."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, ValuesView
from functools import cached_property
from typing import Any

import numpy as np

from . import _core
from ._arguments import Integers, Labels, floats, frozen, is_path, label_array
from ._display import Display
from ._graph import Graph
from ._libraries import LibraryGraph, library_graph


class Network:
    """Labelled nodes, their degrees and, if observed, their edges. `read` makes one."""

    def __init__(
        self,
        core: _core.Network,
        labels: Labels | None,
        convert: Callable[[Graph], Any] | None = None,
    ) -> None:
        self._core = core
        self._labels = labels
        self._convert = convert

    @cached_property
    def labels(self) -> Labels:
        """The nodes, in the input's order. Those of a file are text."""
        return label_array(self._core.labels()) if self._labels is None else frozen(self._labels)

    @cached_property
    def degrees(self) -> Integers:
        return frozen(self._core.degrees())

    @property
    def graph(self) -> Graph | None:
        """The edges as they were understood; None for a degree sequence."""
        edges = self._core.edges()
        return None if edges is None else Graph(self.labels, *edges)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What `mgmoments info --json` prints."""
        return self._core.summary()

    def _like_input(self, edges: Integers) -> Any:
        graph = Graph(self.labels, *edges)
        return self._convert(graph) if self._convert else graph

    def __repr__(self) -> str:
        return f"<Network: {self.summary['input_reading']}>"


def read(source: Any, *, labels: Iterable[Any] | None = None, **reading: Any) -> Network:
    """Reads a network once, for use in many calls. Its random graphs are `Graph` objects.

    `source` is a path, a list of degrees, a mapping from node to degree, a NumPy or SciPy
    adjacency matrix, a networkx, igraph or graph-tool graph, or a `Graph`. `labels` names the
    nodes of a list or a matrix. The other keywords are the command line's reading options, such
    as `weight="count"`, `weight=None`, `weight_unit=0.5` and `symmetrize="sum"`.
    """
    network = as_network(source, labels=labels, **reading)
    return Network(network._core, network._labels)


def as_network(source: Any, labels: Iterable[Any] | None = None, **reading: Any) -> Network:
    """As `read`, but the network remembers the type of its input, to give random graphs in it."""
    if "weight" in reading and reading["weight"] is None:
        reading["weight"] = "none"
    texts = {name: _option_text(value) for name, value in reading.items() if value is not None}
    foreign = library_graph(source)
    if "DegreeView" in type(source).__name__:
        source = dict(source)
    if labels is not None and (foreign or is_path(source) or isinstance(source, _LABELLED)):
        raise ValueError("labels apply only to a list of degrees or a matrix")
    if isinstance(source, Network):
        if texts:
            raise ValueError(f"{', '.join(texts)}: this network has been read already")
        return source

    if is_path(source):
        network = Network(_core.from_file(os.fsencode(source), texts), None)
    elif foreign:
        network = _from_library(foreign, texts)
    elif isinstance(source, Graph):
        ends = np.column_stack([source.sources, source.targets])
        if ends.size and ends.dtype.kind not in "iu":
            raise ValueError("sources and targets must be integers: positions among the labels")
        nodes = label_array(source.labels)
        network = Network(_from_ends(nodes, ends, source.weights, False, [], texts), nodes)
    elif isinstance(source, Mapping):
        network = _from_array(list(source.values()), label_array(source), texts)
    else:
        network = _from_array(source, None if labels is None else label_array(labels), texts)

    summary = network.summary
    if is_path(source):
        Display().note(f"{summary['input_name']}: {summary['input_reading']}")
    elif summary["loops_dropped"] or "weight_unit" in texts:
        Display().note(summary["input_reading"])
    return network


_LABELLED = (Network, Graph, Mapping)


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


def _from_ends(
    labels: Labels,
    ends: Integers,
    weights: Any,
    directed: bool,
    sides: Iterable[Any],
    texts: Mapping[str, str],
) -> _core.Network:
    sources, targets = ends.T
    if not directed:
        # Parallel edges stored as (a, b) and (b, a) are two, where a file might mean one.
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
    return _core.from_edges(
        len(labels),
        sources,
        targets,
        floats(weights, "the weights"),
        directed,
        list(map(str, sides)),
        _label_texts(labels),
        texts,
    )


def _from_library(graph: LibraryGraph, texts: dict[str, str]) -> Network:
    attributes = graph.edge_attributes()
    chosen = _core.choose_weight([(str(key), kind) for key, kind in attributes.items()], texts)
    weight = None if chosen is None else list(attributes)[chosen]
    values = [] if weight is None else graph.edge_values(weight)
    others = {name: text for name, text in texts.items() if name != "weight" or weight is None}
    core = _from_ends(graph.labels, graph.ends, values, graph.directed, graph.sides(), others)
    return Network(core, graph.labels, lambda drawn: graph.with_edges(drawn, weight))


def _from_array(source: Any, labels: Labels | None, texts: Mapping[str, str]) -> Network:
    names = _label_texts(labels)
    convert: Callable[[Graph], Any] | None
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(source):
        core, convert = _from_sparse(source, names, texts), Graph.to_scipy
    else:
        listed = list(source) if isinstance(source, Iterator | ValuesView) else source
        array = floats(listed, "a list of degrees or a matrix")
        if array.ndim == 1:
            core, convert = _core.from_degrees(array, names, texts), None
        elif array.ndim != 2:
            raise ValueError(f"an array of shape {array.shape} is no list of degrees, nor a matrix")
        elif len(array) > array.shape[1] in (2, 3):
            raise ValueError(
                f"an array of shape {array.shape} is no adjacency matrix; give a list of edges as "
                "mgmoments.Graph(labels, sources, targets, weights)"
            )
        else:
            core, convert = _core.from_matrix(array, names, texts), Graph.to_numpy
    nodes = len(core.degrees())
    if labels is not None and len(labels) != nodes:
        raise ValueError(f"{len(labels)} labels were given for {nodes} nodes")
    return Network(core, np.arange(nodes) if labels is None else labels, convert)


def _from_sparse(matrix: Any, labels: list[str], texts: Mapping[str, str]) -> _core.Network:
    _core.require_square(*matrix.shape)
    entries = matrix.tocsr(copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    entries = entries.tocoo()
    weights = floats(entries.data, "the weights")
    return _core.from_edges(
        matrix.shape[0], entries.row, entries.col, weights, True, [], labels, texts
    )
