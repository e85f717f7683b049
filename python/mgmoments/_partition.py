"""Every form of a partition as one group for each node."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np

from . import _pandas
from ._arguments import Labels, is_path
from ._findings import Communities
from ._libraries import library_graph
from ._network import Network


def sides_of(network: Network) -> Labels | None:
    if network.shape != "bipartite":
        return None
    sizes = len(network.row_labels), len(network.column_labels)
    return np.repeat(np.array(["row", "column"], object), sizes)


def groups_of(partition: Any, network: Network) -> bytes | list[str] | None:
    """A file's path, or the name of each node's group."""
    if partition is None:
        return None
    groups = network._attribute(partition) if isinstance(partition, str) else None
    if groups is None and is_path(partition):
        if isinstance(partition, str) and not os.path.exists(partition):
            raise ValueError(
                f"the partition {partition!r} is no attribute of the nodes, nor a file"
            )
        return os.fsencode(partition)
    labels = network.labels.tolist()
    if groups is None:
        groups = _listed(partition, network)
    if len(groups) != len(labels):
        raise ValueError(f"the partition has {len(groups)} entries for {len(labels)} nodes")
    for label, group in zip(labels, groups, strict=True):
        if group is None or (isinstance(group, float | np.floating) and np.isnan(group)):
            raise ValueError(f"the partition gives no group for the node {label!r}")
    return list(map(str, groups))


def _listed(partition: Any, network: Network) -> Sequence[Any]:
    def key(label: Any) -> Any:
        return str(label) if network._labels is None else label  # a file's labels are text

    if isinstance(partition, Communities):
        partition = partition.groups
    if _pandas.is_frame(partition) and {"side", "label", "group"} <= set(partition):
        nodes = zip(partition["side"], partition["label"], strict=True)
        partition = dict(zip(nodes, partition["group"], strict=True))
    labels = network.labels.tolist()
    groups = _by_label_or_in_order(partition, labels, key)
    if not isinstance(groups, Mapping):
        is_moved = not np.array_equal(network._origins, np.arange(len(labels)))
        if network._window or (is_moved and network._input.has_order):
            raise ValueError("these nodes are not in the input's order: give groups by label")
        return list(groups)
    by_label = {key(label): group for label, group in groups.items()}
    sides = sides_of(network)
    if sides is None:
        return [by_label.get(label) for label in labels]
    by_side = {
        (node[0], key(node[1])): group
        for node, group in groups.items()
        if isinstance(node, tuple) and len(node) == 2
    }
    if len(set(labels)) < len(labels) and not by_side:
        raise ValueError(
            "a label is on both sides: name the nodes ('row', label) and ('column', label)"
        )
    return [by_side.get(node, by_label.get(node[1])) for node in zip(sides, labels, strict=True)]


def _by_label_or_in_order(partition: Any, labels: list[Any], key: Callable[[Any], Any]) -> Any:
    if _pandas.is_frame(partition):
        partition = _pandas.by_node(partition, "group")
        if partition is None:
            raise ValueError("a partition in a DataFrame needs one column, or one named 'group'")
    if _pandas.is_series(partition):
        groups = partition.astype(object).where(partition.notna(), None).to_numpy()
        order = _pandas.order_of(partition.index, labels, "the partition")
        if (_pandas.places(partition.index, labels) < 0).all():
            return groups
        return dict(zip(labels, groups[order], strict=True))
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
