"""Whether the default estimate keeps its accuracy on seeded hard shapes of up to 1,000 nodes.

Usage: python3 scripts/check_default_estimate.py [--seed S] [--cases N] [--seconds T] [SHAPE ...]

A SHAPE is one of HARD_SHAPES, or any model as SHAPE-LAW[-loops], such as directed-stubs-loops.

Each truth is a count, or else a run of `sample` for at most T seconds. An error is what lies
beyond four of that run's standard errors, so "noise", its largest se / omega, says how sharp the
check was.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
from measuring import Integers, Reals, run_program
from numpy.random import Generator

PROMISED = {"omega": 0.02, "chi": 0.05, "sigma": 0.05}


def any_scale(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def lesser_nodes(random: Generator) -> Integers:
    """Of a few distinct degrees, whose pooling makes a tight truth affordable."""
    heavy = random.random() < 0.5
    top = any_scale(random, 50, 3000) if heavy else any_scale(random, 1, 12)
    levels = np.ceil(top * np.exp(-random.uniform(0, 3, random.integers(1, 7))))
    return random.choice(levels, int(any_scale(random, 30, 400 if heavy else 970))).astype(np.int64)


def near_star(random: Generator) -> Integers:
    rest = lesser_nodes(random)
    hubs = [2 + rest.sum() * any_scale(random, 0.01, 0.4) for _ in range(random.integers(0, 5))]
    largest = (rest.sum() + sum(hubs)) * (1 - any_scale(random, 0.02, 0.7))
    return np.append(rest, [*hubs, largest]).astype(np.int64)


def few_hubs(random: Generator) -> Integers:
    rest = lesser_nodes(random)
    hubs = random.uniform(0.3, 1, int(any_scale(random, 2, 20))) * any_scale(random, 0.1, 3)
    return np.append(rest, hubs * rest.sum()).astype(np.int64)


def few_nodes(random: Generator) -> Integers:
    shares = np.exp(-random.uniform(0, 5, int(any_scale(random, 5, 40))))
    return np.asarray(np.ceil(shares * any_scale(random, 100, 1e8)), dtype=np.int64)


def heavy_weights(random: Generator) -> Integers:
    sizes = 1 + random.pareto(random.uniform(0.7, 1.5), int(any_scale(random, 40, 200)))
    return np.minimum(sizes * any_scale(random, 1, 1000), 1e8).astype(np.int64)


def beta_model_degrees(random: Generator, log_x: Reals) -> Integers:
    edges = np.triu(random.logistic(size=(len(log_x),) * 2) < np.add.outer(log_x, log_x), 1)
    return np.asarray((edges | edges.T).sum(axis=0), dtype=np.int64)


def simple_hubs(random: Generator) -> Integers:
    nodes = int(any_scale(random, 15, 1000))
    log_x = random.normal(-np.log(nodes) * random.uniform(0.2, 0.5), 0.7, nodes)
    hubs = random.integers(1, 5)
    log_x[:hubs] = random.uniform(0, 4, hubs) - log_x.mean()
    return beta_model_degrees(random, log_x)


def simple_nested(random: Generator) -> Integers:
    nodes = int(any_scale(random, 15, 300))
    return beta_model_degrees(random, random.uniform(-1, 1, nodes) * any_scale(random, 2, 20))


HARD_SHAPES: dict[str, tuple[str, Callable[[Generator], Integers]]] = {
    "near-star": ("multigraph", near_star),
    "few-hubs": ("multigraph", few_hubs),
    "few-nodes": ("multigraph", few_nodes),
    "heavy-weights": ("multigraph", heavy_weights),
    "simple-hubs": ("simple", simple_hubs),
    "simple-nested": ("simple", simple_nested),
}


def with_multigraphs(degrees: Integers) -> Integers:
    degrees = np.sort(degrees)
    others = degrees[:-1].sum()
    degrees[-1] = min(degrees[-1], int(0.98 * others) - 2)
    degrees[-1] -= degrees.sum() % 2
    return degrees


def write_any_model(random: Generator, model: str, path: Path) -> None:
    """Skewed or nested degrees on 12 to 120 nodes a side, mostly too many to count."""
    shape, law, *loops = model.split("-")
    rows, columns = (int(any_scale(random, 12, 120)) for _ in range(2))
    spread = any_scale(random, 0.5, 5 if law == "simple" else 2)
    x = random.normal(-random.uniform(0, 1), spread, rows)
    y = random.normal(0, spread, columns if shape == "bipartite" else rows)
    logs = np.add.outer(x, x if shape == "undirected" else y)
    if law == "simple":
        weights = (random.logistic(size=logs.shape) < logs).astype(np.int64)
    else:
        weights = random.poisson(np.exp(logs - logs.max()) * any_scale(random, 20, 5000))
    if shape != "bipartite" and not loops:
        np.fill_diagonal(weights, 0)
    if shape == "undirected":
        np.savetxt(path, (np.triu(weights) + np.triu(weights).T).sum(axis=0), fmt="%d")
        return
    sums = weights.sum(axis=1), weights.sum(axis=0)
    if shape == "directed":
        lines = ["out_degree,in_degree", *(f"{r},{c}" for r, c in zip(*sums, strict=True))]
    else:
        lines = ["side,degree", *(f"row,{r}" for r in sums[0]), *(f"column,{c}" for c in sums[1])]
    path.write_text("\n".join(lines))


def cells(path: Path) -> dict[str, Reals]:
    """Each table of a result, with its loops, as one array."""
    with h5py.File(path) as file:
        tables = file["by_degree"]
        loops = tables.get("loops", {})
        return {
            name: np.append(table[:], loops[name][:] if name in loops else [])
            for name, table in tables.items()
            if name.split("_")[0] in PROMISED
        }


def is_counted(common: tuple[object, ...], output: Path) -> bool:
    try:
        run_program("estimate", *common, output, "--estimator", "exact")
    except subprocess.CalledProcessError:
        return False
    return True


def check(source: Path, model: list[str], seconds: float, counts: bool) -> str:
    estimated, true = source.with_name("default.h5"), source.with_name("truth.h5")
    common = (source, *model, "--force", "-o")
    usage = run_program("estimate", *common, estimated)
    line = f"{usage.output['nodes']:5} nodes  {usage.output['method']:8}{usage.cpu_seconds:5.2f} s"
    if usage.output["method"] == "exact":
        return line
    if not (counts and is_counted(common, true)):
        accuracy = ("--mean-error", 0.001, "--max-error", 0.002, "--time-limit", seconds)
        ran = run_program("sample", *common, true, "--seed", 2, "--threads", 1, *accuracy)
        if ran.output["runs"][0]["rounds"] == 0:
            return f"{line}  no truth"
        line += f"  noise {100 * (ran.output['max_se'] or np.inf):5.2f}%"
    found, truth = cells(estimated), cells(true)
    for name, promised in PROMISED.items():
        error = np.abs(found[name] - truth[name]) - 4 * truth.get(f"{name}_se", 0)
        seen = (truth[name] > 0) & (error > 1e-12)
        worst = np.max(error[seen] / truth[name][seen], initial=0)
        line += f"  {name} {100 * worst:5.2f}%{' MISSED' if worst > promised else ''}"
        if f"{name}_bound" in found:
            line += f" ({np.max(error[seen] / found[f'{name}_bound'][seen], initial=0):.2f} bounds)"
    return line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(HARD_SHAPES))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=20, help="of each shape")
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--no-counts", action="store_true", help="sample every truth")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for shape in options.shapes:
            for case in range(options.cases):
                random = np.random.default_rng([options.seed, case])
                source = Path(folder) / "degrees.csv"
                if shape in HARD_SHAPES:
                    law, draw = HARD_SHAPES[shape]
                    degrees = draw(random)
                    degrees = with_multigraphs(degrees) if law == "multigraph" else degrees
                    np.savetxt(source, degrees, fmt="%d")
                else:
                    law = shape.split("-")[1]
                    write_any_model(random, shape, source)
                model = ["--model", law, *(["--loops", "keep"] if shape.endswith("loops") else [])]
                line = check(source, model, options.seconds, not options.no_counts)
                print(f"{shape:28}{case:3}{line}", flush=True)


if __name__ == "__main__":
    main()
