import csv
import json
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest

COUNTING = 'estimators = ["omega0", "omega1"]\naccuracy = { mean_error = 0.02, max_error = 0.1 }\n'
LOOSE = COUNTING + 'sampler = "auto"\n'
SMALL = '[[case]]\nname = "small"\ndegrees = [1, 2, 2, 3, 4, 5, 7]\n'


@pytest.fixture
def run(mgmoments, tmp_path):
    def run_text(text, *arguments, status=0):
        (tmp_path / "suite.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return mgmoments.json("run", "suite.toml", "-o", "out", *arguments, status=status)["cases"]

    return run_text


def errors_of(case):
    return {name: score["mean_error"] for name, score in case["estimators"].items()}


def test_errors_are_those_of_the_saved_truth(run, tmp_path):
    (case,) = run(LOOSE + SMALL)
    assert (case["name"], case["nodes"], case["edges"]) == ("small", 7, 12)
    with h5py.File(tmp_path / "out/small.h5") as truth:
        upper = np.triu_indices(7, 1)
        omega, se = truth["omega"][:][upper], truth["omega_se"][:][upper]
        degrees = truth["nodes/degree"][:]
    gaps = np.abs(np.outer(degrees, degrees)[upper] / 24 - omega)
    score = case["estimators"]["omega0"]
    assert score["mean_error"] == pytest.approx(np.mean(gaps / omega))
    assert score["max_error"] == pytest.approx(np.max(gaps / omega))
    assert score["mass_error"] == pytest.approx(gaps.sum() / omega.sum())
    assert case["truth"]["noise_floor"] == pytest.approx(np.sqrt(2 / np.pi) * np.mean(se / omega))
    assert json.loads((tmp_path / "out/results.json").read_text())["cases"] == [case]
    rows = list(csv.DictReader((tmp_path / "out/results.csv").open()))
    assert {row["estimator"]: float(row["mean_error"]) for row in rows} == errors_of(case)
    assert (tmp_path / "out/report.html").exists()


def test_the_table_marks_what_is_not_resolved(mgmoments, tmp_path):
    (tmp_path / "suite.toml").write_text(LOOSE + SMALL + 'estimators = ["omega0", "exact"]\n')
    lines = mgmoments("run", "suite.toml", "-o", "out").stdout.splitlines()
    rows = {line.split()[0]: line for line in lines if line}
    assert rows["exact"].count("< ") == 4
    assert "to resolve: mean_error" in rows["exact"]
    assert "95% confidence" in rows["<:"]
    assert lines[-2].startswith("The mean error in ω is ")


def test_resolving_extends_one_run_until_each_error_stands_clear(run, tmp_path):
    text = 'sampler = "auto"\nestimators = ["omega1", "omega2", "exact"]\n'
    text += '[[case]]\nname = "small"\ndegrees = [1, 2, 2, 3, 4, 5, 7, 9, 11, 14]\n'
    (start,) = run(text + "accuracy = { mean_error = 0.01, max_error = 0.1 }\n")
    assert not start["estimators"]["omega2"]["resolved"]
    (case,) = run(text + 'accuracy = "resolve"\n')
    assert [score["resolved"] for score in case["estimators"].values()] == [True, True, False]
    assert (case["status"], case["truth"]["asked"]["resolve"]) == ("done", True)
    assert run(text + 'accuracy = "resolve"\n')[0]["truth"] == {**case["truth"], "reused": True}
    (tmp_path / "out/small.h5").unlink()
    assert errors_of(run(text + f"draws = {case['truth']['draws']}\n")[0]) == errors_of(case)


def test_resolving_that_runs_out_of_time_ends_with_a_bound(run, mgmoments):
    run(LOOSE + SMALL + "accuracy = { mean_error = 0.01, max_error = 0.1 }\n")
    mgmoments("estimate", "-", "--estimator", "exact", "-o", "a.npy", input="1\n2\n2\n3\n4\n5\n7\n")
    perfect = '[external.perfect]\ncommand = ["cp", "a.npy", "{output}"]\n'
    asked = 'accuracy = "resolve"\ntime_limit = 0.5\nestimators = ["perfect"]\n'
    (case,) = run(LOOSE + perfect + SMALL + asked)
    assert (case["status"], case["truth"]["converged"]) == ("done", True)
    assert not case["estimators"]["perfect"]["resolved"]
    assert case["estimators"]["perfect"]["mean_bound"] > 0


def test_many_cases_end_in_one_summary_that_a_paper_can_take(mgmoments, tmp_path):
    (tmp_path / "suite.toml").write_text(
        COUNTING
        + '[external.broken]\ncommand = ["false", "{output}"]\n'
        + '[[case]]\nname = "a_|b"\nestimators = ["omega0", "omega1", "broken"]\n'
        + 'generator = { kind = "uniform", nodes = [6, 7], max_degree = 5, seed = [1, 2, 3] }\n'
    )
    printed = mgmoments("run", "suite.toml", "-o", "out", status=1).stdout
    assert len(printed.splitlines()) < 15
    assert "a_|b-nodes-7 (3 seeds)" in printed
    assert "failed: broken on 6 cases" in printed
    assert "omega1 is the most accurate" in printed
    results = json.loads((tmp_path / "out/results.json").read_text())
    means = np.reshape(
        [case["estimators"]["omega0"]["mean_error"] for case in results["cases"]], (2, 3)
    ).mean(axis=1)
    standing = results["summary"]["estimators"]["omega0"]
    assert standing["typical"]["error"] == pytest.approx(np.median(means))
    assert standing["worst_case"] == f"a_|b-nodes-{6 + means.argmax()}"

    worst = f"{100 * means.max():.1f}"
    for name, cells in [("t.tex", f"{worst}\\% & a\\_$|$b-"), ("t.md", f"{worst}% | a\\_\\|b-")]:
        mgmoments("report", "out", "--table", name)
        assert cells in (tmp_path / name).read_text()
    assert "--force" in mgmoments("report", "out", "--table", "t.md", status=2).stderr
    assert ".tex or .md" in mgmoments("report", "out", "--table", "t.doc", status=2).stderr


def test_a_suite_saved_another_way_gives_the_same_result(run, tmp_path):
    text = "# a comment\n" + LOOSE + SMALL
    expected = errors_of(run(text)[0])
    for other in ["\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r")]:
        (tmp_path / "out/small.h5").unlink()
        assert errors_of(run(other)[0]) == expected


