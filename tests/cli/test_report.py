import csv
import json
import re
import shutil
import struct
import sys
import xml.etree.ElementTree as ET

import browser as browsing
import h5py
import pytest
from conftest import ROOT, Program

HOSTILE = '=1+1</script><!--<img src=x onerror="window.hit=1">&amp;\'\\../é\x01'
HOSTILE_ESTIMATOR = "=<b>\"a.b[0]'\\"
CASE_FIGURES = ["error-map", "moments", "convergence", "traces"]
SUITE_FIGURES = ["models", "error-and-time", "sweeps"]

ONES = "import sys; n = len(open(sys.argv[1]).read().split()); " + (
    "open(sys.argv[2], 'w').write(''.join(','.join(str(int(i != j)) for j in range(n)) + '\\n'"
    " for i in range(n)))"
)

SUITE = f"""
title = {json.dumps(HOSTILE)}
estimators = ["omega0", "omega1"]
accuracy = {{ mean_error = 0.02, max_error = 0.2 }}

[external.{json.dumps(HOSTILE_ESTIMATOR)}]
command = {json.dumps([sys.executable, "-c", ONES, "{degrees}", "{output}"])}

[[case]]
name = "hubs"
degrees = [1, 2, 2, 3, 4, 5, 7, 9, 11, 14]
estimators = ["omega0", "omega1", "exact"]
sampler = "auto"
profile = {{ seconds = 0.1, repeats = 2, samplers = ["swap"] }}

[[case]]
name = {json.dumps(HOSTILE)}
degrees = [0, 2, 2, 2, 3, 3]
credit = {json.dumps(HOSTILE)}
estimators = ["omega0", {json.dumps(HOSTILE_ESTIMATOR)}]

[[case]]
name = "planted"
generator = {{ kind = "planted", nodes = 30, groups = 3, mean_degree = 12 }}
vignette = {{ max_groups = 4, starts = 5 }}

[[case]]
name = "star"
degrees = [3, 1, 1, 1]

[[case]]
name = "regular"
generator = {{ kind = "regular", nodes = [6, 12], degree = 3 }}

[[case]]
name = "simple"
degrees = [9, 6, 5, 4, 4, 3, 3, 3, 2, 1]
model = "simple"
sampler = "auto"

[[case]]
name = "two-sided"
generator = {{ kind = "uniform", nodes = 5, columns = 7, max_degree = 4 }}
shape = ["directed", "bipartite"]
sampler = "auto"

[[case]]
name = "loops"
degrees = [2, 2, 3, 4, 5]
model = "stubs"
loops = "keep"
"""

# Seeds, two swept numbers, seven estimators whose long names differ at the end, and one that fails.
LONG = "an-estimator-whose-name-is-longer-than-a-panel-number-"
CROWDED = (
    'estimators = ["omega0", "broken", '
    + ", ".join(f'"{LONG}{i}"' for i in range(6))
    + ']\n[external.broken]\ncommand = ["false", "{output}"]\n'
    + "".join(
        f"[external.{LONG}{i}]\nby_degree = true\n"
        f'command = ["sh", "-c", "echo {i + 1} > $0", "{{output}}"]\n'
        for i in range(6)
    )
    + '[[case]]\ngenerator = { kind = "regular", nodes = [4, 6], degree = [2, 4] }\nseed = [1, 2]\n'
)


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("report")
    (home / "suite.toml").write_text(SUITE, encoding="utf-8")
    Program(home)("run", "suite.toml", "-o", "out")
    return home / "out"


@pytest.fixture
def copy(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / "out")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    pytest.importorskip("selenium")
    if browsing.missing():
        pytest.skip(f"not on PATH: {', '.join(browsing.missing())}")
    opened = browsing.Browser(tmp_path_factory.mktemp("downloads"))
    yield opened
    opened.driver.quit()


