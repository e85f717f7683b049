import json
from pathlib import Path

import numpy as np
import pytest

import mgmoments as mg

DEGREES = [1, 2, 2, 3, 4, 5, 7, 9, 11, 14]
LOOSE = {"mean_error": 0.02, "max_error": 0.1}
SUITE = f"""
estimators = ["omega0"]
accuracy = {{ mean_error = 0.02, max_error = 0.1 }}
[[case]]
name = "listed"
degrees = {DEGREES}
[[case]]
name = "file"
input = "office.csv"
"""


def usual(degrees):
    return np.outer(degrees, degrees) / degrees.sum()


@mg.by_degree
def usual_by_degree(degrees, counts):
    return np.outer(degrees, degrees) / (degrees @ counts)


def errors(scored):
    return {
        name: [entry[key] for key in ("mean_error", "max_error", "mass_error")]
        for name, entry in scored["estimators"].items()
    }


@pytest.fixture(scope="module")
def truth():
    return mg.sample(DEGREES, **LOOSE)


@pytest.fixture
def suite(office):
    Path("suite.toml").write_text(SUITE)
    return "suite.toml"


def test_scores_are_the_programs(truth, program):
    truth.save("truth.h5")
    expected = errors(program("compare", "truth.h5"))
    assert errors(mg.compare(truth)) == errors(mg.compare("truth.h5")) == expected
    assert errors(mg.compare(DEGREES, **LOOSE)) == expected
    assert "mean error" in repr(mg.compare(truth))


def test_own_estimators_in_any_form(truth):
    omega0 = mg.estimate(DEGREES, "omega0")
    omega0.save("omega0.csv")
    stored = {"matrix": omega0.omega, "result": omega0, "file": "omega0.csv"}
    found = errors(mg.compare(truth, ["omega0", usual, usual_by_degree, stored]))
    assert list(found) == ["omega0", "usual", "usual_by_degree", *stored]
    for each in found.values():
        assert each == pytest.approx(found["omega0"])
    scored = mg.compare(truth, {"mine": lambda degrees: mg.estimate(degrees, "omega1")})
    mine, omega1 = scored["estimators"]["mine"], scored["estimators"]["omega1"]
    assert mine["chi"] == pytest.approx(omega1["chi"])


def test_faulty_estimators(truth):
    with pytest.raises(ZeroDivisionError):
        mg.compare(truth, lambda degrees: 1 / 0)
    with pytest.raises(ValueError, match=r"shape \(100,\)"):
        mg.compare(truth, lambda degrees: usual(degrees).ravel())
    with pytest.raises(ValueError, match="^mine"):
        mg.compare(truth, {"mine": np.ones((3, 3))})
    with pytest.raises(ValueError, match="taken"):
        mg.compare(truth, {"omega1": usual})
    with pytest.raises(ValueError, match="not a ground truth"):
        mg.compare(mg.estimate(DEGREES, "omega1"))
    with pytest.warns(RuntimeWarning, match="lambda: it is not symmetric"):
        assert mg.compare(truth, lambda degrees: np.triu(usual(degrees)))["status"] == "failed"


def test_a_suite_with_a_function(suite, program):
    expected = program("run", suite, "-o", "theirs")["cases"]
    results = mg.run(suite, "ours", usual)
    saved = json.loads(Path("ours/results.json").read_text())
    for ours, theirs, kept in zip(results["cases"], expected, saved["cases"], strict=True):
        omega0 = errors(theirs)["omega0"]
        assert errors(ours) == errors(kept) == {"omega0": omega0, "usual": pytest.approx(omega0)}
    assert '"usual"' in Path("ours/report.html").read_text()


def test_several_cases_print_as_a_summary(suite):
    brief, full = (repr(mg.run(suite, "out", details=details)) for details in (False, True))
    assert "worst case" in brief
    assert (brief.count("truth by"), full.count("truth by")) == (0, 2)


def test_a_failed_function_keeps_the_truth(suite):
    with pytest.raises(ZeroDivisionError):
        mg.run(suite, "out", lambda degrees: 1 / 0)
    (case,) = mg.run(suite, "out", "omega1", cases="listed")["cases"]
    assert case["truth"]["reused"]
    assert list(case["estimators"]) == ["omega1"]


def test_a_network_is_a_suite_of_one_case(truth):
    (case,) = mg.run(DEGREES, "out", **LOOSE)["cases"]
    assert errors(case) == errors(mg.compare(truth))


def test_a_shipped_suite_by_name(office):
    (case,) = mg.run("paper", "out", inputs={"high-school-subset": office})["cases"]
    assert case["nodes"] == 8
    with pytest.raises(ValueError, match="paper"):
        mg.run("papr", "other")
    with pytest.raises(ValueError, match="unknown estimator"):
        mg.run("paper", "other", "omega9")
    assert not Path("other").exists()
