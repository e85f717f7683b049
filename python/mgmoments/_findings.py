"""What the analyses give."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from . import _pandas
from ._arguments import Floats, Integers, Labels
from ._display import table

_ROWS_SHOWN = 10


@dataclass(frozen=True, eq=False, repr=False)
class Communities:
    labels: Labels
    membership: Integers  #: each node's group; those found are numbered from the largest down
    summary: dict[str, Any]  #: what `mgmoments communities --json` prints, less the membership
    sides: Labels | None = None  #: "row" or "column" for each node of a bipartite network

    @property
    def modularity(self) -> float:
        return float(self.summary["modularity"])

    @property
    def groups(self) -> list[set[Any]]:
        """The labels in each group, as networkx takes communities. If one is on both sides of a
        bipartite network, each comes as (side, label)."""
        labels = self.labels.tolist()
        if self.sides is not None and len(set(labels)) < len(labels):
            labels = list(zip(self.sides.tolist(), labels, strict=True))
        groups: list[set[Any]] = [set() for _ in self.summary["sizes"]]
        for label, group in zip(labels, self.membership.tolist(), strict=True):
            groups[group].add(label)
        return groups

    def to_pandas(self) -> Any:
        """A row for each node: `label`, `group` and, if there are two, `side`."""
        sides = {} if self.sides is None else {"side": self.sides}
        return _pandas.frame({"label": self.labels, "group": self.membership, **sides})

    def __repr__(self) -> str:
        return (
            f"<Communities: {self.summary['groups']} groups of {len(self.labels)} nodes; "
            f"modularity {self.modularity:.6f} under {self.summary['null']}; "
            f"{self.summary['model']}>"
        )


@dataclass(frozen=True, eq=False, repr=False)
class _Pairs:
    columns: dict[str, NDArray[Any]]
    summary: dict[str, Any]  #: what the command prints with --json, less the pairs

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.columns[column]

    def __len__(self) -> int:
        return len(self["source"])

    def to_pandas(self) -> Any:
        return _pandas.frame(self.columns)

    def _first_rows(self) -> str:
        rows = zip(*(each[:_ROWS_SHOWN].tolist() for each in self.columns.values()), strict=True)
        return table(list(self.columns), list(rows)) + "\n..." * (len(self) > _ROWS_SHOWN)


class Edges(_Pairs):
    """The columns source, target, weight, omega, sigma, z, p and q, each by ascending p."""

    def __repr__(self) -> str:
        summary = self.summary
        tails = f"approximate: {summary['law']}" if summary["approximate"] else "exact"
        return (
            f"{summary['discoveries']} of {len(self)} observed pairs have "
            f"q <= {summary['false_discovery_rate']}; {summary['model']}, "
            f"null {summary['null']}, tails {tails}\n{self._first_rows()}"
        )


class Overlaps(_Pairs):
    """The columns of `mgmoments overlaps`, with the discoveries first, by ascending q."""

    def __repr__(self) -> str:
        summary = self.summary
        return (
            f"{summary['more']} of {summary['node_pairs']} pairs share more than chance and "
            f"{summary['fewer']} fewer, at q <= {summary['false_discovery_rate']}; "
            f"{summary['draws']} draws of a {summary['model']}\n{self._first_rows()}"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Significance:
    summary: dict[str, Any]  #: what `mgmoments test --json` prints
    values: dict[str, Floats]  #: each statistic on each draw

    def __getitem__(self, statistic: str) -> dict[str, Any]:
        """Its observed, mean, sd, z, p_upper, p_lower and two-sided p_value, and for each p its
        Monte Carlo standard error, such as p_value_se."""
        return dict(self.summary["statistics"][statistic])

    def to_pandas(self) -> Any:
        """A row for each statistic."""
        return _pandas.frame([{"statistic": name, **self[name]} for name in self.values])

    def __repr__(self) -> str:
        keys = ["observed", "mean", "sd", "z", "p_upper", "p_lower", "p_value", "p_value_se"]
        rows = [[name, *(self[name][key] for key in keys)] for name in self.values]
        draws = f"{self.summary['draws']} draws of a {self.summary['model']}"
        return "\n".join([table(["statistic", *keys], rows), draws, *self.summary["notes"]])


class Several(dict[Any, Any]):
    """One analysis for each window, by where it starts; or for each model, by its name; or for
    both, by (window, model)."""

    def __init__(self, key_names: Sequence[str]) -> None:
        super().__init__()
        self._key_names = key_names
        self._tables: dict[Any, Any] = {}  # what gives a part's table, if it is a backbone

    def to_pandas(self) -> Any:
        """All in one table, which starts with the columns `window` or `model`."""
        tables = {key: self._tables.get(key, part).to_pandas() for key, part in self.items()}
        return _pandas.stacked(tables, self._key_names)

    def __repr__(self) -> str:
        return "\n\n".join(f"{key}:\n{part!r}" for key, part in self.items())
