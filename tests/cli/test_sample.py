import json
import os
import pty
import re
import signal
import time

import h5py
import numpy as np
import pytest
from truth_files import DEGREES, ENDLESS, LOOSE, bits, names_in, start, write_degrees

SAMPLE = ["sample", "d.txt", "-o", "t.h5"]


@pytest.fixture(autouse=True)
def _degrees(tmp_path):
    write_degrees(tmp_path)


def test_the_file_has_the_documented_layout(mgmoments, tmp_path):
    printed = mgmoments.json(*SAMPLE, *LOOSE, "--seed", "010", "--credit", "Zoë, 2020")
    assert printed.items() <= mgmoments.json("info", "t.h5").items()
    assert printed["mean_se"] <= 0.02
    with h5py.File(tmp_path / "t.h5") as file:
        assert file.attrs["seed"] == 10
        assert file.attrs["converged"] == file.attrs["format_version"] == 1
        assert file.attrs["credit"].decode() == "Zoë, 2020"
        assert file.attrs["input_checksum"].startswith(b"sha256:")
        assert file["nodes/degree"][:].tolist() == DEGREES
        classes = file["nodes/class"][:]
        assert file["by_degree/degree"][:][classes].tolist() == DEGREES
        assert np.array_equal(file["by_degree/count"], np.bincount(classes))
        for name in ("omega", "chi", "sigma", "omega_se", "chi_se", "sigma_se"):
            by_degree = file["by_degree"][name][:]
            assert np.array_equal(np.isnan(by_degree), np.diag(np.bincount(classes) == 1))
            by_node = by_degree[np.ix_(classes, classes)]
            np.fill_diagonal(by_node, 0)
            assert np.array_equal(file[name], by_node)
        assert np.allclose(file["nodes/beta"], file["chi"][:].sum(axis=1))
        assert np.allclose(file["omega"][:].sum(axis=1), DEGREES, rtol=0.1)
        unchecked = []
        file.visititems(
            lambda name, item: None if getattr(item, "fletcher32", True) else unchecked.append(name)
        )
        assert not unchecked


def test_bad_usage_writes_nothing(mgmoments, tmp_path):
    write_degrees(tmp_path, [6, 1, 1], "hub.txt")
    for arguments, cause in [
        (["sample", "hub.txt", "-o", "t.h5"], "half the degree sum"),
        (["sample", "d.txt", "-o", "no/t.h5"], "does not exist"),
        (["sample", "d.txt", "-o", "d.txt", "--force"], ".h5"),
        ([*SAMPLE, "--seed", "-1"], "whole number"),
        ([*SAMPLE, "--sampler", "fast"], "choose from"),
        ([*SAMPLE, "--mean-error", "nan"], "above 0"),
        ([*SAMPLE, "--draws", "5", "--max-error", "1"], "excludes"),
        ([*SAMPLE, "--checkpoint-every", "-1"], "0 or more"),
        (["smaple"], "unknown command 'smaple'"),
        ([], "sample"),
    ]:
        assert cause in mgmoments(*arguments, status=2).stderr
    assert names_in(tmp_path) == {"d.txt", "hub.txt"}


def test_an_existing_result_is_replaced_only_by_force(mgmoments, tmp_path):
    mgmoments(*SAMPLE, *LOOSE)
    mgmoments("estimate", "d.txt", "-o", "e.h5")
    mgmoments("export", "t.h5", "--publish", "-o", "p.h5")
    write_degrees(tmp_path, DEGREES[::-1], "other.txt")
    before = (tmp_path / "t.h5").read_bytes()
    for arguments, cause in [
        (SAMPLE, "exists"),
        ([*SAMPLE, "--resume", "--seed", 2], "has seed 1, not 2"),
        ([*SAMPLE, "--resume", "--chains", 4096], "chains, not 4096"),
        (["sample", "other.txt", "-o", "t.h5", "--resume"], "other degrees"),
        (["sample", "d.txt", "-o", "e.h5", "--resume"], "an estimate"),
        (["sample", "d.txt", "-o", "p.h5", "--resume"], "without /state"),
    ]:
        assert cause in mgmoments(*arguments, status=2).stderr
    assert "finished already" in mgmoments(*SAMPLE, *LOOSE, "--resume").stderr
    assert (tmp_path / "t.h5").read_bytes() == before
    for seed, flags in [(2, ["--force"]), (3, ["--force", "--resume"])]:
        assert mgmoments.json(*SAMPLE, *LOOSE, "--seed", seed, *flags)["runs"][0]["seed"] == seed


