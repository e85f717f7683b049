"""What version 0.1.0 wrote must open whole, for ever. Never remake tests/data/released."""

import json
import shutil
import subprocess

import h5py
import numpy as np
import pytest
from truth_files import bits

TRUTHS = ["lanes", "sparse", "swap", "merged", "published", "unfinished", "run/office"]
ESTIMATES = ["exact", "omega0", "omega2"]
ESTIMATES += [f"run/estimates/office/{name}" for name in ("exact", "omega0", "omega1", "omega2")]


@pytest.fixture(autouse=True)
def _released(root, tmp_path):
    shutil.copytree(root / "tests/data/released", tmp_path, dirs_exist_ok=True)


def stored_omega(path):
    with h5py.File(path) as file:
        row = file["nodes/class"][:]
        omega = file["by_degree/omega"][:][np.ix_(row, row)]
    np.fill_diagonal(omega, 0)
    return omega


@pytest.mark.parametrize("name", TRUTHS + ESTIMATES)
def test_a_file_opens_and_is_copied_whole(mgmoments, tmp_path, name):
    path = tmp_path / f"{name}.h5"
    summary = mgmoments.json("info", path)
    assert (summary["nodes"], summary["edges"], summary["law"]) == (8, 45, "multigraph")
    assert summary["converged"] == (name != "unfinished")
    mgmoments("export", path, "-o", "omega.npy")
    assert np.array_equal(np.load(tmp_path / "omega.npy"), stored_omega(path))
    mgmoments("export", path, "--publish", "-o", "copy.h5")
    assert bits(path).items() <= bits(tmp_path / "copy.h5").items()
    assert mgmoments.json("info", "copy.h5")["digest"] == summary["digest"]


@pytest.mark.parametrize("name", TRUTHS)
def test_a_truth_verifies_and_scores_estimators(mgmoments, name):
    verdict = mgmoments.json("verify", f"{name}.h5", "--input", "office.csv")
    assert verdict["verified"]
    assert verdict["converged"] == (name != "unfinished")
    # Whether a truth that stopped short is scored with status 0 or 3 is not at issue here.
    command = [mgmoments.path, "compare", f"{name}.h5", "--estimate", "old=exact.h5", "--json"]
    done = subprocess.run(command, cwd=mgmoments.folder, capture_output=True, check=False)
    scores = json.loads(done.stdout)["estimators"]
    assert scores["omega0"]["mean_error"] > 0.1 > 0.02 > scores["old"]["mean_error"]


def test_a_digest_that_a_paper_may_quote_never_changes(mgmoments):
    digest = "sha256:0e93f55c739b7c82528dacb1d43ee061351a35d38e5b2b4ff3aacb72d091c3dd"
    assert mgmoments.json("info", "merged.h5", "--cite")["digest"] == digest


def test_an_unfinished_run_is_carried_on_or_refused_but_never_lost(mgmoments, tmp_path):
    before = (tmp_path / "unfinished.h5").read_bytes()
    resume = ["sample", "office.csv", "-o", "unfinished.h5", "--resume", "--draws", 24_000]
    if mgmoments.json("verify", "unfinished.h5")["comparison"] == "bit for bit":
        assert "resuming" in mgmoments(*resume).stderr
        mgmoments("verify", "unfinished.h5")
    else:
        assert "lacks stream version 1" in mgmoments(*resume, status=2).stderr
        assert (tmp_path / "unfinished.h5").read_bytes() == before


def test_the_folder_gives_its_report_and_its_truth_is_reused(mgmoments, tmp_path):
    mgmoments("report", "run")
    assert "office" in (tmp_path / "run/report.html").read_text()
    assert len(list((tmp_path / "run").rglob("*.csv"))) > 5
    before = stored_omega(tmp_path / "run/office.h5")
    assert mgmoments.json("run", "office.toml", "-o", "run")["cases"][0]["truth"]["reused"]
    assert np.array_equal(stored_omega(tmp_path / "run/office.h5"), before)
