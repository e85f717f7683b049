"""Other tools' chains, each on one thread. A bipartite graph is given to them as a directed one."""

import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import igraph
import networkit
import numpy as np
from measuring import Integers
from rewiring import graph_of, rewire


@dataclass(frozen=True)
class Model:
    shape: str
    law: str
    loops: bool

    @property
    def is_directed(self) -> bool:
        return self.shape != "undirected"


# From a graph, with a row for each edge, to those after each of some steps, and a step's CPU
# seconds in one long call. A step is a proposal for each edge, or a trade for each two nodes or
# each row.
Peer = Callable[[Integers, Model, int], tuple[list[Integers], float]]
Leap = Callable[[Integers, Model, int], tuple[Integers, float]]


def stepwise(leap: Leap) -> Peer:
    def run(edges: Integers, model: Model, steps: int) -> tuple[list[Integers], float]:
        graphs = [edges]
        for _ in range(steps):
            graphs.append(leap(graphs[-1], model, 1)[0])
        return graphs[1:], leap(edges, model, steps)[1]

    return run


def timed(work: Callable[[], object], steps: int) -> float:
    before = time.process_time()
    work()
    return (time.process_time() - before) / steps


def by_networkit(algorithm: Callable[[networkit.Graph, int], networkit.base.Algorithm]) -> Peer:
    def leap(edges: Integers, model: Model, steps: int) -> tuple[Integers, float]:
        networkit.setNumberOfThreads(1)
        networkit.setSeed(random.getrandbits(30), False)
        graph = networkit.Graph(int(edges.max()) + 1, directed=model.is_directed)
        graph.addEdges(tuple(np.ascontiguousarray(edges.T, dtype=np.uint64)))
        chain = algorithm(graph, steps)
        seconds = timed(chain.run, steps)
        return np.array(list(chain.getGraph().iterEdges())), seconds

    return stepwise(leap)


@stepwise
def by_igraph(edges: Integers, model: Model, steps: int) -> tuple[Integers, float]:
    graph = igraph.Graph(edges=edges, directed=model.is_directed)
    seconds = timed(lambda: graph.rewire(steps * len(edges)), steps)
    return np.array(graph.get_edgelist()), seconds


@stepwise
def by_graph_tool(edges: Integers, model: Model, steps: int) -> tuple[Integers, float]:
    weighted = np.column_stack([edges, np.ones(len(edges), np.int64)])
    graph = graph_of(weighted, random.getrandbits(30), directed=model.is_directed)
    seconds = rewire(graph, steps, law=model.law, loops=model.loops)
    return graph.get_edges().astype(np.int64), seconds


def run_r(code: str, edges: Integers, steps: int, folder: Path) -> float:
    """The code has the table `x` and `steps`, and prints the seconds that it returns."""
    edges.astype(np.int32).tofile(folder / "start")
    preamble = f"""
        ends <- matrix(readBin("start", "integer", {edges.size}), nrow = 2)
        x <- unclass(table(ends[1, ], ends[2, ]))
        steps <- {steps}
        cpu <- function(work) sum(system.time(work)[1:2])
        set.seed(1)
    """
    command = ["Rscript", "-e", preamble + code]
    return float(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


def by_r(trade: str) -> Peer:
    """`trade` is an R function of a matrix and a number of trades."""

    def run(edges: Integers, _: Model, steps: int) -> tuple[list[Integers], float]:
        code = f"""
            trade <- {trade}
            names <- lapply(dimnames(x), as.integer)
            out <- file("graphs", "wb")
            for (step in 1:steps) {{
              x <- trade(x, nrow(x))
              at <- which(x > 0, arr.ind = TRUE)
              writeBin(c(rbind(names[[1]][at[, 1]], names[[2]][at[, 2]])), out)
            }}
            close(out)
            long <- max(steps, 2e7 %/% length(x))
            cat(cpu(trade(x, long * nrow(x))) / long)
        """
        with tempfile.TemporaryDirectory() as folder:
            seconds = run_r(code, edges, steps, Path(folder))
            graphs = np.fromfile(Path(folder) / "graphs", np.int32).astype(np.int64)
        return list(graphs.reshape(steps, -1, 2)), seconds

    return run


def peers_for(model: Model, cells: int) -> dict[str, Peer]:
    """Those that sample the model's law. R's hold all the cells of a table."""
    peers: dict[str, Peer] = {"graph-tool": by_graph_tool}
    if model.law != "simple" or model.loops:
        return peers
    random_graphs = networkit.randomization
    peers["igraph"] = by_igraph
    peers["EdgeSwitching"] = by_networkit(
        lambda graph, steps: random_graphs.EdgeSwitching(graph, steps, False)
    )
    peers["GlobalCurveball"] = by_networkit(
        lambda graph, steps: random_graphs.GlobalCurveball(graph, steps, False, False)
    )
    if model.shape == "bipartite" and cells < 10**7:
        peers["vegan"] = by_r(
            'function(x, n) simulate(vegan::nullmodel(x, "curveball"), thin = n)[, , 1]'
        )
        peers["fastball"] = by_r("function(x, n) backbone::fastball(x, trades = n)")
    return peers


def exact_stub_draw(edges: Integers, model: Model, draws: int) -> tuple[str, float]:
    """The peer that matches stubs exactly, and its CPU seconds for a draw."""
    if model.shape == "bipartite":
        code = "cat(cpu(r2dtable(steps, rowSums(x), colSums(x))) / steps)"
        with tempfile.TemporaryDirectory() as folder:
            return "r2dtable", run_r(code, edges, draws, Path(folder))
    ends = list(edges.T) if model.is_directed else [edges.ravel()]
    degrees = [np.bincount(side, minlength=edges.max() + 1).tolist() for side in ends]

    def work() -> None:
        for _ in range(draws):
            igraph.Graph.Degree_Sequence(*degrees, method="configuration")

    # Python's generator, its default, would slow it down.
    igraph.set_random_number_generator(None)
    return "igraph", timed(work, draws)