def test_sweeps_and_overrides(run):
    cases = run(
        LOOSE
        + '[[case]]\ngenerator = { kind = "zipf", nodes = [8, 12], exponent = [1.5, 2] }\n'
        + '[[case]]\nname = "r"\ngenerator = { kind = "regular", nodes = 6, degree = 3 }\n'
        + 'estimators = ["exact"]\nseed = [1, 2]\n'
        + SMALL
        + 'accuracy = { mean_error = 0.005 }\nsamplers = ["swap"]\n'
    )
    zipf = [f"zipf-nodes-{n}-exponent-{e}" for n in (8, 12) for e in (1.5, 2)]
    assert [case["name"] for case in cases] == [*zipf, "r-seed-1", "r-seed-2", "small"]
    assert cases[2]["sweep"] == {"group": "zipf", "parameters": {"nodes": 12, "exponent": 1.5}}
    assert (cases[4]["edges"], list(cases[4]["estimators"])) == (9, ["exact"])
    assert cases[6]["truth"]["mean_se"] <= 0.005
    assert cases[6]["truth"]["sampler"] == "swap"


def test_paths_start_from_the_suite_and_reading_options_apply(mgmoments, tmp_path):
    (tmp_path / "suites").mkdir()
    (tmp_path / "suites/timed.txt").write_text("1 a b\n5 a c\n6 b c\n7 c d\n8 a d\n9 a d\n")
    (tmp_path / "suites/s.toml").write_text(
        LOOSE + '[[case]]\ninput = "timed.txt"\ncolumns = ["time", "source", "target"]\n'
        'from_time = 5\ncredit = "us"\n'
    )
    (case,) = mgmoments.json("run", "suites/s.toml", "-o", "deep/out")["cases"]
    assert (case["name"], case["edges"], case["source"]["credit"]) == ("timed", 5, "us")
    assert case["weights"] == [[1, 3], [2, 1]]


