"""Seeded degree sequences of shapes that data/degrees lacks."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

SHAPES: dict[str, Callable[[Generator], list[ArrayLike]]] = {
    "uniform": lambda random: [random.integers(1, 101, 2000)],
    "zipf": lambda random: [np.minimum(random.zipf(2.0, 5000), 3000)],
    "heavy": lambda random: [np.ceil(random.lognormal(9.5, 1.6, 150))],
    "core-and-fringe": lambda random: [
        random.integers(3000, 6000, 60),
        random.integers(1, 5, 8000),
    ],
    "two-hubs": lambda random: [[1500, 1400], random.integers(1, 4, 20000)],
    "near-star": lambda random: [[30000], random.integers(20, 100, 600)],
    "large-near-star": lambda random: [[100000], random.integers(10, 50, 5000)],
}


def random_shape(seed: int) -> list[ArrayLike]:
    """A body of 100 to 2,000 nodes, light or heavy, even or skewed, and up to 30 hubs."""
    random = np.random.default_rng(seed)

    def between(low: float, high: float) -> float:
        return float(np.exp(random.uniform(np.log(low), np.log(high))))

    nodes = int(between(100, 2000))
    body = np.ceil(between(2, nodes / 2) * random.lognormal(0, between(0.1, 1.5), nodes))
    body = np.minimum(body, body.sum() // 4).astype(int)
    count = int(random.choice([0, 1, 2, 4, 30]))
    if count == 0:
        return [body]
    hubs = np.ceil(body.sum() * between(0.1, 3) * random.dirichlet(np.full(count, 4.0))).astype(int)
    hubs.sort()
    hubs[-1] = min(hubs[-1], hubs[:-1].sum() + body.sum() * 3 // 4)
    return [body, hubs]


def write_shape(name: str, folder: Path) -> Path:
    return write_degrees(SHAPES[name](np.random.default_rng(1)), name, folder)


def write_degrees(parts: list[ArrayLike], name: str, folder: Path) -> Path:
    degrees = np.concatenate(parts)
    degrees[0] += degrees.sum() % 2
    folder.mkdir(parents=True, exist_ok=True)
    np.savetxt(folder / f"{name}.txt", degrees, fmt="%d")
    return folder / f"{name}.txt"
