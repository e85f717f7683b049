"""Seeded degree sequences of shapes that data/degrees lacks."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

SHAPES: dict[str, Callable[[Generator], list[ArrayLike]]] = {
    "uniform": lambda random: [random.integers(1, 101, 2000)],
    "zipf": lambda random: [np.minimum(random.zipf(2.0, 5000), 3000)],
    "core-and-fringe": lambda random: [
        random.integers(3000, 6000, 60),
        random.integers(1, 5, 8000),
    ],
    "two-hubs": lambda random: [[1500, 1400], random.integers(1, 4, 20000)],
    "near-star": lambda random: [[30000], random.integers(20, 100, 600)],
    "large-near-star": lambda random: [[100000], random.integers(10, 50, 5000)],
}


def write_shape(name: str, folder: Path) -> Path:
    degrees = np.concatenate(SHAPES[name](np.random.default_rng(1)))
    degrees[0] += degrees.sum() % 2
    folder.mkdir(parents=True, exist_ok=True)
    np.savetxt(folder / f"{name}.txt", degrees, fmt="%d")
    return folder / f"{name}.txt"
