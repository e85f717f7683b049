"""An observed network, held against random graphs with its degrees."""

# ruff: noqa: PT028

import os
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arguments import Integers, Path, is_path, named, options
from ._display import Display
from ._findings import Communities, Edges, Overlaps, Several, Significance
from ._graph import Graph
from ._network import Network, as_network, as_networks, require_one_model
from ._partition import groups_of, sides_of
from ._result import Result


class _Backbone(NamedTuple):
    graph: Any  #: in the input's type
    table: Edges | Overlaps


def draw(
    network: Any = None,
    draws: int = 1,
    *,
    each: Callable[[Any], Any] | None = None,
    sampler: str = "auto",
    seed: int = 1,
    threads: int | None = None,
    **reading: Any,
) -> list[Any]:
    """A list of random graphs with the network's degrees, under its model.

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
    network: Any = None,
    *,
    null: Path | Result = "auto",
    groups: int | None = None,
    refine: bool = True,
    starts: int | None = None,
    partition: Any = None,
    seed: int = 1,
    threads: int | None = None,
    **reading: Any,
) -> Any:
    """The `Communities` of highest modularity, or the modularity of a given `partition`.

    `null` is an estimator's name, or a Result or its file, which brings its model. `groups` fixes
    their number, and `refine=False` runs the spectral method alone. A partition is the name of a
    node attribute, a mapping or a pandas Series from label to group, a group for each node in
    order, a list of sets of labels, or a file of `label,group` rows.
    With `window`, such as "1d", this and the other analyses give `Several`.
    """
    if partition is not None and (groups is not None or starts is not None or not refine):
        raise ValueError("partition excludes groups, refine and starts")
    chosen = options(groups=groups, refine=refine, starts=starts, seed=seed, threads=threads)
    held = _null(null)

    def analyse(given: Network) -> Communities:
        summary, found = _core.communities(given._core, held, groups_of(partition, given), chosen)
        return Communities(given.labels, found.astype(np.int64), summary, sides_of(given))

    require_one_model(reading)
    return _for_each(as_networks(network, held, **reading, **_naming(network, partition)), analyse)


def edges(
    network: Any = None,
    *,
    null: Path | Result = "auto",
    fdr: float = 0.05,
    significant: bool = False,
    threads: int | None = None,
    **reading: Any,
) -> Any:
    """The observed `Edges`, ranked by how surprising their weight is under the estimator `null`.

    With `significant`, the backbone: a graph in the input's type, of the discoveries at `fdr`.
    """
    chosen = options(fdr=fdr, significant=significant, threads=threads)
    held = _null(null)

    def analyse(given: Network) -> Any:
        summary, rows = _core.edges(given._core, held, chosen)
        found = rows[:3].astype(np.int64)
        scores = dict(zip(["omega", "sigma", "z", "p", "q"], rows[3:], strict=True))
        ends = {"source": given.labels[found[0]], "target": given.labels[found[1]]}
        table = Edges({**ends, "weight": found[2], **scores}, summary)
        return _Backbone(given._like_input(found, **scores), table) if significant else table

    require_one_model(reading)
    return _for_each(as_networks(network, held, **reading), analyse)


def overlaps(
    network: Any = None,
    side: str = "rows",
    *,
    tail: str = "both",
    fdr: float = 0.05,
    significant: bool = False,
    draws: int | None = None,
    sampler: str = "auto",
    seed: int = 1,
    threads: int | None = None,
    **reading: Any,
) -> Any:
    """The `Overlaps` of each two "rows" or "columns": the neighbours that they share, against
    random graphs. By default it draws until the discoveries are resolved.

    With `significant`, the backbone: an undirected graph of that side in the input's type, whose
    edges have the `sign` 1 for more than chance, and -1 for fewer. A matrix holds those signs.
    """
    chosen = options(side=side, tail=tail, fdr=fdr, significant=significant)
    chosen |= options(draws=draws, sampler=sampler, seed=seed, threads=threads)

    def analyse(given: Network) -> Any:
        summary, rows, scores = _core.overlaps(given._core, chosen)
        ends, kinds = rows[:2], rows[2]
        for note in summary["notes"]:
            Display().note(note)
        scores["shared"] = scores["shared"].astype(np.int64)
        scores["resolved"] = scores["resolved"].astype(bool)
        if significant:
            scores["sign"] = np.where(scores["p_upper"] < scores["p_lower"], 1, -1)
        columns = {name: values[kinds] for name, values in scores.items()}
        sources, targets = given.labels[ends]
        table = Overlaps({"source": sources, "target": targets, **columns}, summary)
        return _Backbone(_projection(given, side, ends, columns), table) if significant else table

    require_one_model(reading)
    networks = as_networks(network, **reading)
    if networks[0]._window:  # which may have too few nodes for a pair
        kept = [each for each in networks if len(each.labels[_side(each, side)]) > 1]
        networks = kept or networks
    return _for_each(networks, analyse)


def test(
    network: Any = None,
    statistics: Any = None,
    *,
    draws: int = _core.default_test_draws,
    null: Path | Result = "auto",
    partition: Any = None,
    sampler: str = "auto",
    seed: int = 1,
    threads: int | None = None,
    **reading: Any,
) -> Any:
    """The `Significance` of statistics of the network, against random graphs with its degrees.

    `statistics` is a built-in name, a function, a dictionary of functions by name, or a list of
    these; by default, the model's usual ones. A function takes a graph as `draw` gives it, and
    returns a number. `null` and `partition` are as in `communities`. A list as the `model` gives
    `Several`.
    """
    chosen = options(draws=draws, sampler=sampler, seed=seed, threads=threads)
    builtin, own = named(statistics)
    held = _null(null)
    networks = as_networks(network, held, **reading, **_naming(network, partition))
    chosen["compared"] = list(dict.fromkeys(each.model for each in networks))
    weight = networks[0]._form.weight
    if own and weight is not None and chosen["compared"] != ["simple"]:
        Display().note(
            f"Parallel edges reach your statistics as {weight!r}, as in the input. One that "
            "ignores it sees degrees that the null does not fix, and needs model='simple'."
        )

    def analyse(given: Network) -> Significance:
        def on_edges(function: Callable[[Any], float]) -> Callable[[Integers], float]:
            return lambda edges: float(function(given._like_input(edges)))

        functions = {name: on_edges(function) for name, function in own.items()}
        groups = groups_of(partition, given)
        summary, values = _core.test(given._core, builtin, functions, held, groups, chosen)
        return Significance(summary, dict(zip(summary["statistics"], values, strict=True)))

    return _for_each(networks, analyse)


# Or else pytest would collect it from every module that imports it.
test.__test__ = False  # type: ignore[attr-defined]


def _null(null: Path | Result) -> bytes | _core.Result:
    if not isinstance(null, Result):
        return os.fsencode(null)
    if not null.converged:
        Display().note("the null is marked as not converged")
    return null._core


def _naming(network: Any, partition: Any) -> dict[str, str]:
    """A file's nodes are read with the attribute that the partition names."""
    is_name = isinstance(partition, str) and not os.path.exists(partition)
    return {"node_attribute": partition} if is_name and is_path(network) else {}


def _for_each(networks: list[Network], analyse: Callable[[Network], Any]) -> Any:
    names = ["window"] * bool(networks[0]._window)
    names += ["model"] * (networks[0].model != networks[-1].model)
    several = Several(names)
    for network in networks:
        parts = tuple(network._window if name == "window" else network.model for name in names)
        key = parts[0] if len(parts) == 1 else parts
        found = analyse(network)
        if isinstance(found, _Backbone):
            found, several._tables[key] = found
        several[key] = found
    return several if names else several[()]


def _side(network: Network, side: str) -> slice:
    first = network._first_column
    return slice(0, first or None) if side == "rows" else slice(first, None)


def _projection(network: Network, side: str, ends: Integers, scores: dict[str, Any]) -> Any:
    nodes = _side(network, side)
    sources, targets = ends - nodes.start
    labels, ones = network.labels[nodes], np.ones_like(sources)
    graph = Graph(labels, sources, targets, ones, ends="positions", attributes=scores)
    return network._form.build(graph, network._origins[nodes], True)
