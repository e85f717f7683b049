import pytest
from pages import PAGES, ROOT, anchors, blocks, links


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    listed = {link.partition("#")[0] for link in links("README.md")}
    assert {page for page in PAGES if page.startswith("docs/")} <= listed


def test_ci_runs_the_readmes_set_up_commands():
    _, first_block = blocks("README.md", "console")[0]
    commands = [line.split()[1] for line in first_block.splitlines() if line.startswith("$ ")]
    assert commands
    assert set(commands) <= set((ROOT / ".ci/run").read_text().splitlines())
