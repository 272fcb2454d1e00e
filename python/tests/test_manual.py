"""The manual's links, and the script that writes its figures."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "track-data/README.md", *sorted(ROOT.glob("docs/*.md"))]
FIGURES = runpy.run_path(str(ROOT / "python/benchmarks/figures.py"))


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_a_rate_has_wilsons_interval():
    # With no hit it ends at z² / (n + z²). At one half it is ½ ± z / 2√(n + z²).
    assert FIGURES["wilson_interval"](0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert FIGURES["wilson_interval"](50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert FIGURES["rate"](100, 100) == "100 of 100 (96 to 100 %)"


def test_each_part_replaces_its_own_block_and_nothing_else():
    page = FIGURES["PAGE"].read_text(encoding="utf-8")
    assert re.findall(r"<!-- (?!end)(.*) -->", page) == list(FIGURES["PARTS"])
    for part in FIGURES["PARTS"]:
        old = page.split(f"<!-- {part} -->")[1].split("<!-- end -->")[0].strip()
        changed = FIGURES["with_block"](page, part, "a new figure")
        assert changed.replace("a new figure", old) == page


def test_a_block_without_its_end_does_not_swallow_the_next():
    page = "<!-- torcs -->\nA heading\n<!-- races -->\n<!-- end -->\n"
    with pytest.raises(FIGURES["MeasurementError"]):
        FIGURES["with_block"](page, "torcs", "a new figure")
