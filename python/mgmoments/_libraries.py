"""Other libraries' graphs, taken apart and put together. None is imported unless it is in use."""

import numbers
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import numpy as np

from . import _pandas
from ._arguments import Integers, Labels, label_array
from ._graph import Graph

# networkx marks the sides of a bipartite graph with the first, and igraph with the second.
_SIDE_NAMES = ("bipartite", "type")
_END_NAMES = (("source", "from"), ("target", "to"))


def _holds_numbers(values: Iterable[Any]) -> bool:
    return any(not isinstance(value, bool) and isinstance(value, numbers.Real) for value in values)


def _end_pairs(graph: Graph, parallel: bool) -> Integers:
    pairs = np.column_stack([graph.sources, graph.targets])
    return np.repeat(pairs, graph.weights, axis=0) if parallel else pairs


def _distinct_names(names: list[Any] | None, count: int) -> Labels:
    usable = names is not None and len(set(map(str, names))) == count
    return label_array(names) if names and usable else np.arange(count)


class LibraryGraph(ABC):
    """One graph of another library."""

    labels: Labels
    #: A row for each edge, of positions among the labels. An undirected graph has the lower first:
    #: its edges (a, b) and (b, a) are two, where a file might mean one.
    ends: Integers
    directed: bool
    is_multigraph = False  #: whether its type says so
    is_list = False  #: rows of a table, which declare no shape and need not all be edges

    @abstractmethod
    def edge_attributes(self) -> Mapping[Any, bool]:
        """Their names, and whether they hold numbers."""

    @abstractmethod
    def edge_values(self, name: Any) -> Any:
        """With 1 for an edge that lacks the attribute, as in a file."""

    @abstractmethod
    def sides(self) -> Iterable[Any]:
        """For each node, its side of a bipartite graph; empty if none is marked."""

    @abstractmethod
    def with_edges(self, graph: Graph, weight: Any) -> Any:
        """An undirected graph of these nodes, with their attributes. Edges carry the attribute
        `weight`, or if that is None and the type allows it, are parallel."""

    def with_single_edges(self, graph: Graph) -> Any:
        """The same for a simple graph, whose edges need no attribute."""
        return self.with_edges(graph, None)


class _Networkx(LibraryGraph):
    def __init__(self, graph: Any) -> None:
        self._type = sys.modules["networkx"]
        self.is_multigraph = graph.is_multigraph()
        self._nodes = dict(graph.nodes(data=True))
        self.labels = label_array(self._nodes)
        self.directed = graph.is_directed()
        # Whole rows of the adjacency at a time: several times faster than graph.edges().
        position = {node: index for index, node in enumerate(self._nodes)}
        rows = list(map(dict(graph.adjacency()).__getitem__, self._nodes))
        sources = np.repeat(np.arange(len(rows)), list(map(len, rows)))
        targets = np.fromiter(map(position.__getitem__, chain.from_iterable(rows)), np.int64)
        data = np.fromiter(chain.from_iterable(row.values() for row in rows), object)
        kept = (sources <= targets) | self.directed
        self.ends, self._data = np.column_stack([sources, targets])[kept], data[kept].tolist()
        if self.is_multigraph:
            self.ends = np.repeat(self.ends, list(map(len, self._data)), axis=0)
            self._data = [edge for parallel in self._data for edge in parallel.values()]

    def edge_attributes(self) -> Mapping[Any, bool]:
        names = dict.fromkeys(chain.from_iterable(self._data))
        return {name: _holds_numbers(edge.get(name) for edge in self._data) for name in names}

    def edge_values(self, name: Any) -> Any:
        return [edge.get(name, 1) for edge in self._data]

    def sides(self) -> Iterable[Any]:
        first: Any = next(iter(self._nodes.values()), {})
        for name in _SIDE_NAMES:
            if name in first:
                return [node.get(name, "") for node in self._nodes.values()]
        return []

    def with_edges(self, graph: Graph, weight: Any) -> Any:
        parallel = weight is None and self.is_multigraph
        built = self._type.MultiGraph() if parallel else self._type.Graph()
        built.add_nodes_from(self._nodes.items())
        ends = self.labels[_end_pairs(graph, parallel)].T.tolist()
        if parallel:
            built.add_edges_from(zip(*ends, strict=True))
        else:
            edges = zip(*ends, graph.weights.tolist(), strict=True)
            built.add_weighted_edges_from(edges, "weight" if weight is None else weight)
        return built

    def with_single_edges(self, graph: Graph) -> Any:
        built = self._type.Graph()
        built.add_nodes_from(self._nodes.items())
        built.add_edges_from(zip(*self.labels[_end_pairs(graph, False)].T.tolist(), strict=True))
        return built


