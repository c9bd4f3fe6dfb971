"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys

import pytest

from .support import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_python_example():
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(encoding="utf-8"), re.DOTALL)
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).startswith("54.")


def test_the_worked_example_prints_the_readmes_numbers():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (command,) = re.findall(r"^georeduce (site .*)", readme, re.MULTILINE)
    printed = run(*command.split()).stdout
    assert all(number in printed and number in readme for number in ("1.147", "0.7936", "5.897", "2.442", "363.2"))
