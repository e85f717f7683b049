"""Other libraries' graphs, taken apart and put together. None is imported unless it is in use."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arguments import Integers, Labels, label_array
from ._forms import Form, Intake, edge_times, edge_weights, holds_numbers, label_texts
from ._graph import Graph

# networkx marks the sides of a bipartite graph with the first, and igraph with the second.
_SIDE_NAMES = ("bipartite", "type")


class _Parts(NamedTuple):
    """Of a graph to be built."""

    nodes: Integers  #: ascending places among the input's
    ends: Integers  #: a row for each edge, of places in `nodes`
    attributes: Mapping[Any, Any]
    directed: bool
    is_multigraph: bool
    columns: Any  #: for each node, whether it is a column; None if no mark is to be added


def _distinct_names(names: list[Any] | None, count: int) -> Labels:
    usable = names is not None and len(set(map(str, names))) == count
    return label_array(names) if names and usable else np.arange(count)


class LibraryGraph(Form, ABC):
    """One graph of another library."""

    has_order = True
    labels: Labels
    directed: bool
    is_multigraph = False  #: whether its type says so

    @abstractmethod
    def edges(self) -> tuple[Integers, Mapping[Any, Any]]:
        """A row of positions among the labels for each edge, and the values of each attribute, with
        None for an edge that lacks it."""

    @abstractmethod
    def assemble(self, parts: _Parts) -> Any:
        """Its nodes keep their attributes."""

    def read(self, options: _core.ReadOptions) -> Intake:
        ends, attributes = self.edges()
        names = list(attributes)
        numeric = [
            isinstance(values, np.ndarray) or holds_numbers(values)
            for values in attributes.values()
        ]
        weight, time = options.take_attributes(
            [(str(name), kind) for name, kind in zip(names, numeric, strict=True)]
        )
        weights: Any = [] if weight is None else attributes[names[weight]]
        if isinstance(weights, list) and type(None) in map(type, weights):  # 1, as in a file
            weights = [1 if value is None else value for value in weights]
        if weight is not None and not options.ignores_weights:
            self.weight = names[weight]
        is_timed = time is not None and options.has_window
        times, are_dates = edge_times(attributes[names[time or 0]] if is_timed else [])
        sides = next(filter(None, map(self.node_values, _SIDE_NAMES)), [])
        self._is_marked = bool(sides)
        self._is_source = np.bincount(ends[:, 0], minlength=len(self.labels)) > 0
        readings = _core.from_edges(
            len(self.labels),
            ends[:, 0],
            ends[:, 1],
            edge_weights(weights, options),
            label_texts(self.labels),
            options,
            directed=self.directed,
            sides=["" if side is None else str(side) for side in sides],
            is_multigraph=self.is_multigraph,
            times=times,
            times_are_dates=are_dates,
        )
        return Intake(readings, self.labels, self)

    def build(self, graph: Graph, origins: Integers, is_simple: bool) -> Any:
        nodes, places = np.unique(origins, return_inverse=True)
        ends, attributes = self.edge_table(graph, is_simple)
        directed, columns = graph.shape == "directed", None
        if graph.shape == "bipartite":
            is_shared = len(nodes) < len(origins)  # a source is a row, and a target a column
            leaves_columns = self._is_source[origins[graph.row_count :]].any()
            directed = is_shared or (self.directed and not leaves_columns)
            if not is_shared and not self._is_marked:
                columns = np.argsort(places) >= graph.row_count
        is_multigraph = not is_simple and (self.is_multigraph or not attributes)
        return self.assemble(
            _Parts(nodes, places[ends], attributes, directed, is_multigraph, columns)
        )


class _Networkx(LibraryGraph):
    def __init__(self, graph: Any) -> None:
        self._graph = graph
        self.is_multigraph = graph.is_multigraph()
        self.directed = graph.is_directed()
        self.labels = label_array(graph)

    def edges(self) -> tuple[Integers, Mapping[Any, Any]]:
        adjacency = self._graph.adjacency()
        return _core.walk_adjacency(list(self._graph), adjacency, self.directed, self.is_multigraph)

    def node_values(self, name: str) -> Sequence[Any] | None:
        attributes = list(map(itemgetter(1), self._graph.nodes(data=True)))
        if name not in chain.from_iterable(attributes):
            return None
        return [node.get(name) for node in attributes]

    def assemble(self, parts: _Parts) -> Any:
        kind = "Multi" * parts.is_multigraph + "Di" * parts.directed + "Graph"
        built = getattr(sys.modules["networkx"], kind)()
        labels = self.labels[parts.nodes]
        known = self._graph.nodes
        built.add_nodes_from((label, known[label]) for label in labels.tolist())
        if parts.columns is not None:
            for label, side in zip(built, parts.columns.tolist(), strict=True):
                built.nodes[label]["bipartite"] = int(side)
        edges = labels[parts.ends].T.tolist()
        if parts.attributes:
            rows = zip(*(values.tolist() for values in parts.attributes.values()), strict=True)
            edges.append([dict(zip(parts.attributes, row, strict=True)) for row in rows])
        built.add_edges_from(zip(*edges, strict=True))
        return built


class _Igraph(LibraryGraph):
    def __init__(self, graph: Any) -> None:
        self._graph = graph
        self._nodes = {name: graph.vs[name] for name in graph.vs.attributes()}
        self.labels = _distinct_names(self._nodes.get("name"), graph.vcount())
        self.directed = graph.is_directed()

    def edges(self) -> tuple[Integers, Mapping[Any, Any]]:
        ends = np.fromiter(chain.from_iterable(self._graph.get_edgelist()), np.int64)
        return ends.reshape(-1, 2), {
            key: self._graph.es[key] for key in self._graph.es.attributes()
        }

    def node_values(self, name: str) -> Sequence[Any] | None:
        return self._nodes.get(name)

    def assemble(self, parts: _Parts) -> Any:
        kept = parts.nodes.tolist()
        nodes = {name: [values[at] for at in kept] for name, values in self._nodes.items()}
        if len(kept) < len(self.labels):  # positions no longer name them
            nodes.setdefault("name", kept)
        if parts.columns is not None:
            nodes["type"] = parts.columns.tolist()
        return sys.modules["igraph"].Graph(
            n=len(kept),
            edges=parts.ends.tolist(),
            directed=parts.directed,
            vertex_attrs=nodes,
            edge_attrs={name: values.tolist() for name, values in parts.attributes.items()},
        )


class _GraphTool(LibraryGraph):
    def __init__(self, graph: Any) -> None:
        self._graph = graph
        self._vertices = graph.get_vertices().astype(np.int64)  # with gaps, under a filter
        names = list(graph.vp["name"]) if "name" in graph.vp else self._vertices.tolist()
        self.labels = _distinct_names(names, len(self._vertices))
        self.directed = graph.is_directed()
        self._bare: Any = None

    def edges(self) -> tuple[Integers, Mapping[Any, Any]]:
        graph = self._graph
        return np.searchsorted(self._vertices, graph.get_edges().astype(np.int64)), {
            name: graph.get_edges([values])[:, 2]
            if values.python_value_type() in (int, float)
            else list(values)
            for name, values in graph.ep.items()
        }

    def node_values(self, name: str) -> Sequence[Any] | None:
        return list(self._graph.vp[name]) if name in self._graph.vp else None

    def assemble(self, parts: _Parts) -> Any:
        library = sys.modules["graph_tool"]
        if self._bare is None:
            self._bare = library.Graph(self._graph, prune=True)
            self._bare.clear_edges()
            for name in list(self._bare.ep.keys()):
                del self._bare.ep[name]
            self._bare.reindex_edges()
        if len(parts.nodes) < len(self.labels):
            kept = np.isin(np.arange(len(self.labels)), parts.nodes)
            built = library.Graph(library.GraphView(self._bare, vfilt=kept), prune=True)
            if "name" not in built.vp:  # positions no longer name them
                built.vp["name"] = built.new_vp("int64_t", vals=self.labels[parts.nodes])
        else:
            built = self._bare.copy()
        built.set_directed(parts.directed)
        if parts.columns is not None:
            built.vp["bipartite"] = built.new_vp("bool", vals=parts.columns)
        built.add_edge_list(parts.ends)
        for name, values in parts.attributes.items():
            built.ep[name] = built.new_ep("double" if values.dtype.kind == "f" else "int64_t")
            built.ep[name].a = values
        return built


def library_graph(source: Any) -> LibraryGraph | None:
    for library, wrap in [("networkx", _Networkx), ("igraph", _Igraph), ("graph_tool", _GraphTool)]:
        if library in sys.modules and isinstance(source, sys.modules[library].Graph):
            return wrap(source)
    return None
