"""The suites that ship with the program."""

import json

import pytest


def test_the_paper_is_reproduced(mgmoments, root):
    results = mgmoments.json("run", root / "configs/paper.toml", "-o", "out")
    (case,) = results["cases"]
    assert (case["nodes"], case["edges"]) == (268, 10026)
    assert case["truth"]["mean_se"] <= 0.001
    assert case["truth"]["max_se"] <= 0.01
    scores = case["estimators"]
    assert scores["omega0"]["mean_error"] == pytest.approx(0.255, abs=0.001)
    assert 0.0013 <= scores["omega1"]["mean_error"] <= 0.0017
    assert [score["resolved"] for score in scores.values()] == [True, True, False]
    assert scores["omega2"]["mean_bound"] < 0.0006
    assert results["summary"]["verdict"].startswith("omega2 is the most accurate")


def test_the_vignette_recovers_its_planted_groups(mgmoments, root, tmp_path):
    (case,) = mgmoments.json("run", root / "configs/vignette.toml", "-o", "out")["cases"]
    vignette = json.loads((tmp_path / "out" / case["vignette"]).read_text())
    assert [null["name"] for null in vignette["nulls"]] == ["omega0", "omega1"]
    assert all(null["best"]["nmi_planted"] > 0.95 for null in vignette["nulls"])
