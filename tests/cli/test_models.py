"""The choice of model, through the benchmarks and the analyses."""

import csv
import itertools
import json
import sys

import networkx
import numpy as np
import pytest

SIMPLE, MULTIGRAPH = "uniform simple graph", "uniform loopless multigraph"
LOOSE = "accuracy = { mean_error = 0.01, max_error = 0.1 }\n"
#: The first node meets all the others, and so the last meets no other.
FORCED = [6, 4, 3, 3, 3, 2, 1]


@pytest.fixture(autouse=True)
def karate(tmp_path):
    graph = networkx.karate_club_graph()
    networkx.write_edgelist(graph, tmp_path / "karate.txt", data=False)
    networkx.write_edgelist(graph, tmp_path / "weighted.txt", data=["weight"])


def run(mgmoments, text, **expected):
    (mgmoments.folder / "suite.toml").write_text(text)
    return mgmoments.json("run", "suite.toml", "-o", "out", **expected)["cases"]


def listed_omega(degrees):
    """The mean of all simple graphs with these degrees, by trying each node's neighbours."""

    def complete(node, left):
        if node == len(left):
            yield np.zeros((node, node))
            return
        for others in itertools.combinations(
            np.flatnonzero(left[node + 1 :]) + node + 1, left[node]
        ):
            row = np.isin(np.arange(len(left)), others)
            for graph in complete(node + 1, left - row):
                graph[node] += row
                yield graph + 0

    upper = np.mean(list(complete(0, np.array(degrees))), axis=0)
    return upper + upper.T


def test_the_karate_club_is_held_against_simple_graphs(mgmoments):
    found = mgmoments.json("test", "karate.txt", "-n", 4000)
    assert (found["model"], found["law"]) == (SIMPLE, "simple")
    tests = found["statistics"]
    assert list(tests) == ["assortativity", "triangles", "clustering", "modularity"]
    # Four standard errors of 4,000 draws, plus the rounding of the reference values.
    triangles, assortativity = tests["triangles"], tests["assortativity"]
    assert triangles["observed"] == 45
    assert triangles["mean"] == pytest.approx(39.3, abs=4 * 4.55 / 4000**0.5 + 0.05)
    assert triangles["p_upper"] == pytest.approx(0.125, abs=4 * (0.125 * 0.875 / 4000) ** 0.5)
    assert assortativity["mean"] == pytest.approx(-0.302, abs=4 * 0.048 / 4000**0.5 + 0.0005)
    assert tests["clustering"]["p_upper"] == triangles["p_upper"]
    assert "multiple of triangles" in found["notes"][0]
    assert tests["modularity"]["p_upper"] < 0.01

    multigraphs = ["test", "karate.txt", "-n", 99, "--model", "multigraph"]
    by_default = mgmoments.json(*multigraphs)["statistics"]
    assert {"distinct_edges", "max_weight", "weighted_clustering"} < by_default.keys()
    assert "triangles" not in by_default
    named = mgmoments.json(*multigraphs, "--statistic", "triangles")["statistics"]
    assert named["triangles"]["z"] > 5


@pytest.mark.parametrize("statistic", ["distinct_edges", "max_weight"])
def test_a_statistic_that_the_model_fixes_is_refused(mgmoments, statistic):
    refusal = mgmoments("test", "karate.txt", "--statistic", statistic, status=2).stderr
    assert f"{statistic} cannot be tested under the {SIMPLE}: it fixes that, since" in refusal


@pytest.mark.parametrize("command", [["communities"], ["test", "-n", 9]])
def test_an_analysis_names_its_model_and_takes_that_of_its_null(mgmoments, command):
    assert SIMPLE in mgmoments(*command, "karate.txt").stdout
    assert MULTIGRAPH in mgmoments(*command, "weighted.txt").stdout
    flattened = mgmoments(*command, "weighted.txt", "--model", "simple")
    assert "one edge kept for each pair" in flattened.stderr
    assert flattened.stdout == mgmoments(*command, "karate.txt").stdout

    for model in "simple", "multigraph":
        mgmoments(
            "estimate", "karate.txt", "--estimator", "omega1", "--model", model, "-o", f"{model}.h5"
        )
        assert mgmoments.json(*command, "karate.txt", "--null", f"{model}.h5")["law"] == model
    for arguments in ["weighted.txt"], ["karate.txt", "--model", "multigraph"]:
        refusal = mgmoments(*command, *arguments, "--null", "simple.h5", status=2).stderr
        assert f"simple.h5 is for the {SIMPLE}" in refusal


