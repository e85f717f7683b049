"""Every sh and python block of the manual, run against an install tree."""

import contextlib
import functools
import importlib.util
import json
import shutil
import subprocess

import pytest
from pages import PAGES, ROOT, blocks


@pytest.fixture(scope="session")
def run_page(prefix, tmp_path_factory):
    """Runs a page's blocks once, in order, and gives the folder that they leave."""

    @functools.cache
    def run(page):
        folder = tmp_path_factory.mktemp("page")
        for name in ("configs", "data", "examples"):
            shutil.copytree(ROOT / name, folder / name)
        variables = {"__name__": "__main__"}
        with contextlib.chdir(folder):
            for language, code in blocks(page, "sh", "python"):
                if language == "sh":
                    subprocess.run(["bash", "-euo", "pipefail", "-c", code], check=True)
                    continue
                if "import mgmoments" in code and not importlib.util.find_spec("mgmoments"):
                    pytest.skip("this build has no Python module")
                exec(compile(code, page, "exec"), variables)
        return folder

    return run


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh", "python")])
def test_a_page_runs(run_page, page):
    run_page(page)


def test_an_outside_project_benchmarks_its_own_estimator(run_page):
    results = json.loads((run_page("docs/extending.md") / "own/results.json").read_text())
    uneven, regular = (case["estimators"] for case in results["cases"])
    assert uneven["rescaled"]["resolved"]  # meeting the degrees is not enough there
    assert regular["rescaled"]["mean_error"] == 0
    assert regular["omega0"]["mean_error"] == pytest.approx(1 / 8)


def test_the_installed_program_runs_the_main_job_by_name(run_page):
    folder = run_page("docs/getting-started.md") / "paper"
    (case,) = json.loads((folder / "results.json").read_text())["cases"]
    assert (case["nodes"], case["edges"]) == (268, 10026)
    assert case["estimators"]["omega0"]["mean_error"] == pytest.approx(0.255, abs=0.002)
    assert (folder / "report.html").stat().st_size > 500_000  # with Vega inside


def run_suite(name, folder, *options):
    command = ["mgmoments", "run", name, "-o", "paper", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_a_folder_of_results_does_not_hide_the_suite_of_its_name(run_page):
    again = run_suite("paper", run_page("docs/getting-started.md"), "--json")
    assert json.loads(again.stdout)["cases"][0]["truth"]["reused"]


def test_a_file_comes_before_the_shipped_suite_of_its_name(prefix, tmp_path):
    (tmp_path / "real").write_text("[[case]]\ndegrees = [2, 2, 2]\n")
    assert json.loads(run_suite("real", tmp_path, "--json").stdout)["cases"][0]["nodes"] == 3


def test_an_unknown_name_is_answered_with_the_shipped_ones(prefix, tmp_path):
    refused = run_suite("papers", tmp_path)
    assert refused.returncode == 2
    assert all(suite.stem in refused.stderr for suite in (ROOT / "configs").glob("*.toml"))
    assert not any(tmp_path.iterdir())


def test_the_list_of_commands_is_whole(prefix):
    usage = subprocess.check_output(["mgmoments", "--help"], text=True)
    listed = usage.lower().split("subcommands:")[1].splitlines()
    commands = [line.split()[0] for line in listed if line[2:3].isalpha()]
    page = (ROOT / "docs/commands.md").read_text()
    assert "run" in commands
    assert [command for command in commands if f"| `{command} " not in page] == []