@pytest.fixture(scope="module")
def page(folder, browser, tmp_path_factory):
    """Shows a case by the menu, in a copy of the page that has no folder around it."""
    alone = tmp_path_factory.mktemp("alone") / "report.html"
    shutil.copy(folder / "report.html", alone)

    def show(index, width=None):
        if width:
            browser.open_framed(alone, width)
        elif not browser.driver.current_url.startswith(alone.as_uri()):
            browser.open(alone)
        browser.script(
            """const menu = document.querySelector('select');
            menu.selectedIndex = arguments[0];
            menu.dispatchEvent(new Event('change'));""",
            index,
        )
        chosen = f"#summary tbody tr:nth-child({index + 1}).selected"
        browsing.wait_for(lambda: browser.each(chosen, "1"))
        browser.settle()
        return browser

    return show


def test_report_rebuilds_the_same_files_from_a_moved_folder(mgmoments, copy):
    before = contents(copy)
    (copy / "report.html").unlink()
    shutil.rmtree(copy / "figures")
    written = mgmoments.json("report", "out")
    assert contents(copy) == before
    assert written == {"page": "out/report.html", "tables": len(list(copy.glob("figures/*/*.csv")))}


def test_report_drops_its_stale_tables_and_nothing_else(mgmoments, copy):
    results = json.loads((copy / "results.json").read_text())
    del results["cases"][0]["profile"]
    (copy / "results.json").write_text(json.dumps(results))
    (copy / "figures/hubs/mine.csv").write_text("mine")
    assert list(copy.glob("figures/hubs/profile_*"))
    mgmoments("report", "out")
    assert not list(copy.glob("figures/hubs/profile_*"))
    assert (copy / "figures/hubs/mine.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda out: (out / "results.json").unlink(), "results.json"),
        (lambda out: (out / "results.json").write_text('{"cases": [{'), "damaged"),
        (lambda out: (out / "results.json").write_text('{"cases": 3}'), "not what `run` writes"),
        (lambda out: (out / "star.h5").unlink(), "star.h5"),
        (lambda out: (out / "vignettes/planted.json").unlink(), "planted.json"),
        (lambda out: shutil.copy(out / "hubs.h5", out / "star.h5"), "different degrees"),
    ],
)
def test_a_damaged_folder_is_refused_with_nothing_written(mgmoments, copy, damage, message):
    shutil.rmtree(copy / "figures")
    damage(copy)
    before = contents(copy)
    assert message in mgmoments("report", "out", status=2).stderr
    assert contents(copy) == before


def test_the_error_map_holds_the_errors_of_the_result_files(folder):
    with h5py.File(folder / "hubs.h5") as truth:
        degrees, omega = truth["by_degree/degree"][:], truth["by_degree/omega"][:]
    rows = read_csv(folder / "figures/hubs/error_map.csv")
    assert len(rows) == 9 * 8 // 2 + 1  # only degree 2 has a pair of its own
    for row in rows:
        a, b = int(row["bin_a"]), int(row["bin_b"])
        expected = degrees[a] * degrees[b] / 58 / omega[a, b] - 1
        assert float(row["error_omega0"]) == pytest.approx(expected, abs=1e-12)


def test_names_are_no_formulas_and_no_paths(folder):
    tables = list(folder.glob("figures/*/*.csv"))
    assert sorted(tables) == sorted(set(folder.parent.rglob("*.csv")) - {folder / "results.csv"})
    cells = set()
    for table in tables:
        with open(table, newline="", encoding="utf-8") as file:
            cells.update(cell for row in csv.reader(file) for cell in row)
    assert {"'" + HOSTILE, "'" + HOSTILE_ESTIMATOR} <= cells
    assert not [cell for cell in cells if cell.startswith(("=", "@", "+"))]


def test_the_page_carries_its_licences(folder):
    text = (folder / "report.html").read_text(encoding="utf-8")
    licences = (ROOT / "third_party/vega/LICENSES.txt").read_text(encoding="utf-8")
    assert licences.replace("<", "&lt;") in text