@pytest.mark.parametrize(
    ("tail", "line", "cause"),
    [
        ("sead = 3", 7, "unknown key 'sead'"),
        ("degrees = [1, 1]\naccuracy = { mean = 0.1 }", 8, "unknown key 'mean'"),
        ("degrees = [1, 1, 1]", 7, "odd"),
        ("degrees = [6, 1, 1]", 7, "half"),
        ("degrees = [1,\n1.5]", 8, "whole number"),
        ("degrees = [1, -1]", 7, "whole number"),
        ('degrees = [1, 1]\nestimators = ["omega9"]', 8, "unknown estimator 'omega9'"),
        ('degrees = [1, 1]\nsampler = "fast"', 8, "unknown sampler 'fast'"),
        ('degrees = [1, 1]\nseed = "one"', 8, "whole number"),
        ('degrees = [1, 1]\nweight = "none"', 8, "only to a case with an 'input'"),
        ("degrees = [1, 1]\nvignette = true", 8, "needs edges"),
        ('degrees = [1, 1]\ninput = "x"', 8, "not both"),
        ('name = "small"\ndegrees = [1, 1]', 6, "two cases are named"),
        ('name = "none"', 6, "needs one of"),
        ('input = "absent.csv"', 7, "absent.csv"),
        ('truth = "suite.toml"', 7, "suite.toml"),
        ('truth = "t.h5"\nseed = 2', 8, "not sampled"),
        ('degrees = [3, 3, 1, 1]\nmodel = "simple"', 7, "simple graph"),
        ('degrees = [1, 1]\nmodel = "poisson"', 8, "'poisson'"),
        ("degrees = [1, 1]\nseed = 2020-01-01", 8, "a date"),
        ('generator = { kind = "ring" }', 7, "unknown generator"),
        ('generator = { kind = "regular", nodes = [4, 5], degree = 3 }', 7, "odd"),
        ('generator = { kind = "zipf", nodes = [], exponent = 2 }', 7, "empty list"),
        ('generator = { kind = "zipf", nodes = 9 }', 7, "'exponent'"),
        ("out_degrees = [1, 1]", 6, "'in_degrees'"),
        ("degrees = [1, 1]\ncolumn_sums = [1, 1]", 6, "'row_sums'"),
        ("row_sums = [1, 1]\ncolumn_sums = [3]", 7, "sum"),
        ('degrees = [1, 1]\naccuracy = "high"', 8, "resolve"),
        ('generator = { kind = "planted" }\nshape = "directed"', 7, "undirected"),
        ("degrees = [1, 1", 7, "array"),
        ('degrees = [1, 1]\n[external.x]\ncommand = "true {output}"', 9, "list of words"),
        ('degrees = [1, 1]\n[external.x]\ncommand = ["./absent", "{output}"]', 9, "./absent"),
        ('degrees = [1, 1]\n[external.omega0]\ncommand = ["true", "{output}"]', 9, "taken"),
    ],
)
def test_a_bad_suite_is_refused_before_any_work(mgmoments, tmp_path, tail, line, cause):
    (tmp_path / "suite.toml").write_text(COUNTING + SMALL + "[[case]]\n" + tail)
    message = mgmoments("run", "suite.toml", "-o", "out", status=2).stderr
    assert f"suite.toml, line {line}: " in message
    assert cause in message
    assert not (tmp_path / "out").exists()


def test_finished_truths_are_reused_and_extended(run, tmp_path):
    (first,) = run(LOOSE + SMALL)
    saved = (tmp_path / "out/small.h5").read_bytes()
    (second,) = run(LOOSE + SMALL + 'estimators = ["exact"]\n')
    assert (first["truth"]["reused"], second["truth"]["reused"]) == (False, True)
    assert (tmp_path / "out/small.h5").read_bytes() == saved
    tighter = first["truth"]["mean_se"] / 2
    (third,) = run(LOOSE + SMALL + f"accuracy = {{ mean_error = {tighter} }}\n")
    assert third["truth"]["draws"] > first["truth"]["draws"]


