"""The size of a report, and how long headless Chromium takes to open it.

Usage: time_report.py DIR/report.html ...
"""

import runpy
import statistics
import sys
import tempfile
from pathlib import Path

REPEATS = 3

# Seconds from the start of navigation until the page had loaded, and until no figure was waiting.
TIMER = """
new MutationObserver(() => {
  if (!document.querySelector('[data-state=waiting]')) window.drawn = performance.now() / 1000;
}).observe(document, {subtree: true, attributeFilter: ['data-state']});
addEventListener('load', () => { window.loaded = performance.now() / 1000; });
"""


def spread(seconds: list[float]) -> str:
    return f"{statistics.median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f})"


def main(pages: list[Path]) -> None:
    browsing = runpy.run_path(str(Path(__file__).resolve().parents[1] / "tests/cli/browser.py"))
    with tempfile.TemporaryDirectory() as downloads:
        browser = browsing["Browser"](Path(downloads))
        try:
            command = browser.driver.execute_cdp_cmd
            command("Page.addScriptToEvaluateOnNewDocument", {"source": TIMER})
            for page in pages:
                loaded, drawn, busy = [], [], []
                for _ in range(REPEATS):
                    command("Performance.disable", {})
                    command("Performance.enable", {"timeDomain": "threadTicks"})
                    browser.open(page.resolve())
                    metrics = command("Performance.getMetrics", {})["metrics"]
                    busy += [each["value"] for each in metrics if each["name"] == "TaskDuration"]
                    loaded.append(browser.script("return window.loaded"))
                    drawn.append(browser.script("return window.drawn"))
                print(
                    f"{page}: {page.stat().st_size / 1e6:.2f} MB, tables after {spread(loaded)},"
                    f" every figure after {spread(drawn)}, the page's CPU time {spread(busy)}"
                )
        finally:
            browser.driver.quit()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(argument) for argument in sys.argv[1:]])