def test_a_suite_gives_each_case_its_model(mgmoments, tmp_path):
    cases = run(
        mgmoments,
        LOOSE
        + 'estimators = ["omega1"]\n'
        + '[[case]]\ninput = "karate.txt"\nvignette = { max_groups = 3, starts = 2 }\n'
        + '[[case]]\ndegrees = [2, 2, 2, 2]\nmodel = ["multigraph", "simple"]\n'
        + '[[case]]\ngenerator = { kind = "zipf", nodes = 30, exponent = 1.5 }\nmodel = "simple"\n'
        + '[[case]]\ngenerator = { kind = "planted", nodes = 24, groups = 2, mean_degree = 8 }\n'
        + 'model = "simple"\n',
    )
    models = {case["name"]: case["model"] for case in cases}
    assert models == dict.fromkeys(["karate", "degrees-simple", "zipf", "planted"], SIMPLE) | {
        "degrees-multigraph": MULTIGRAPH
    }
    assert [weight for weight, _ in cases[-1]["weights"]] == [1]
    assert {name: mgmoments.json("info", f"out/{name}.h5")["model"] for name in models} == models
    for table in "results.csv", "figures/all-cases/errors.csv", "figures/all-cases/truths.csv":
        with open(tmp_path / "out" / table) as file:
            assert {row["case"]: row["model"] for row in csv.DictReader(file)} == models
    assert [cases[0][key] for key in ("shape", "law", "loops")] == ["undirected", "simple", "drop"]
    assert SIMPLE in mgmoments("compare", "out/karate.h5", "--estimators", "omega0").stdout

    published = '[[case]]\ntruth = "out/zipf.h5"\nestimators = ["omega0"]\n'
    (tmp_path / "theirs.toml").write_text(published + 'model = "multigraph"\n')
    assert SIMPLE in mgmoments("run", "theirs.toml", "-o", "theirs", status=2).stderr
    (tmp_path / "theirs.toml").write_text(published)
    assert mgmoments.json("run", "theirs.toml", "-o", "theirs")["cases"][0]["law"] == "simple"


@pytest.mark.parametrize("sampler", ["", 'sampler = "auto"\n'])
def test_fixed_entries_are_scored_without_noise(mgmoments, sampler):
    (case,) = run(mgmoments, f'{LOOSE}{sampler}[[case]]\ndegrees = {FORCED}\nmodel = "simple"\n')
    upper = np.triu_indices(7, 1)
    omega = listed_omega(FORCED)[upper]
    assert {0, 1} < set(omega)
    errors = (np.outer(FORCED, FORCED)[upper] / 22)[omega > 0] / omega[omega > 0] - 1
    scores, floor = case["estimators"], case["truth"]["noise_floor"]
    assert scores["omega0"]["mean_error"] == pytest.approx(
        np.abs(errors).mean(), abs=5 * floor + 1e-12
    )
    assert scores["omega0"]["noise_floor"] == floor
    assert scores["exact"]["mean_error"] <= 5 * floor
    assert scores["exact"]["resolved"] == (not sampler)
    assert all(np.isfinite(scores["omega1"][moment]["max_error"]) for moment in ("chi", "sigma"))


def test_an_estimate_for_another_model_is_refused(mgmoments):
    for model in "simple", "multigraph":
        exact = ["--estimator", "exact", "--model", model, "-o", f"{model}.h5"]
        mgmoments("estimate", "-", *exact, input="2\n2\n2\n2\n")
    refusal = mgmoments("compare", "simple.h5", "--estimate", "x=multigraph.h5", status=2).stderr
    assert f"multigraph.h5: it is for the {MULTIGRAPH}" in refusal


def test_a_command_learns_the_model(mgmoments):
    code = (
        "import sys; open(sys.argv[2], 'w').write({'simple': '1', 'multigraph': '2'}[sys.argv[1]])"
    )
    command = json.dumps([sys.executable, "-S", "-c", code, "{model}", "{output}"])
    cases = run(
        mgmoments,
        f'estimators = ["own"]\n[external.own]\ncommand = {command}\nby_degree = true\n'
        '[[case]]\ndegrees = [3, 3, 3, 3]\nmodel = ["simple", "multigraph"]\n',
    )
    assert [case["estimators"]["own"]["mean_error"] for case in cases] == [0, 1]


def test_a_profile_times_the_samplers_of_its_truths_model(mgmoments, tmp_path):
    (tmp_path / "degrees.txt").write_text("".join(f"{degree}\n" for degree in FORCED))
    mgmoments("estimate", "degrees.txt", "--model", "simple", "--estimator", "exact", "-o", "t.h5")
    quick = ["profile", "degrees.txt", "--truth", "t.h5", "--seconds", 0.05, "--repeats", 1]
    profile = mgmoments.json(*quick)
    assert profile["model"] == SIMPLE
    assert "swap" in profile["samplers"]
    for name, sampler in profile["samplers"].items():
        assert sampler["curve"][-1]["mean_error"]["median"] < 0.05, name
    assert "lanes" not in profile["samplers"]
    assert SIMPLE in mgmoments(*quick, "--samplers", "lanes", status=2).stderr
