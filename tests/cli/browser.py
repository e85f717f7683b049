"""A report in headless Chromium, or with MGMOMENTS_BROWSER=firefox in that, with no network."""

import os
import shutil
import time

FIREFOX = os.environ.get("MGMOMENTS_BROWSER") == "firefox"
PROGRAMS = ("firefox-esr", "geckodriver") if FIREFOX else ("chromium", "chromedriver")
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
    return [name for name in PROGRAMS if not shutil.which(name)]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return value


def start_chromium(downloads):
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = webdriver.Chrome(options=options, service=Service(shutil.which("chromedriver")))
    driver.set_network_conditions(offline=True, latency=0, throughput=0)
    driver.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)}
    )
    return driver


def start_firefox(downloads):
    from selenium import webdriver
    from selenium.webdriver.firefox.service import Service

    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    for flag in ["--headless", "--width=1200", "--height=900"]:
        options.add_argument(flag)
    options.set_preference("network.dns.disabled", True)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    options.set_preference("browser.download.viewableInternally.enabledTypes", "")
    service = Service(shutil.which("geckodriver"), log_path=os.devnull)
    return webdriver.Firefox(options=options, service=service)


class Browser:
    def __init__(self, downloads):
        self.driver = (start_firefox if FIREFOX else start_chromium)(downloads)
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
        assert self.each("[data-state=failed] .plot") == []
        if not FIREFOX:  # whose driver keeps no log
            assert [entry["message"] for entry in self.driver.get_log("browser")] == []

    def open(self, page, case=None):
        self.driver.get("about:blank")
        self.driver.get(page.as_uri() + (f"#case-{case}" if case else ""))
        self.settle()

    def open_framed(self, page, width):
        """In a frame, since no window can be as narrow as a phone."""
        holder = page.with_name("holder.html")
        holder.write_text(
            '<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">'
            f'<iframe src="{page.name}" width="{width}" height="700" style="border: 0"></iframe>'
        )
        self.driver.get(holder.as_uri())
        self.driver.switch_to.frame(0)
        self.settle()

    def press(self, figure, label):
        path = f"//figure[@data-name='{figure}']//button[.='{label}']"
        self.script("arguments[0].click()", self.driver.find_element("xpath", path))
        self.settle()

    def download(self, figure, kind):
        """`kind` is svg, png, or the name of one of the figure's CSV files."""
        is_table = kind.endswith(".csv")
        self.press(figure, kind if is_table else kind.upper())
        pattern = f"*-{kind}" if is_table else f"*-{figure}.{kind}"
        path = wait_for(
            lambda: next((p for p in self.downloads.glob(pattern) if p.stat().st_size), None)
        )
        content = path.read_bytes()
        path.unlink()
        return content

    def act(self, source, actions):
        self.driver.execute("actions", {"actions": [{**source, "actions": actions}]})

    def point(self, pointer, selector, across=0.5, down=0.5, press=False):
        x, y = self.script(
            """const [node, across, down] = arguments;
            node.scrollIntoView({block: 'center'});
            scrollBy(0, (down - 0.5) * node.getBoundingClientRect().height);
            const box = node.getBoundingClientRect();
            return [box.x + across * box.width, box.y + down * box.height];""",
            self.find(selector),
            across,
            down,
        )
        move = {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp") if press]
        source = {"type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}}
        self.act(source, [move, *presses])
        return self.tooltip()

    def hover(self, selector, **place):
        """Moves the mouse to a place in an element, and gives the tooltip's rows."""
        return self.point("mouse", selector, **place)

    def click(self, selector):
        self.point("mouse", selector, press=True)
        self.settle()

    def tap(self, selector, **place):
        return self.point("touch", selector, press=True, **place)

    def type(self, *names):
        """Presses keys by Selenium's names for them, such as TAB."""
        from selenium.webdriver.common.keys import Keys

        strokes = [
            {"type": kind, "value": getattr(Keys, name)}
            for name in names
            for kind in ("keyDown", "keyUp")
        ]
        self.act({"type": "key", "id": "keyboard"}, strokes)
        return self.tooltip()

    def tooltip(self):
        self.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(arguments[0])))"
        )
        rows = self.each("#tooltip:not([hidden]) tr", "[...node.cells].map((c) => c.textContent)")
        return dict(rows)