@pytest.mark.parametrize(
    ("index", "figures"),
    [
        (0, [*CASE_FIGURES, "profile", "costs"]),
        (2, [*CASE_FIGURES, "modularity", "adjacency"]),
        (3, ["error-map", "moments"]),
        (6, CASE_FIGURES),
        (7, CASE_FIGURES),
        (8, CASE_FIGURES),
        (9, ["error-map", "moments"]),
    ],
)
def test_every_figure_is_drawn_and_links_to_its_data(folder, page, index, figures):
    browser = page(index)
    drawn = browser.each("figure[data-state=drawn]", "node.dataset.name")
    assert sorted(drawn) == sorted(SUITE_FIGURES + figures)
    for name in drawn:
        plot = f"[data-name={name}] .plot"
        assert browser.each(f"{plot} canvas, {plot} .mark-symbol.role-mark path", "1"), name
    assert not [text for text in browser.each("main text, main td") if re.search("NaN|undef", text)]

    links = set(browser.each("figcaption button"))
    stem = browser.find("#case h2").text
    files = [*folder.glob("figures/all-cases/*"), *folder.glob(f"figures/{stem}/*")]
    assert links == {file.name for file in files}


def test_the_tables_give_errors_and_mark_those_not_resolved(folder, page):
    scores = json.loads((folder / "results.json").read_text())["cases"][0]["estimators"]
    browser = page(0)
    for selector, cells in [("#summary tbody tr:first-child td", [3, 7]), ("#scores td", [1, 21])]:
        omega0, exact = (browser.each(selector)[cell] for cell in cells)
        assert omega0 == f"{100 * scores['omega0']['mean_error']:.1f}%"
        bound = 100 * scores["exact"]["mean_bound"]
        assert bound <= float(exact.removeprefix("< ").removesuffix("%")) <= 1.1 * bound
    assert "most accurate" in browser.find("#verdict").text
    assert "Mass is" in browser.find("dl").text

    tip = browser.hover("#scores tbody td:nth-child(4) > *")
    threshold = float(tip["Threshold for that cell"][:-1])
    assert threshold == pytest.approx(100 * scores["omega0"]["max_threshold"], rel=0.005)


def test_convergence_has_a_verdict_and_its_thresholds(page, mgmoments, tmp_path):
    browser = page(0)
    assert browser.find("#converged").text.startswith("Converged. Asked for: se / ω of at most 2%")
    dashes = browser.each(
        "[data-name=convergence] .mark-line path", "node.getAttribute('stroke-dasharray')"
    )
    assert dashes.count("4,3") == 4  # two accuracies, and R-hat's limit in two panels

    (tmp_path / "cut.toml").write_text(
        '[[case]]\ndegrees = [1, 2, 2, 3, 4]\nsampler = "auto"\ntime_limit = 0.1\n'
        "accuracy = { mean_error = 1e-8 }\n"
    )
    mgmoments("run", "cut.toml", "-o", "cut", status=3)
    browser.open(tmp_path / "cut/report.html")
    assert browser.find("#converged").text.startswith("Not converged.")


def test_the_page_names_each_cases_model(page):
    for index, model in [(0, "uniform loopless multigraph"), (6, "uniform simple graph")]:
        browser = page(index)
        assert browser.each("#case > p")[0].endswith(f"Model: {model}.")
        assert model in browser.each("#summary tbody tr")[index]


def test_a_folder_that_names_no_model_is_of_multigraphs(mgmoments, copy):
    results = json.loads((copy / "results.json").read_text())
    for score in results["cases"][0]["estimators"].values():
        for key in [key for key in score if re.search("^rms_|_bound$|_threshold$", key)]:
            del score[key]
    results["cases"] = [
        {key: value for key, value in case.items() if key not in ("model", "shape", "law", "loops")}
        for case in results["cases"][:2]
    ]
    (copy / "results.json").write_text(json.dumps(results))
    mgmoments("report", "out")
    rows = read_csv(copy / "figures/all-cases/truths.csv")
    assert [row["model"] for row in rows] == ["uniform loopless multigraph"] * 2


