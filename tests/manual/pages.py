"""The project's Markdown pages: their code blocks, headings and links."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PATTERNS = ["*.md", "docs/*.md", "data/*.md", "third_party/*/README.md"]
PAGES = sorted(str(page.relative_to(ROOT)) for pattern in PATTERNS for page in ROOT.glob(pattern))
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


def blocks(page, *languages):
    """(language, code) for each block in those languages, in order."""
    return [
        (language, re.sub(f"(?m)^{indent}", "", code))
        for indent, language, code in FENCE.findall((ROOT / page).read_text())
        if language in languages
    ]


def prose(page):
    return FENCE.sub("", (ROOT / page).read_text())


def anchors(page):
    """The names that GitHub gives to the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """The targets of links and images, less those on other sites."""
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [target for target in targets if "://" not in target]
