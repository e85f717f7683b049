"""Every form of a partition as one group for each node."""

import os
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any

import numpy as np

from . import _pandas
from ._arguments import is_path
from ._libraries import library_graph
from ._network import Network


def groups_of(partition: Any, network: Network) -> bytes | list[str] | None:
    """A file's path, or the name of each node's group."""
    if partition is None:
        return None
    if is_path(partition):
        return os.fsencode(partition)
    labels = network.labels.tolist()

    def key(label: Any) -> Any:
        return str(label) if network._labels is None else label  # a file's labels are text

    groups = _by_label_or_in_order(partition, labels, key)
    if isinstance(groups, Mapping):
        by_label = {key(label): group for label, group in groups.items()}
        groups = [by_label.get(label) for label in labels]
    if len(groups) != len(labels):
        raise ValueError(f"the partition has {len(groups)} entries for {len(labels)} nodes")
    for label, group in zip(labels, groups, strict=True):
        if group is None or (isinstance(group, float | np.floating) and np.isnan(group)):
            raise ValueError(f"the partition gives no group for the node {label!r}")
    return list(map(str, groups))


def _by_label_or_in_order(partition: Any, labels: list[Any], key: Callable[[Any], Any]) -> Any:
    if _pandas.is_frame(partition):
        partition = _pandas.by_node(partition, "group")
        if partition is None:
            raise ValueError("a partition in a DataFrame needs one column, or one named 'group'")
    if _pandas.is_series(partition):
        groups = partition.astype(object).where(partition.notna(), None).to_numpy()
        return groups[_pandas.order_of(partition.index, labels, "the partition")].tolist()
    if isinstance(partition, Mapping):
        return partition
    # igraph's clusterings count vertices by position, and know their graph.
    if clustered := library_graph(getattr(partition, "graph", None)):
        return dict(zip(clustered.labels.tolist(), partition.membership, strict=True))
    entries = list(partition)
    if entries and isinstance(entries[0], Set | list | np.ndarray):
        return _membership(entries)
    are_pairs = all(isinstance(entry, tuple) and len(entry) == 2 for entry in entries)
    if are_pairs and {key(label) for label, _ in entries} >= set(labels):
        return dict(entries)  # such as graph.nodes(data="club")
    return entries


def _membership(groups: Iterable[Iterable[Any]]) -> dict[Any, int]:
    membership: dict[Any, int] = {}
    for group, members in enumerate(groups):
        for label in members:
            if membership.setdefault(label, group) != group:
                raise ValueError(f"the node {label!r} is in two groups")
    return membership
