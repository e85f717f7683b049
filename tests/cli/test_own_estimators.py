"""Users' own estimates: as files for `compare`, and as commands in a suite."""

import json
import sys
import time

import h5py
import numpy as np
import pytest

LABELS = np.array(["ann", "=bo", "cy", "di", "ed", "flo"])
EDGES = "source,target,weight\nann,=bo,9\ncy,di,1\nann,cy,4\ned,flo,1\n=bo,ed,2\nann,ed,3\n"
DEGREES = np.array([16, 11, 5, 1, 6, 1])
OMEGA0 = np.outer(DEGREES, DEGREES) / DEGREES.sum()
SHUFFLE = [3, 0, 5, 2, 1, 4]


@pytest.fixture(autouse=True)
def truth(mgmoments, tmp_path):
    (tmp_path / "edges.csv").write_text(EDGES)
    mgmoments("estimate", "edges.csv", "--estimator", "exact", "-o", "truth.h5")


def save_labelled(path, labels, matrix):
    rows = [[label, *map(repr, row.tolist())] for label, row in zip(labels, matrix, strict=True)]
    path.write_text("".join(",".join(row) + "\n" for row in [["", *labels], *rows]))


def assert_scored_as_omega0(scores, names):
    for name in names:
        for measure in ["mean_error", "max_error", "mass_error"]:
            assert scores[name][measure] == pytest.approx(scores["omega0"][measure], rel=1e-6), name


def test_every_kind_of_file_gives_the_same_errors(mgmoments, tmp_path):
    shuffled = OMEGA0[np.ix_(SHUFFLE, SHUFFLE)]
    np.save(tmp_path / "single.npy", np.where(np.eye(6), np.nan, OMEGA0).astype(np.float32))
    np.savetxt(tmp_path / "plain.csv", OMEGA0, delimiter=",")
    save_labelled(tmp_path / "shuffled.csv", LABELS[SHUFFLE], shuffled)
    save_labelled(tmp_path / "counted.csv", [f"V{i + 1}" for i in range(6)], OMEGA0)
    with h5py.File(tmp_path / "foreign.h5", "w") as file:
        file["omega"] = shuffled
        file["nodes/label"] = LABELS[SHUFFLE].astype("S")
    for name in ["ours.h5", "ours.csv"]:
        mgmoments("estimate", "edges.csv", "--estimator", "omega0", "-o", name)
    names = [
        "single.npy",
        "plain.csv",
        "shuffled.csv",
        "counted.csv",
        "foreign.h5",
        "ours.h5",
        "ours.csv",
    ]
    options = [f"--estimate={name}={name}" for name in names]
    assert_scored_as_omega0(mgmoments.json("compare", *options, "truth.h5")["estimators"], names)


def test_nodes_of_one_degree_are_scored_apart(mgmoments, tmp_path):
    with h5py.File(tmp_path / "truth.h5") as file:
        matrix = file["omega"][:]
    for node, factor in [(3, 1.3), (5, 0.7)]:
        matrix[0, node] = matrix[node, 0] = factor * matrix[0, node]
    np.save(tmp_path / "mine.npy", matrix)
    score = mgmoments.json("compare", "truth.h5", "--estimate", "mine=mine.npy")["estimators"][
        "mine"
    ]
    assert score["mean_error"] == pytest.approx(0.6 / 15)
    assert score["max_error"] == pytest.approx(0.3)
    assert score["wall_seconds"] is None


@pytest.mark.parametrize(
    ("labels", "matrix", "cause"),
    [
        (LABELS[:5], OMEGA0[:5, :5], "5 x 5"),
        (LABELS, np.where(np.eye(6, k=1), np.nan, OMEGA0), "nan for nodes 'ann' and '=bo'"),
        (LABELS, np.triu(OMEGA0), "not symmetric"),
        (LABELS[SHUFFLE], OMEGA0, "another order"),
        ([*LABELS[:5], "zed"], OMEGA0, "labelled 'zed'"),
    ],
)
def test_a_bad_matrix_is_refused(mgmoments, tmp_path, labels, matrix, cause):
    save_labelled(tmp_path / "bad.csv", labels, matrix)
    done = mgmoments("compare", "truth.h5", "--estimate", "mine=bad.csv", status=2)
    assert "bad.csv" in done.stderr
    assert cause in done.stderr
    assert not done.stdout