def test_tooltips_give_the_numbers_under_the_pointer(folder, page):
    browser = page(0)
    tip = browser.hover("[data-name=moments] .mark-symbol.role-mark path:last-child")
    assert tip == {"Degree": "14", "Nodes": "1", "Share with this or more": "10.0%"}

    tip = browser.hover("[data-name=error-map] canvas", across=0.1, down=0.2)
    degrees = [row["degree_from"] for row in read_csv(folder / "figures/hubs/error_map_bins.csv")]
    bins = tuple(str(degrees.index(degree)) for degree in tip["Degrees"].split(" with "))
    rows = read_csv(folder / "figures/hubs/error_map.csv")
    (error,) = (row["error_omega0"] for row in rows if (row["bin_a"], row["bin_b"]) == bins)
    assert float(error) > 0  # a light node with a hub
    assert float(tip["Error of omega0"][:-1]) == pytest.approx(100 * float(error), rel=0.005)


def test_downloads_follow_the_switches(page):
    browser = page(0)

    def legends():
        svg = ET.fromstring(browser.download("error-map", "svg"))
        return [group for group in svg.iter() if "role-legend-gradient" in group.get("class", "")]

    assert len(legends()) == 1
    browser.press("error-map", "own")
    browser.press("error-map", "log degree")
    assert len(legends()) == 3
    page(6)
    pressed = "[data-name=error-map] [aria-pressed=true]"
    assert browser.each(pressed) == ["own", "log degree"]
    assert len(legends()) == 2
    browser.press("error-map", "shared")
    browser.press("error-map", "nodes")

    browser.press("moments", "linear")
    png = browser.download("moments", "png")
    assert png[:8] == b"\x89PNG\r\n\x1a\n"
    (width,) = browser.each("[data-name=moments] svg", "node.width.baseVal.value")
    assert struct.unpack(">I", png[16:20]) == (3 * width,)


def test_a_heat_map_has_its_own_rows_and_columns_and_a_strip_for_loops(folder, page):
    browser = page(8)
    case = json.loads((folder / "results.json").read_text())["cases"][8]
    with h5py.File(folder / case["truth"]["file"]) as truth:
        rows, columns, omega = (
            truth[name][:] for name in ("rows/degree", "columns/degree", "omega")
        )
    browser.script("arguments[0].focus()", browser.find("[data-name=error-map] .plot"))
    first, up = browser.type("RIGHT"), browser.type("UP")
    assert first != up
    for tip in first, up:
        row, column = map(int, tip["Row sum and column sum"].split(" with "))
        assert column == columns.min()
        assert float(tip["True ω"]) == pytest.approx(
            omega[rows == row][0, columns == column][0], rel=1e-3
        )

    page(9)
    browser.script("arguments[0].focus()", browser.find("[data-name=error-map] .plot"))
    tip = browser.type(*["UP"] * 6)
    assert tip["Loops at degree"] == "2"
    assert float(tip["True ω"]) == pytest.approx(2 * 1 / (2 * 15), rel=1e-3)


def test_data_comes_from_the_page_alone(folder, page):
    browser = page(0)
    saved = browser.download("error-and-time", "errors.csv").decode()
    rows = list(csv.DictReader(saved.splitlines(keepends=True)))
    originals = read_csv(folder / "figures/all-cases/errors.csv")
    for row, original in zip(rows, originals, strict=True):
        assert row.keys() == original.keys()
        assert (row["case"], row["estimator"]) == (original["case"], original["estimator"])
        assert float(row["mean_error"]) == pytest.approx(float(original["mean_error"]), rel=1e-5)


@pytest.mark.parametrize(("width", "index"), [(390, 0), (390, 2), (1024, 0)])
def test_a_narrow_window_cuts_and_shrinks_nothing(page, width, index):
    browser = page(index, width)
    assert browser.script("return document.documentElement.scrollWidth") <= width
    drawn = browser.each(
        ".plot > :is(svg, canvas)",
        "[node.getBoundingClientRect().width, node.getAttribute('width')]",
    )
    assert len(drawn) >= 9
    assert all(shown >= 0.97 * float(full) for shown, full in drawn), drawn
    browser.script("document.getElementById('summary').scrollLeft = 1000")
    assert min(browser.each("#summary td:first-child", "node.getBoundingClientRect().left")) >= 0


