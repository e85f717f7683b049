import csv
import os
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest

LABELS = ["Zoë", "a,b", "-1", "=1+1", 'say "hi"']
IN_CSV = ["Zoë", "a,b", "-1", "'=1+1", 'say "hi"']


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


@pytest.fixture
def result(mgmoments, tmp_path):
    """An estimate in result.h5, as h5py reads it."""
    with open(tmp_path / "edges.csv", "w", newline="", encoding="utf-8") as file:
        edges = [(0, 1, 2), (1, 2, 1), (2, 3, 3), (3, 4, 1), (4, 0, 2), (0, 2, 1)]
        rows = [(LABELS[i], LABELS[j], weight) for i, j, weight in edges]
        csv.writer(file).writerows([("source", "target", "weight"), *rows])
    mgmoments("estimate", "edges.csv", "--estimator", "exact", "-o", "result.h5")
    with h5py.File(tmp_path / "result.h5") as file:
        assert list(file["nodes/label"].asstr()) == LABELS
        return {name: file[name][:] for name in ("omega", "chi")}


@pytest.fixture
def huge(mgmoments, tmp_path):
    """Two hubs among 200,000 nodes in huge.h5, whose matrix takes 320 GB."""
    (tmp_path / "huge.txt").write_text("900\n" + "2\n" * 199_998 + "800\n")
    done = mgmoments("estimate", "huge.txt", "--estimator", "omega0", "-o", "huge.h5")
    assert "export" in done.stderr


def test_a_matrix_has_the_same_bits_in_every_format(mgmoments, tmp_path, result):
    for output in ("chi.csv", "chi.npy", "chi.h5"):
        mgmoments("export", "result.h5", "--moment", "chi", "-o", output)
    header, *rows = read_csv(tmp_path / "chi.csv")
    assert header[1:] == [row[0] for row in rows] == IN_CSV
    assert [[float(cell) for cell in row[1:]] for row in rows] == result["chi"].tolist()
    assert np.array_equal(np.load(tmp_path / "chi.npy"), result["chi"])
    assert b"'shape': (5, 5), }" in (tmp_path / "chi.npy").read_bytes()
    assert [label for _, label in read_csv(tmp_path / "chi.labels.csv")[1:]] == IN_CSV
    with h5py.File(tmp_path / "chi.h5") as file:
        assert np.array_equal(file["chi"], result["chi"])
        assert list(file["nodes/label"].asstr()) == LABELS


@pytest.mark.parametrize("least", [0, 1, 99])
def test_a_pair_list_has_the_same_rows_in_every_format(mgmoments, tmp_path, result, least):
    options = ["--pairs", "--moment", "omega,chi", "--at-least", least]
    for output in ("p.csv", "p.npy", "p.h5"):
        mgmoments("export", *options, "result.h5", "-o", output)
    omega, chi = result["omega"], result["chi"]
    pairs = [(i, j) for i in range(5) for j in range(i + 1, 5) if omega[i, j] >= least]
    expected = [(i, j, omega[i, j], chi[i, j]) for i, j in pairs]
    header, *rows = read_csv(tmp_path / "p.csv")
    assert header == ["source", "target", "omega", "chi"]
    assert [(*map(IN_CSV.index, row[:2]), *map(float, row[2:])) for row in rows] == expected
    assert np.load(tmp_path / "p.npy")[header].tolist() == expected
    with h5py.File(tmp_path / "p.h5") as file:
        assert list(zip(*(file[name] for name in header), strict=True)) == expected


def test_a_copy_without_labels_holds_no_name(mgmoments, tmp_path, result):
    mgmoments("export", "result.h5", "--publish", "--no-labels", "-o", "public.h5")
    mgmoments("export", "result.h5", "--no-labels", "-o", "omega.npy")
    assert not (tmp_path / "omega.labels.csv").exists()
    assert "Zoë".encode() not in (tmp_path / "public.h5").read_bytes()
    with h5py.File(tmp_path / "public.h5") as file:
        assert list(file["nodes/label"].asstr()) == ["0", "1", "2", "3", "4"]
        assert np.array_equal(file["omega"], result["omega"])


def test_a_copy_without_labels_drops_those_that_the_reading_quotes(mgmoments, tmp_path):
    (tmp_path / "alike.csv").write_text("source,target\nBond,007\n007,7\n7,Moneypenny\n")
    assert "007" in mgmoments.json("estimate", "alike.csv", "-o", "a.h5")["input_reading"]
    mgmoments("export", "a.h5", "--publish", "--no-labels", "-o", "public.h5")
    reading = mgmoments.json("info", "public.h5")["input_reading"]
    assert "007" not in reading
    assert "node 1 and node 2" in reading


def test_bad_requests_write_nothing(mgmoments, tmp_path, result):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for arguments, cause in [
        (["-o", "x.txt"], ".csv, .npy or .h5"),
        (["-o", "edges.csv"], "--force"),
        (["-o", "result.h5", "--force"], "is an input"),
        (["-o", "no/x.csv"], "does not exist"),
        (["-o", "x.csv", "--moment", "omega_se"], "choose from omega, chi, sigma"),
        (["-o", "x.csv", "--moment", "omega,chi"], "--pairs"),
        (["-o", "x.csv", "--at-least", "1"], "--pairs"),
        (["-o", "x.h5", "--pairs", "--moment", "chi,chi"], "twice"),
        (["-o", "x.csv", "--publish"], ".h5"),
    ]:
        assert cause in mgmoments("export", "result.h5", *arguments, status=2).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_huge_network_gives_its_heavy_pairs_and_refuses_the_rest(mgmoments, tmp_path, huge):
    mgmoments("export", "huge.h5", "--pairs", "--at-least", 1, "-o", "hubs.csv")
    assert read_csv(tmp_path / "hubs.csv")[1:] == [["0", "199999", repr(900 * 800 / 401_696)]]
    disk = os.statvfs(tmp_path)
    if disk.f_bavail * disk.f_frsize > 300e9:
        pytest.skip("this disk could hold the whole matrix")
    for output in ("m.csv", "m.npy", "m.h5"):
        for shape in ([], ["--pairs"]):
            assert "free" in mgmoments("export", "huge.h5", *shape, "-o", output, status=1).stderr
    assert {path.name for path in tmp_path.iterdir()} == {"huge.txt", "huge.h5", "hubs.csv"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_export_dies_and_leaves_nothing(mgmoments, tmp_path, stop):
    (tmp_path / "d.txt").write_text("2\n" * 7000)
    mgmoments("estimate", "d.txt", "--estimator", "omega0", "-o", "d.h5")
    process = subprocess.Popen([mgmoments.path, "export", "d.h5", "-o", "m.csv"], cwd=tmp_path)
    while not (tmp_path / ".m.csv.part").exists():
        assert process.poll() is None
        time.sleep(0.001)
    process.send_signal(stop)
    assert process.wait() == -stop
    assert {path.name for path in tmp_path.iterdir()} == {"d.txt", "d.h5"}
