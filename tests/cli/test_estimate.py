import csv
import os

import h5py
import numpy as np
import pytest


def degrees_file(folder, degrees):
    path = folder / "degrees.txt"
    path.write_text("".join(f"{degree}\n" for degree in degrees))
    return path


@pytest.fixture
def paper(root):
    return root / "data/degrees/high-school-subset.txt"


def test_small_inputs_are_counted_and_it_says_so(mgmoments, tmp_path):
    path = degrees_file(tmp_path, [2, 70000, 70000, 2])
    summary = mgmoments.json("estimate", path)
    assert summary["method"] == "exact"
    assert summary["indicators"]["graphs"] == 6
    heaviest = summary["heaviest_pairs"][0]
    assert (heaviest["source"], heaviest["target"], heaviest["pairs"]) == ("1", "2", 1)
    assert heaviest["omega"] == pytest.approx(69998 + 2 / 3, rel=1e-15)
    assert heaviest["sigma"] == pytest.approx(5**0.5 / 3)
    assert mgmoments("estimate", path).stdout.split()[:2] == ["estimator", "exact"]


def test_the_summary_lists_the_heaviest_pairs(mgmoments, paper, tmp_path):
    summary = mgmoments.json("estimate", paper, "-o", "out.h5")
    assert summary["method"] == "refined"
    with h5py.File(tmp_path / "out.h5") as file:
        omega = file["by_degree/omega"][:]
    largest = np.sort(np.nan_to_num(np.tril(omega)), axis=None)[::-1][:10]
    assert [pair["omega"] for pair in summary["heaviest_pairs"]] == list(largest)
    text = mgmoments("estimate", paper).stdout
    assert "563, 520" in text
    assert "error in chi and sigma" in text


@pytest.mark.parametrize("estimator", ["omega0", "omega1", "omega2", "exact"])
def test_every_output_format_holds_the_same_matrix(mgmoments, tmp_path, estimator):
    degrees = np.array([4, 0, 7, 2, 2, 5, 6])
    path = degrees_file(tmp_path, degrees)
    for name in ("out.h5", "out.npy", "out.csv"):
        mgmoments("estimate", path, "--estimator", estimator, "-o", name)
    omega = np.load(tmp_path / "out.npy")
    lost = degrees**2 / degrees.sum() if estimator == "omega0" else 0
    np.testing.assert_allclose(omega.sum(axis=1), degrees - lost, rtol=1e-10)
    with h5py.File(tmp_path / "out.h5") as file:
        np.testing.assert_array_equal(file["omega"], omega)
        assert ("sigma" in file) == (estimator != "omega0")
    with (tmp_path / "out.csv").open(newline="") as file:
        rows = [[float(cell) for cell in row[1:]] for row in list(csv.reader(file))[1:]]
    np.testing.assert_array_equal(rows, omega)


def test_omega1_has_the_same_bits_without_fused_arithmetic(mgmoments, paper, tmp_path):
    plain = {**os.environ, "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2", "OMP_NUM_THREADS": "1"}
    mgmoments("estimate", paper, "--estimator", "omega1", "-o", "a.npy")
    mgmoments("estimate", paper, "--estimator", "omega1", "-o", "b.npy", env=plain)
    assert (tmp_path / "a.npy").read_bytes() == (tmp_path / "b.npy").read_bytes()


def test_omega2_says_where_it_is_doubtful(mgmoments, tmp_path):
    path = degrees_file(tmp_path, [200, 20, 20] + [1] * 200)
    done = mgmoments("estimate", path, "--estimator", "omega2", "-o", "out.npy")
    assert "may be off" in done.stderr
    assert "may be off" not in mgmoments("estimate", path).stderr


def test_an_estimate_that_may_miss_its_accuracy_has_bounds(mgmoments, tmp_path):
    across = np.clip(np.arange(1, 41), 4, 37)
    path = degrees_file(tmp_path, [*across, *(across + 39)])
    done = mgmoments("estimate", path, "--model", "simple", "-o", "out.h5")
    assert "omega_bound" in done.stderr
    assert "uniform simple graph" in done.stdout
    assert "sigma_bound" in mgmoments.json("info", "out.h5")["matrices"]
    mgmoments("export", "out.h5", "-o", "bound.npy", "--moment", "omega_bound")
    with h5py.File(tmp_path / "out.h5") as file:
        np.testing.assert_array_equal(file["omega_bound"], np.load(tmp_path / "bound.npy"))
        assert (file["omega_bound"][:] > 0.02 * file["omega"][:]).any()


def test_a_star_is_its_own_estimate(mgmoments, tmp_path):
    star = mgmoments.json("estimate", degrees_file(tmp_path, [3, 1, 1, 1]), "--estimator", "omega1")
    assert [(pair["omega"], pair["sigma"]) for pair in star["heaviest_pairs"]] == [(1, 0)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--estimator", "exact", "-o", "out.h5"], "too many graphs"),
        (["--estimator", "omega9", "-o", "out.h5"], "omega2"),
        (["-o", "out.xlsx"], ".npy"),
        (["-o", "missing/out.h5"], "missing"),
    ],
)
def test_refusals_write_nothing(mgmoments, paper, tmp_path, arguments, cause):
    done = mgmoments("estimate", paper, *arguments, status=2)
    assert cause in done.stderr
    assert not done.stdout
    assert not list(tmp_path.iterdir())


def test_an_output_is_replaced_only_with_force_and_never_the_input(mgmoments, tmp_path):
    edges = tmp_path / "edges.csv"
    edges.write_text("source,target\na,b\nb,c\nc,d\nd,a\n")
    before = edges.read_bytes()
    (tmp_path / "out.csv").write_text("mine")
    mgmoments("estimate", edges, "-o", "out.csv", status=2)
    assert (tmp_path / "out.csv").read_text() == "mine"
    mgmoments("estimate", edges, "-o", "out.csv", "--force")
    assert (tmp_path / "out.csv").read_text().splitlines()[0].endswith("a,b,c,d")
    mgmoments("estimate", edges, "-o", edges, "--force", status=2)
    assert edges.read_bytes() == before


def test_an_npy_matrix_comes_with_the_labels_of_its_rows(mgmoments, tmp_path):
    (tmp_path / "edges.csv").write_text("source,target\n7,3\n3,5\n")
    (tmp_path / "omega.labels.csv").write_text("mine")
    mgmoments("estimate", "edges.csv", "-o", "omega.npy", status=2)
    assert not (tmp_path / "omega.npy").exists()
    mgmoments("estimate", "edges.csv", "-o", "omega.npy", "--force")
    assert (tmp_path / "omega.labels.csv").read_text() == "index,label\n0,7\n1,3\n2,5\n"
