"""Moments of uniformly random multigraphs and simple graphs with fixed degrees.

Wherever a network is asked for, give a path, a list of degrees, a NumPy, SciPy or pandas
matrix, or a networkx, igraph or graph-tool graph. Further keywords, such as `model`, are those of
`read`.
"""

from ._analysis import Communities, Edges, Significance, communities, draw, edges, test
from ._benchmark import Scores, by_degree, compare, run
from ._core import version as __version__
from ._graph import Graph
from ._moments import estimate, load, sample
from ._network import Network, read
from ._result import Result

__all__ = [
    "Communities",
    "Edges",
    "Graph",
    "Network",
    "Result",
    "Scores",
    "Significance",
    "__version__",
    "by_degree",
    "communities",
    "compare",
    "draw",
    "edges",
    "estimate",
    "load",
    "read",
    "run",
    "sample",
    "test",
]