def test_a_tighter_accuracy_extends_a_run_to_the_bits_of_a_fresh_one(mgmoments, tmp_path):
    loose = mgmoments.json(*SAMPLE, *LOOSE, "--sampler", "swap", "--chains", 48)
    # A new credit rewrites the finished file, which must keep its state.
    mgmoments(*SAMPLE, *LOOSE, "--resume", "--credit", "new")
    assert mgmoments.json("info", "t.h5")["credit"] == "new"
    tight = ["--mean-error", loose["mean_se"] / 2, "--max-error", 0.1]
    assert "resuming" in mgmoments(*SAMPLE, *tight, "--resume").stderr
    mgmoments("sample", "d.txt", "-o", "fresh.h5", *tight, "--sampler", "swap", "--chains", 48)
    assert bits(tmp_path / "t.h5") == bits(tmp_path / "fresh.h5")


@pytest.mark.parametrize("degrees", [[1, 1], [3, 1, 1, 1, 0], [2, 2, 2], [0, 0]])
def test_a_single_graph_resumes_merges_and_verifies(mgmoments, tmp_path, degrees):
    write_degrees(tmp_path, degrees)
    assert mgmoments.json(*SAMPLE)["max_se"] == 0
    mgmoments(*SAMPLE, "--resume")
    mgmoments("sample", "d.txt", "-o", "u.h5", "--seed", 2)
    assert mgmoments.json("merge", "t.h5", "u.h5", "-o", "m.h5")["max_se"] == 0
    assert bits(tmp_path / "m.h5")["omega"] == bits(tmp_path / "t.h5")["omega"]
    mgmoments("verify", "m.h5")


def test_a_terminal_gets_a_bar_that_is_erased(mgmoments):
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    process = start(mgmoments, *SAMPLE, *ENDLESS, stderr=terminal, env=environment)
    os.close(terminal)
    shown = ""
    while not re.search(r"sampling.* \d+% .* left .*se/omega", shown):
        shown += os.read(screen, 4096).decode()
    process.send_signal(signal.SIGINT)
    while "not converged" not in shown:
        shown += os.read(screen, 4096).decode()
    assert process.wait() == 3
    os.close(screen)
    assert "\r\x1b[KSaved" in shown
    assert "\x1b" not in process.stdout.read()


def test_a_log_gets_a_line_now_and_then(mgmoments):
    process = start(mgmoments, *SAMPLE, *ENDLESS)
    log = process.stderr.readline()
    # Asleep, the process passes the time until its first line at no cost.
    process.send_signal(signal.SIGSTOP)
    time.sleep(5)
    process.send_signal(signal.SIGCONT)
    line = process.stderr.readline()
    process.terminate()
    log += line + process.stderr.read()
    assert process.wait() == 3
    assert re.match(r"\[0:\d\d\] (planning|starting|warm-up|sampling)", line)
    assert "\r" not in log
    assert log.count("\n") <= 5


def test_a_result_that_cannot_be_printed_is_a_failure(mgmoments):
    with open(os.devnull) as read_only:
        assert start(mgmoments, "info", "d.txt", stdout=read_only).wait() == 1


def test_a_large_warm_up_that_is_cut_short_is_not_saved(mgmoments, tmp_path):
    write_degrees(tmp_path, range(1, 1601))
    done = mgmoments(*SAMPLE, "--time-limit", 1e-9, "--json", status=3)
    assert json.loads(done.stdout) == {"method": "lanes", "converged": False, "saved": False}
    assert "nothing is saved" in done.stderr
    assert not (tmp_path / "t.h5").exists()
