"""A report in headless Chromium, with the network off."""

import os
import shutil
import time

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--window-size=1200,900",
]


def missing():
    """The programs that a Browser needs and PATH lacks."""
    return [name for name in ("chromium", "chromedriver") if not shutil.which(name)]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return value


class Browser:
    def __init__(self, downloads):
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service

        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(
            options=options, service=Service(shutil.which("chromedriver"))
        )
        self.driver.set_network_conditions(offline=True, latency=0, throughput=0)
        self.driver.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)}
        )
        self.downloads = downloads

    def script(self, code, *arguments):
        return self.driver.execute_script(code, *arguments)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def each(self, selector, expression="node.textContent"):
        code = f"return [...document.querySelectorAll(arguments[0])].map((node) => {expression})"
        return self.script(code, selector)

    def settle(self):
        """Waits for every figure. Nothing may have reached the console."""
        wait_for(lambda: not self.each("[data-state=waiting]", "1"))
        assert [entry["message"] for entry in self.driver.get_log("browser")] == []

    def open(self, page, case=None):
        self.driver.get("about:blank")
        self.driver.get(page.as_uri() + (f"#case-{case}" if case else ""))
        self.settle()

    def press(self, figure, label):
        path = f"//figure[@data-name='{figure}']//button[.='{label}']"
        self.script("arguments[0].click()", self.driver.find_element("xpath", path))
        self.settle()

    def download(self, figure, kind):
        self.press(figure, kind.upper())
        pattern = f"*-{figure}.{kind}"
        path = wait_for(
            lambda: next((p for p in self.downloads.glob(pattern) if p.stat().st_size), None)
        )
        content = path.read_bytes()
        path.unlink()
        return content

    def hover(self, selector, across=0.5, down=0.5):
        """Moves the pointer to a place in an element, and gives the tooltip's rows."""
        x, y = self.script(
            """const [node, across, down] = arguments;
            node.scrollIntoView({block: 'center'});
            const box = node.getBoundingClientRect();
            return [box.x + across * box.width, box.y + down * box.height];""",
            self.find(selector),
            across,
            down,
        )
        self.driver.execute_cdp_cmd(
            "Input.dispatchMouseEvent", {"type": "mouseMoved", "x": x, "y": y}
        )
        rows = self.each("#tooltip:not([hidden]) tr", "[...node.cells].map((c) => c.textContent)")
        return dict(rows)