def test_a_suite_that_names_no_sampler_counts_where_that_is_cheap(run, mgmoments, tmp_path):
    near_star = f'[[case]]\nname = "near-star"\ndegrees = {[*range(1, 101), 5040]}\n'
    large = '[[case]]\ngenerator = { kind = "uniform", nodes = 60, max_degree = 60 }\n'
    fixed = '[[case]]\nname = "fixed"\ndegrees = [2, 2, 2, 2]\ndraws = 8\n'
    text = COUNTING + SMALL + near_star + large + fixed
    cases = run(text)
    assert [case["truth"]["sampler"] == "exact" for case in cases] == [True, True, False, False]
    with h5py.File(tmp_path / "out/near-star.h5") as truth:
        assert truth["omega"][:].sum(axis=0) == pytest.approx([*range(1, 101), 5040], rel=1e-12)
    assert cases[0]["truth"]["noise_floor"] == 0
    assert all(score["resolved"] for score in cases[0]["estimators"].values())
    assert (
        errors_of(mgmoments.json("compare", "out/small.h5")).items() >= errors_of(cases[0]).items()
    )
    assert [case["truth"]["reused"] for case in cases + run(text)] == [False] * 4 + [True] * 4


def test_a_count_and_a_sampled_truth_replace_each_other_only_by_force(run, mgmoments, tmp_path):
    run(COUNTING + SMALL)
    for text in LOOSE + SMALL, COUNTING + SMALL.replace("7]", "9]"):
        (tmp_path / "suite.toml").write_text(text)
        assert "--force" in mgmoments("run", "suite.toml", "-o", "out", status=2).stderr
    (sampled,) = run(LOOSE + SMALL, "--force")
    (again,) = run(COUNTING + SMALL)
    assert again["truth"] == {**sampled["truth"], "reused": True}
    assert run(COUNTING + SMALL.replace("7]", "9]"), "--force")[0]["truth"]["sampler"] == "exact"


def test_what_belongs_to_another_run_needs_force(run, mgmoments, tmp_path):
    run(LOOSE + SMALL)
    saved = {path: path.read_bytes() for path in (tmp_path / "out").glob("*.*")}
    (tmp_path / "other.toml").write_text(LOOSE + SMALL)
    (tmp_path / "suite.toml").write_text(LOOSE + SMALL + "seed = 2\n")
    for suite in ["suite.toml", "other.toml"]:
        assert "--force" in mgmoments("run", suite, "-o", "out", status=2).stderr
    assert {path: path.read_bytes() for path in (tmp_path / "out").glob("*.*")} == saved
    assert run(LOOSE + SMALL, "--force")[0]["truth"]["reused"]
    assert not run(LOOSE + SMALL + "seed = 2\n", "--force")[0]["truth"]["reused"]


def test_a_published_truth_is_not_sampled(run, tmp_path):
    (sampled,) = run(LOOSE + SMALL)
    (tmp_path / "out/small.h5").rename(tmp_path / "theirs.h5")
    (published,) = run(LOOSE + '[[case]]\ntruth = "theirs.h5"\n')
    assert errors_of(published) == errors_of(sampled)
    assert (tmp_path / "out" / published["truth"]["file"]).exists()


def test_a_failing_case_does_not_stop_the_next(run, tmp_path):
    (tmp_path / "out/vignettes/first.json").mkdir(parents=True)
    first = (
        'name = "first"\ngenerator = { kind = "planted", nodes = 12, groups = 2, mean_degree = 6 }'
    )
    cases = run(f"{LOOSE}[[case]]\n{first}\nvignette = {{ max_groups = 3 }}\n{SMALL}", status=1)
    assert [case["status"] for case in cases] == ["failed", "done"]
    assert "first.json" in cases[0]["error"]


def test_a_time_limit_gives_status_3(run):
    cases = run(LOOSE + SMALL + "accuracy = { mean_error = 1e-8 }\ntime_limit = 0.1\n", status=3)
    assert (cases[0]["status"], cases[0]["truth"]["converged"]) == ("unconverged", False)


def test_a_truth_stopped_in_warm_up_resolves_nothing(run, root):
    degrees = root / "data/degrees/high-school-subset.txt"
    (case,) = run(f'{LOOSE}[[case]]\ninput = "{degrees}"\ntime_limit = 0.001\n', status=3)
    score = case["estimators"]["omega0"]
    assert case["truth"]["draws"] == 0
    assert score["mean_error"] > 10 * score["noise_floor"]
    assert not score["resolved"]


