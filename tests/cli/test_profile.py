import json

import pytest

QUICK = ["--seconds", 0.15, "--repeats", 2, "--samplers", "swap"]


@pytest.fixture(autouse=True)
def degrees(tmp_path):
    (tmp_path / "degrees.txt").write_text("1\n2\n2\n3\n4\n5\n7\n")


def test_the_curve_falls_towards_an_exact_truth(mgmoments):
    mgmoments("estimate", "degrees.txt", "--estimator", "exact", "-o", "exact.h5")
    profile = mgmoments.json(
        "profile", "degrees.txt", "--truth", "exact.h5", "--threads", 2, *QUICK
    )
    swap = profile["samplers"]["swap"]
    times = [point["cpu_seconds"]["median"] for point in swap["curve"]]
    errors = [point["mean_error"] for point in swap["curve"]]
    assert times == sorted(times)
    assert errors[-1]["max"] < errors[0]["min"]
    assert errors[0]["min"] < errors[0]["max"], "repeats must have seeds of their own"
    assert swap["to_beat"]["omega0"]["kind"] == "measured"
    assert swap["to_beat"]["omega0"]["cpu_seconds"] <= swap["to_beat"]["omega1"]["cpu_seconds"]
    assert "exact" not in swap["to_beat"]
    assert list(swap["phases"]) == [
        "reading",
        "warm_up",
        "moves",
        "measuring",
        "reducing",
        "writing",
    ]
    assert [step["threads"] for step in swap["thread_scaling"]] == [1, 2]
    assert swap["peak_memory_bytes"] > 1e6
    assert profile["solver"]["residuals"][-1] < 1e-10 < profile["solver"]["residuals"][0]


def test_the_runs_are_independent_of_a_truth_by_the_same_sampler(mgmoments):
    mgmoments("sample", "degrees.txt", "--sampler", "swap", "--mean-error", 0.02, "-o", "t.h5")
    profile = mgmoments.json("profile", "degrees.txt", "--truth", "t.h5", *QUICK)
    assert all(point["mean_error"]["min"] > 0 for point in profile["samplers"]["swap"]["curve"])
    assert profile["samplers"]["swap"]["curve"]


def test_a_folder_holds_the_profile_and_its_report(mgmoments, tmp_path):
    printed = mgmoments("profile", "degrees.txt", "--mean-error", 0.01, "-o", "out", *QUICK).stdout
    assert "swap beats it in" in printed
    (case,) = json.loads((tmp_path / "out/results.json").read_text())["cases"]
    assert case["profile"]["repeats"] == 2
    assert (tmp_path / "out/report.html").exists()


def test_a_single_graph_has_a_profile(mgmoments):
    profile = mgmoments.json("profile", "-", *QUICK, input="3\n1\n1\n1\n")
    assert profile["solver"]["residuals"] == []
    assert "reading" not in profile["samplers"]["swap"]["phases"]


def test_bad_options_are_refused_before_any_work(mgmoments, tmp_path):
    (tmp_path / "other.txt").write_text("2\n2\n2\n2\n")
    mgmoments("estimate", "other.txt", "--estimator", "exact", "-o", "other.h5")
    for options in [["--samplers", "fast"], ["--seconds", 0], ["--truth", "other.h5"]]:
        mgmoments("profile", "degrees.txt", "-o", "out", *options, status=2)
    assert not (tmp_path / "out").exists()
