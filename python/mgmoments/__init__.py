"""Moments of random graphs with fixed degrees: undirected, directed or bipartite.

Wherever a network is asked for, give a path, a list of degrees, a NumPy, SciPy or pandas
matrix, or a networkx, igraph or graph-tool graph. Further keywords, such as `model`, are those of
`read`.
"""

from ._analysis import communities, draw, edges, overlaps, test
from ._benchmark import Scores, by_degree, compare, run
from ._core import version as __version__
from ._datasets import Verdict, merge, publish, verify
from ._findings import Communities, Edges, Overlaps, Several, Significance
from ._graph import Graph
from ._moments import estimate, load, sample
from ._network import Network, read
from ._result import Result

__all__ = [
    "Communities",
    "Edges",
    "Graph",
    "Network",
    "Overlaps",
    "Result",
    "Scores",
    "Several",
    "Significance",
    "Verdict",
    "__version__",
    "by_degree",
    "communities",
    "compare",
    "draw",
    "edges",
    "estimate",
    "load",
    "merge",
    "overlaps",
    "publish",
    "read",
    "run",
    "sample",
    "test",
    "verify",
]