def test_a_stopped_run_keeps_its_work(mgmoments, run, tmp_path):
    endless = '[[case]]\nname = "cut"\ndegrees = [2, 3, 4, 5, 6]\n'
    last = '[[case]]\nname = "last"\ndegrees = [2, 2, 2, 2]\n'
    tight = "accuracy = { mean_error = 1e-8 }\n"
    (tmp_path / "suite.toml").write_text(LOOSE + SMALL + endless + tight + last)
    command = [mgmoments.path, "run", "suite.toml", "-o", "out", "--json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        while process.poll() is None and not (tmp_path / "out/.cut.h5.lock").exists():
            time.sleep(0.01)
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        cases = json.loads(process.communicate()[0])["cases"]
    assert process.returncode == 3
    assert [case["status"] for case in cases] == ["done", "unconverged", "not_run"]
    again = run(LOOSE + SMALL + endless + last)
    assert [case["status"] for case in again] == ["done"] * 3
    assert again[0]["truth"]["reused"]
    assert again[1]["truth"]["draws"] >= cases[1]["truth"]["draws"]


def test_names_stay_text(run, tmp_path):
    names = ["../../escape", "=1+1", "/tmp/x", "é\n<b>"]
    text = "".join(f"[[case]]\nname = {json.dumps(name)}\ndegrees = [1, 1]\n" for name in names)
    cases = run(LOOSE + text)
    assert [case["name"] for case in cases] == names
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "suite.toml"]
    assert len(list((tmp_path / "out").glob("*.h5"))) == len(names)
    rows = csv.DictReader((tmp_path / "out/results.csv").open(newline=""))
    assert {row["case"] for row in rows} == {"../../escape", "'=1+1", "/tmp/x", "é\n<b>"}


def test_cases_are_chosen_and_given_their_input(run, tmp_path):
    text = LOOSE + SMALL + '[[case]]\nname = "own"\ninput = "absent.txt"\noptional = true\n'
    assert [case["name"] for case in run(text)] == ["small"]
    (tmp_path / "mine.txt").write_text("2\n2\n2\n2\n")
    (case,) = run(text, "--input", "own=mine.txt", "--case", "own")
    assert (case["name"], case["nodes"]) == ("own", 4)


def test_running_one_case_keeps_the_results_of_the_others(run, tmp_path):
    def saved():
        return json.loads((tmp_path / "out/results.json").read_text())["cases"]

    text = LOOSE + "".join(f'[[case]]\nname = "{name}"\ndegrees = [2, 2, 2, 2]\n' for name in "abc")
    (c,) = run(text, "--case", "c")
    (a,) = run(text, "--case", "a")
    assert saved() == [a, c]
    rows = csv.DictReader((tmp_path / "out/results.csv").open())
    assert [row["case"] for row in rows] == ["a", "a", "c", "c"]

    (tmp_path / "out/c.h5").unlink()
    (b,) = run(text, "--case", "b")
    assert saved() == [a, b]
    assert run(text, "--case", "a", "--force") == saved()


def test_draws_resolve_an_error_where_the_degrees_fix_omega(mgmoments):
    mgmoments("sample", "-", "-o", "truth.h5", "--draws", 100, input="2\n2\n2\n2\n")
    errors = mgmoments.json("compare", "truth.h5")["estimators"]["exact"]["sigma"]
    assert not errors["resolved"]
    assert "resolving_accuracy" not in errors
    draws = errors["resolving_draws"]
    assert draws > 100
    assert f"to resolve: draws {draws} or more" in mgmoments("compare", "truth.h5").stdout


def test_degenerate_cases_are_scored(run):
    sequences = [[1, 1], [3, 1, 1, 1], [2, 2, 2], [0, 2, 2, 0, 2, 2]]
    text = "".join(f'[[case]]\nname = "c{i}"\ndegrees = {d}\n' for i, d in enumerate(sequences))
    for case in run(LOOSE + text):
        assert case["estimators"]["omega1"]["mean_error"] < 1e-9
        assert case["estimators"]["omega0"]["mean_error"] > 0.2
