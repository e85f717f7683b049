"""Redraws docs/images/ from three finished folders.

mgmoments run configs/paper.toml -o paper
mgmoments profile data/degrees/high-school-subset.txt -o profile
mgmoments run configs/vignette.toml -o vignette
scripts/report_images.py paper profile vignette
"""

import base64
import runpy
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]

BOX = """const [first, last, margin] = arguments;
const [{y}, {x, width, bottom}] =
    [first, last].map((selector) => document.querySelector(selector).getBoundingClientRect());
return {x: x - margin, y: y + scrollY - margin, scale: 1,
        width: width + 2 * margin, height: bottom - y + 2 * margin};"""


def capture(browser: Any, name: str, first: str, last: str, margin: int = 0) -> None:
    """Saves the page from the top of one element to the bottom of another."""
    clip = browser.script(BOX, first, last, margin)
    shot = browser.driver.execute_cdp_cmd(
        "Page.captureScreenshot", {"clip": clip, "captureBeyondViewport": True}
    )
    (ROOT / "docs/images" / f"{name}.png").write_bytes(base64.b64decode(shot["data"]))


def capture_figure(browser: Any, name: str) -> None:
    drawing = f"[data-name={name}] .plot > *"
    capture(browser, name, drawing, drawing)


def main(paper: Path, profile: Path, vignette: Path) -> None:
    browsing = runpy.run_path(str(ROOT / "tests/cli/browser.py"))
    with tempfile.TemporaryDirectory() as downloads:
        browser = browsing["Browser"](Path(downloads))
        try:
            browser.driver.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
            browser.open(paper / "report.html")
            capture(browser, "report", "h1", "[data-name=error-map]", margin=20)
            browser.press("error-map", "own")
            capture_figure(browser, "error-map")
            capture_figure(browser, "moments")
            browser.open(profile / "report.html")
            capture_figure(browser, "profile")
            browser.open(vignette / "report.html")
            capture_figure(browser, "adjacency")
        finally:
            browser.driver.quit()


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
