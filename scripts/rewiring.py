"""graph-tool's chain on the same law as ours."""

import time

import graph_tool
import numpy as np
from graph_tool.generation import random_rewire
from measuring import Integers


def graph_of(edges: Integers, seed: int = 1, *, directed: bool = False) -> graph_tool.Graph:
    """From source, target, weight rows, with graph-tool seeded and on one thread."""
    graph_tool.seed_rng(seed)
    graph_tool.openmp_set_num_threads(1)
    graph = graph_tool.Graph(directed=directed)
    graph.add_edge_list(np.repeat(edges[:, :2], edges[:, 2], axis=0))
    return graph


def rewire(
    graph: graph_tool.Graph, sweeps: int, *, law: str = "multigraph", loops: bool = False
) -> float:
    """Returns the CPU seconds of one sweep."""
    before = time.process_time()
    random_rewire(
        graph,
        model="configuration",
        configuration=law == "stubs",
        parallel_edges=law != "simple",
        self_loops=loops,
        n_iter=sweeps,
    )
    return (time.process_time() - before) / sweeps
