"""An observed network, held against random graphs with its degrees."""

# ruff: noqa: PT028

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Floats, Integers, Labels, Path, named, options
from ._display import Display, table
from ._network import Network, as_network
from ._partition import groups_of
from ._result import Result


@dataclass(frozen=True, eq=False, repr=False)
class Communities:
    labels: Labels
    membership: Integers  #: each node's group; those found are numbered from the largest down
    summary: dict[str, Any]  #: what `mgmoments communities --json` prints, less the membership

    @property
    def modularity(self) -> float:
        return float(self.summary["modularity"])

    @property
    def groups(self) -> list[set[Any]]:
        """The labels in each group, as networkx takes communities."""
        groups: list[set[Any]] = [set() for _ in self.summary["sizes"]]
        for label, group in zip(self.labels.tolist(), self.membership.tolist(), strict=True):
            groups[group].add(label)
        return groups

    def __repr__(self) -> str:
        return (
            f"<Communities: {self.summary['groups']} groups of {len(self.labels)} nodes; "
            f"modularity {self.modularity:.6f} under {self.summary['null']}; "
            f"{self.summary['model']}>"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Edges:
    #: source, target, weight, omega, sigma, z, p and q, each by ascending p
    columns: dict[str, NDArray[Any]]
    summary: dict[str, Any]  #: what `mgmoments edges --json` prints, less the edges

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.columns[column]

    def __len__(self) -> int:
        return len(self["p"])

    def __repr__(self) -> str:
        summary = self.summary
        tails = f"approximate: {summary['law']}" if summary["approximate"] else "exact"
        rows = list(zip(*(column[:10].tolist() for column in self.columns.values()), strict=True))
        return (
            f"{summary['discoveries']} of {len(self)} observed pairs have "
            f"q <= {summary['false_discovery_rate']}; {summary['model']}, "
            f"null {summary['null']}, tails {tails}\n"
            + table(list(self.columns), rows)
            + ("\n..." if len(self) > len(rows) else "")
        )


@dataclass(frozen=True, eq=False, repr=False)
class Significance:
    summary: dict[str, Any]  #: what `mgmoments test --json` prints
    values: dict[str, Floats]  #: each statistic on each draw

    def __getitem__(self, statistic: str) -> dict[str, Any]:
        """Its observed, mean, sd, z, p_upper, p_lower and two-sided p_value."""
        return dict(self.summary["statistics"][statistic])

    def __repr__(self) -> str:
        keys = ["observed", "mean", "sd", "z", "p_upper", "p_lower", "p_value"]
        rows = [[name, *(self[name][key] for key in keys)] for name in self.values]
        draws = f"{self.summary['draws']} draws of a {self.summary['model']}"
        return f"{table(['statistic', *keys], rows)}\n{draws}"


def draw(
    network: Any,
    draws: int = 1,
    *,
    each: Callable[[Any], Any] | None = None,
    sampler: str = "auto",
    seed: int = 1,
    threads: int | None = None,
    **reading: Any,
) -> list[Any]:
    """A list of uniformly random graphs with the network's degrees, under its model.

    They have the type of the input, or are `Graph` objects where that is a path, degrees or a
    `Network`. With `each`, the list holds what that function makes of each, and none is kept.
    """
    chosen = options(draws=draws, sampler=sampler, seed=seed, threads=threads)
    given = as_network(network, **reading)
    drawn: list[Any] = []

    def keep(edges: Integers) -> None:
        graph = given._like_input(edges)
        drawn.append(graph if each is None else each(graph))

    _core.draw(given._core, chosen, keep)
    return drawn


def communities(
    network: Any,
    *,
    null: Path | Result = "auto",
    groups: int | None = None,
    refine: bool = True,
    starts: int | None = None,
    partition: Any = None,
    seed: int = 1,
    threads: int | None = None,
    **reading: Any,
) -> Communities:
    """The groups of highest modularity, or the modularity of a given `partition`.

    `null` is an estimator's name, or a Result or its file, which brings its model. `groups` fixes
    their number, and `refine=False` runs the spectral method alone. A partition is a mapping or a
    pandas Series from label to group, a group for each node in order, a list of sets of labels, or
    a file of `label,group` rows.
    """
    if partition is not None and (groups is not None or starts is not None or not refine):
        raise ValueError("partition excludes groups, refine and starts")
    chosen = options(groups=groups, refine=refine, starts=starts, seed=seed, threads=threads)
    held = _null(null)
    given = as_network(network, held, **reading)
    summary, found = _core.communities(given._core, held, _groups(partition, given), chosen)
    return Communities(given.labels, found.astype(np.int64), summary)


def edges(
    network: Any,
    *,
    null: Path | Result = "auto",
    fdr: float = 0.05,
    threads: int | None = None,
    **reading: Any,
) -> Edges:
    """The observed pairs, ranked by how surprising their weight is under the estimator `null`."""
    chosen = options(fdr=fdr, threads=threads)
    held = _null(null)
    given = as_network(network, held, **reading)
    summary, rows = _core.edges(given._core, held, chosen)
    sources, targets, weights = rows[:3].astype(np.int64)
    columns = {"source": given.labels[sources], "target": given.labels[targets], "weight": weights}
    columns.update(zip(["omega", "sigma", "z", "p", "q"], rows[3:], strict=True))
    return Edges(columns, summary)


def test(
    network: Any,
    statistics: Any = None,
    *,
    draws: int = _core.default_test_draws,
    null: Path | Result = "auto",
    partition: Any = None,
    sampler: str = "auto",
    seed: int = 1,
    threads: int | None = None,
    **reading: Any,
) -> Significance:
    """Tests statistics of the network against random graphs with its degrees.

    `statistics` is a built-in name, a function, a dictionary of functions by name, or a list of
    these; by default, all that are built in and that the model leaves free. A function takes a
    graph as `draw` gives it, and returns a number.
    `null` and `partition` are as in `communities`.
    """
    chosen = options(draws=draws, sampler=sampler, seed=seed, threads=threads)
    builtin, own = named(statistics)
    held = _null(null)
    given = as_network(network, held, **reading)

    def on_edges(function: Callable[[Any], float]) -> Callable[[Integers], float]:
        return lambda edges: float(function(given._like_input(edges)))

    functions = {name: on_edges(function) for name, function in own.items()}
    summary, values = _core.test(
        given._core, builtin, functions, held, _groups(partition, given), chosen
    )
    return Significance(summary, dict(zip(summary["statistics"], values, strict=True)))


# Or else pytest would collect it from every module that imports it.
test.__test__ = False  # type: ignore[attr-defined]


def _null(null: Path | Result) -> bytes | _core.Result:
    if not isinstance(null, Result):
        return os.fsencode(null)
    if not null.converged:
        Display().note("the null is marked as not converged")
    return null._core


def _groups(partition: Any, network: Network) -> bytes | list[str] | None:
    return groups_of(partition.groups if isinstance(partition, Communities) else partition, network)
