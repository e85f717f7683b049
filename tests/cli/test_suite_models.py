"""`run`, `compare` and `profile` under every model."""

import json
import sys

import h5py
import numpy as np
import pytest

# Each gives omega0 from the files that it is handed: by node, or by class.
SCRIPT = """
import sys
how, shape, loops, rows, columns, output = sys.argv[1:]
rows, columns = ([int(line) for line in open(name)] for name in (rows, columns))
total = sum(rows)
if how == "classes" and shape == "directed":
    rows, columns = zip(*sorted(set(zip(rows, columns))))
elif how == "classes":
    rows, columns = sorted(set(rows)), sorted(set(columns))
lines = [[r * c / total for c in columns] for r in rows]
if shape == "undirected" and loops == "keep":
    own = [d * d / total / 2 for d in rows]
    if how == "classes":
        lines.append(own)
    else:
        for i, loop in enumerate(own):
            lines[i][i] = loop
open(output, "w").write("".join(",".join(map(str, line)) + "\\n" for line in lines))
"""
EVERY_MODEL = """
[[case]]
generator = { kind = "uniform", nodes = 6, columns = 5, min_degree = 2, max_degree = 4 }
shape = ["undirected", "directed", "bipartite"]
model = ["multigraph", "simple", "stubs"]
loops = ["drop", "keep"]
"""


def test_a_sweep_scores_every_model_over_its_own_pairs(mgmoments, tmp_path):
    (tmp_path / "mine.py").write_text(SCRIPT)
    text = 'estimators = ["nodes", "classes", "one-mode", "omega1", "exact"]\n'
    for how in ["nodes", "classes"]:
        words = ["{shape}", "{loops}", "{row_sums}", "{column_sums}", "{output}"]
        command = json.dumps([sys.executable, "-S", "mine.py", how, *words])
        text += (
            f"[external.{how}]\ncommand = {command}\nby_degree = {json.dumps(how == 'classes')}\n"
        )
    ones = "while read -r _; do echo 1,1,1,1,1,1; done < $0 > $1"
    command = json.dumps(["sh", "-c", ones, "{degrees}", "{output}"])
    (tmp_path / "suite.toml").write_text(
        f"{text}[external.one-mode]\ncommand = {command}\n{EVERY_MODEL}"
    )
    cases = mgmoments.json("run", "suite.toml", "-o", "out")["cases"]
    assert len({case["model"] for case in cases}) == len(cases) == 15
    for case in cases:
        with h5py.File(tmp_path / "out" / case["truth"]["file"]) as truth:
            omega = truth["omega"][:]
        undirected = case["shape"] == "undirected"
        doubled = omega + np.diag(np.diag(omega)) if undirected else omega
        estimate = np.outer(doubled.sum(axis=1), doubled.sum(axis=0)) / doubled.sum()
        if undirected:
            omega, estimate = np.triu(omega), estimate - np.diag(np.diag(estimate)) / 2
        errors = np.abs(estimate[omega > 0] / omega[omega > 0] - 1)
        scores = case["estimators"]
        for how in ["nodes", "classes"]:
            assert scores[how]["mean_error"] == pytest.approx(errors.mean()), case["name"]
            assert scores[how]["max_error"] == pytest.approx(errors.max()), case["name"]
        assert scores["exact"]["max_error"] == 0
        assert scores["one-mode"].get("skipped", False) != undirected


def test_every_model_has_a_profile(mgmoments, tmp_path):
    profile = 'estimators = ["omega1"]\nprofile = { seconds = 0.005, repeats = 1 }\n'
    (tmp_path / "suite.toml").write_text(profile + EVERY_MODEL)
    for case in mgmoments.json("run", "suite.toml", "-o", "out", "--threads", 1)["cases"]:
        assert "residuals" in case["profile"]["solver"], case["name"]
        for name, sampler in case["profile"]["samplers"].items():
            assert sampler["curve"], (case["name"], name)


def save_table(path, rows, columns, matrix):
    lines = [
        ["", *columns],
        *([row, *map(repr, own.tolist())] for row, own in zip(rows, matrix, strict=True)),
    ]
    path.write_text("".join(",".join(line) + "\n" for line in lines))


def test_rows_and_columns_follow_their_own_labels(mgmoments, tmp_path):
    rows, columns = np.array(["a", "b", "c"]), np.array(["c", "x", "a", "y"])
    save_table(
        tmp_path / "table.csv", rows, columns, np.array([[9, 3, 1, 0], [2, 2, 0, 1], [1, 0, 1, 0]])
    )
    mgmoments("estimate", "table.csv", "--estimator", "exact", "-o", "truth.h5")
    with h5py.File(tmp_path / "truth.h5") as truth:
        omega = truth["omega"][:]
    down, across = [2, 0, 1], [1, 3, 0, 2]
    save_table(tmp_path / "shuffled.csv", rows[down], columns[across], omega[np.ix_(down, across)])
    np.save(tmp_path / "fortran.npy", np.asfortranarray(omega))
    for name in ["shuffled.csv", "fortran.npy"]:
        scores = mgmoments.json("compare", "truth.h5", "--estimate", f"mine={name}")["estimators"]
        assert scores["mine"]["max_error"] == 0
    for matrix, cause in [(omega.T, "3 x 4"), (omega[:, across], "column sums")]:
        np.savetxt(tmp_path / "bad.csv", matrix, delimiter=",")
        assert cause in mgmoments("compare", "truth.h5", "--estimate", "x=bad.csv", status=2).stderr


def test_a_transposed_directed_matrix_is_refused(mgmoments, tmp_path):
    (tmp_path / "suite.toml").write_text(
        '[[case]]\nname = "d"\nout_degrees = [5, 2, 2, 1]\nin_degrees = [1, 2, 3, 4]\n'
    )
    mgmoments("run", "suite.toml", "-o", "out")
    with h5py.File(tmp_path / "out/d.h5") as truth:
        np.save(tmp_path / "turned.npy", truth["omega"][:].T)
    refusal = mgmoments("compare", "out/d.h5", "--estimate", "x=turned.npy", status=2)
    assert "transposed" in refusal.stderr