def test_compare_refuses_what_it_cannot_score(mgmoments, tmp_path):
    (tmp_path / "other.txt").write_text("2\n2\n2\n2\n")
    mgmoments("estimate", "other.txt", "--estimator", "omega1", "-o", "other.h5")
    for arguments, cause in [
        (["other.h5"], "not a ground truth"),
        (["truth.h5", "--estimate", "x=other.h5"], "other degrees"),
        (["truth.h5", "--estimate", "omega1=truth.h5"], "taken"),
        (["truth.h5", "--estimate", "x=absent.npy"], "absent.npy"),
        (["truth.h5", "--estimate", "truth.h5"], "NAME=PATH"),
        (["truth.h5", "--estimators", "omega0,omega9"], "omega9"),
    ]:
        assert cause in mgmoments("compare", *arguments, status=2).stderr


def run_commands(mgmoments, tmp_path, tables, status=0):
    text = '[[case]]\ntruth = "../truth.h5"\n'
    for name, (command, extra) in tables.items():
        text += f"[external.{name}]\ncommand = {json.dumps(command)}\n{extra}\n"
    (tmp_path / "suite").mkdir(exist_ok=True)
    (tmp_path / "suite/own.toml").write_text(text)
    return mgmoments.json("run", "suite/own.toml", "-o", "out", status=status)["cases"][0]


SCRIPT = """
import sys, time
how, degrees, output, *rest = sys.argv[1:]
degrees = [int(line) for line in open(degrees)]
rows = sorted(set(degrees)) if how == "classes" else degrees
lines = [[str(a * b / sum(degrees)) for b in rows] for a in rows]
if how == "labelled":
    labels = open(rest[0]).read().splitlines()
    lines = [[label, *line[::-1]] for label, line in zip(labels, lines)][::-1]
if how == "slow":
    assert rest == ["$HOME; *"]
    time.sleep(0.2)
open(output, "w").write("".join(",".join(line) + "\\n" for line in lines))
"""


def test_commands_run_beside_the_suite_without_a_shell_and_are_timed(mgmoments, tmp_path):
    (tmp_path / "suite").mkdir()
    (tmp_path / "suite/mine.py").write_text(SCRIPT)
    tables = {
        how: ([sys.executable, "-S", "mine.py", how, "{degrees}", "{output}", *rest], extra)
        for how, rest, extra in [
            ("slow", ["$HOME; *"], ""),
            ("classes", [], "by_degree = true"),
            ("labelled", ["{labels}"], ""),
        ]
    }
    scores = run_commands(mgmoments, tmp_path, tables)["estimators"]
    assert_scored_as_omega0(scores, tables)
    assert scores["slow"]["wall_seconds"] >= 0.2
    assert 0 < scores["slow"]["cpu_seconds"] < scores["slow"]["wall_seconds"] - 0.15
    (tmp_path / "suite/mine.py").unlink()
    (tmp_path / "truth.h5").unlink()
    mgmoments("report", "out")


def test_a_failing_command_is_reported_and_the_rest_are_scored(mgmoments, tmp_path):
    tables = {
        "crashes": (["sh", "-c", "echo out of luck >&2; exit 4", "{output}"], ""),
        "silent": (["true", "{output}"], ""),
        "misshapen": (["cp", "{degrees}", "{output}"], ""),
        "endless": (
            ["sh", "-c", "(sleep 1.5; touch late) & wait", "{output}"],
            "time_limit = 0.05",
        ),
    }
    case = run_commands(mgmoments, tmp_path, tables, status=1)
    errors = {name: case["estimators"][name]["error"] for name in tables}
    assert "status 4: out of luck" in errors["crashes"]
    assert "wrote nothing" in errors["silent"]
    assert "{output}" in errors["misshapen"]
    assert "time limit" in errors["endless"]
    assert case["estimators"]["omega1"]["mean_error"] > 0
    time.sleep(1.6)
    assert not (tmp_path / "suite/late").exists()