class _Igraph(LibraryGraph):
    def __init__(self, graph: Any) -> None:
        self._graph = graph
        self._nodes = {name: graph.vs[name] for name in graph.vs.attributes()}
        self.labels = _distinct_names(self._nodes.get("name"), graph.vcount())
        self.directed = graph.is_directed()
        self.ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.int64).reshape(-1, 2)
        if not self.directed:
            self.ends.sort(axis=1)

    def edge_attributes(self) -> Mapping[Any, bool]:
        return {name: _holds_numbers(self._graph.es[name]) for name in self._graph.es.attributes()}

    def edge_values(self, name: Any) -> Any:
        return [1 if value is None else value for value in self._graph.es[name]]

    def sides(self) -> Iterable[Any]:
        return next((self._nodes[name] for name in _SIDE_NAMES if name in self._nodes), [])

    def with_edges(self, graph: Graph, weight: Any) -> Any:
        return sys.modules["igraph"].Graph(
            n=len(self.labels),
            edges=_end_pairs(graph, weight is None).tolist(),
            vertex_attrs=self._nodes,
            edge_attrs={} if weight is None else {weight: graph.weights.tolist()},
        )


class _GraphTool(LibraryGraph):
    def __init__(self, graph: Any) -> None:
        self._graph = graph
        vertices = graph.get_vertices().astype(np.int64)  # with gaps, under a filter
        names = list(graph.vp["name"]) if "name" in graph.vp else vertices.tolist()
        self.labels = _distinct_names(names, len(vertices))
        self.directed = graph.is_directed()
        position = np.zeros(vertices.max(initial=0) + 1, dtype=np.int64)
        position[vertices] = np.arange(len(vertices))
        self.ends = position[graph.get_edges()]
        if not self.directed:
            self.ends.sort(axis=1)
        self._bare: Any = None

    def edge_attributes(self) -> Mapping[Any, bool]:
        return {
            name: edge.python_value_type() in (int, float) for name, edge in self._graph.ep.items()
        }

    def edge_values(self, name: Any) -> Any:
        values = self._graph.ep[name]
        return list(values) if values.a is None else self._graph.get_edges([values])[:, 2]

    def sides(self) -> Iterable[Any]:
        return next((self._graph.vp[name] for name in _SIDE_NAMES if name in self._graph.vp), [])

    def with_edges(self, graph: Graph, weight: Any) -> Any:
        if self._bare is None:
            self._bare = sys.modules["graph_tool"].Graph(self._graph, prune=True)
            self._bare.clear_edges()
            for name in list(self._bare.ep.keys()):
                del self._bare.ep[name]
            self._bare.set_directed(False)
            self._bare.reindex_edges()
        built = self._bare.copy()
        ends = _end_pairs(graph, weight is None)
        if weight is None:
            built.add_edge_list(ends)
        else:
            built.ep[weight] = built.new_edge_property("int64_t")
            built.add_edge_list(np.column_stack([ends, graph.weights]), eprops=[built.ep[weight]])
        return built


class _EdgeFrame(LibraryGraph):
    """A pandas DataFrame with a row for each edge. As in a file, a list wholly in both directions
    has each edge twice."""

    directed = False
    is_list = True

    def __init__(self, frame: Any, headings: list[Any]) -> None:
        self._frame, self._headings = frame, headings
        if str(headings[0]).lower() == "from" and list(frame).index(headings[0]) > 1:
            raise ValueError("other columns could be the ends; name those 'source' and 'target'")
        ends, labels = sys.modules["pandas"].factorize(frame[headings].to_numpy().ravel())
        if (ends < 0).any():
            raise ValueError(f"the row {frame.index[ends.argmin() // 2]!r} lacks an end")
        self.labels, self.ends = label_array(labels), ends.reshape(-1, 2)

    def edge_attributes(self) -> Mapping[Any, bool]:
        others = [name for name in self._frame if name not in self._headings]
        return {
            name: _holds_numbers(self._frame[name]) or any(x is False for x in self._frame[name])
            for name in others
        }

    def edge_values(self, name: Any) -> Any:
        return self._frame[name]

    def sides(self) -> Iterable[Any]:
        return []

    def with_edges(self, graph: Graph, weight: Any) -> Any:
        ends = self.labels[_end_pairs(graph, weight is None)].T
        columns = dict(zip(self._headings, ends, strict=True))
        return type(self._frame)(columns if weight is None else {**columns, weight: graph.weights})


def library_graph(source: Any) -> LibraryGraph | None:
    if _pandas.is_frame(source):
        headings = [_pandas.column_named(source, *names) for names in _END_NAMES]
        if None not in headings and not set(headings) <= set(source.index):
            return _EdgeFrame(source, headings)
    for library, wrap in [("networkx", _Networkx), ("igraph", _Igraph), ("graph_tool", _GraphTool)]:
        if library in sys.modules and isinstance(source, sys.modules[library].Graph):
            return wrap(source)
    return None