def test_a_finger_gets_the_numbers(page):
    browser = page(0, 390)
    assert "Error of omega0" in browser.tap("[data-name=error-map] canvas", down=0.15)
    assert browser.tap("[data-name=error-map] h3") == {}
    assert (
        browser.tap("[data-name=moments] .mark-symbol.role-mark path:last-child")["Degree"] == "14"
    )
    assert "Noise floor" in browser.tap("#scores tbody td:nth-child(2) > *")


def test_the_keyboard_reaches_the_numbers_and_follows_a_jump(page):
    browser = page(0)
    browser.script("arguments[0].focus()", browser.find("#summary tbody tr:nth-child(7) a"))
    browser.type("ENTER")
    browser.settle()
    assert (
        browser.script("return document.activeElement.querySelector('h2').textContent") == "simple"
    )
    browser.type("TAB", "TAB", "ENTER")
    assert browser.script("return document.activeElement.dataset.name") == "moments"
    tip = browser.type(*["TAB"] * 5, "RIGHT")
    assert tip["Degree"] == "1"
    assert browser.type("RIGHT") not in ({}, tip)
    assert browser.type("ESCAPE") == {}

    browser.script("scrollTo(0, 1e6); arguments[0].focus()", browser.find("#case figure button"))
    bar, control = (
        browser.each(selector, "node.getBoundingClientRect().toJSON()")[0]
        for selector in ("#case > .bar", "#case figure button")
    )
    assert control["top"] >= bar["bottom"]


def test_no_tooltip_outlives_its_case_and_the_open_case_is_a_jump(page):
    page(6)
    browser = page(0)
    assert browser.hover("[data-name=error-map] canvas", across=0.1, down=0.2)
    browser.script("history.back()")
    browsing.wait_for(lambda: browser.each("#case h2") == ["simple"])
    assert browser.each("#tooltip", "node.hidden") == [True]
    browser.click("#summary tr.selected a")
    assert browser.each("#case", "Math.abs(node.getBoundingClientRect().top) < 2") == [True]


def test_crowded_sweeps_stay_legible(mgmoments, browser, tmp_path):
    (tmp_path / "crowded.toml").write_text(CROWDED)
    mgmoments("run", "crowded.toml", "-o", "crowded", status=1)
    browser.open(tmp_path / "crowded/report.html")
    assert browser.each("#summary .warning") == ["failed"] * 4
    assert (
        browser.each("#summary tbody tr:first-child td")[0]
        == "regular-nodes-4-degree-2mean of 2 seeds"
    )
    assert browser.each("[data-name=sweeps] .role-title-subtitle") == [
        "degree = 2",
        "degree = 4",
        "nodes = 4",
        "nodes = 6",
    ]
    symbols = "[data-name=sweeps] .role-legend-symbol path"
    assert len(set(browser.each(symbols, "node.getAttribute('fill')")[:7])) == 7
    svg = ET.fromstring(browser.download("error-map", "svg"))
    titles = [
        "".join(group.itertext())[4:]
        for group in svg.iter()
        if "role-title-text" in group.get("class", "")
    ]
    assert titles == ["omega0", *(f"{LONG}{i}" for i in range(6))]


def test_a_vignette_opens_with_its_communities(mgmoments, copy, browser):
    results = json.loads((copy / "results.json").read_text())
    results["cases"] = [results["cases"][2]] * 2
    (copy / "results.json").write_text(json.dumps(results))
    mgmoments("report", "out")
    browser.open(copy / "report.html")
    assert browser.each("[data-topic=Communities]", "node.getBoundingClientRect().top")[0] < 300


def test_hostile_names_stay_text(page):
    browser = page(1)
    assert browser.each("h1") == browser.each("#case h2") == [HOSTILE]
    assert f"Data: {HOSTILE}" in browser.each("#case > p")
    assert HOSTILE_ESTIMATOR in browser.each("[data-name=error-and-time] text")
    mark = "[data-name=error-and-time] .role-mark path[fill='#E69F00']"
    assert browser.hover(mark)["Case"] == HOSTILE
    svg = ET.fromstring(browser.download("error-map", "svg"))
    assert f"(b) {HOSTILE_ESTIMATOR}" in svg.itertext()
    assert browser.each("img, b", "1") == []
    assert browser.script("return window.hit") is None
