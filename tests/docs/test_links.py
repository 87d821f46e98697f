"""Every link of the manual leads somewhere, and every page can be reached from its index."""

import re
import subprocess
import tempfile
import unittest
from collections.abc import Iterable, Iterator
from pathlib import Path

from program import DEME

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
PATTERNS = ("*.md", "docs/**/*.md", "examples/**/*.md", "core/**/*.md")
PAGES = sorted(page for pattern in PATTERNS for page in ROOT.glob(pattern))


def prose(page: Path) -> str:
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> Iterator[tuple[Path, str]]:
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def broken_links(pages: Iterable[Path]) -> list[str]:
    return [
        f"{page}: {target}#{anchor}"
        for page in pages
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


class Links(unittest.TestCase):
    maxDiff = None

    def test_lead_to_files_and_headings_that_exist(self):
        self.assertEqual(broken_links(PAGES), [])

    def test_lead_there_once_installed(self):
        with tempfile.TemporaryDirectory() as prefix:
            install = ["cmake", "--install", DEME.parent, "--component", "manual"]
            subprocess.run([*install, "--prefix", prefix], check=True, capture_output=True)
            pages = list(Path(prefix).rglob("*.md"))
            self.assertIn(Path(prefix, "share/doc/deme/docs/README.md"), pages)
            self.assertEqual(broken_links(pages), [])

    def test_the_index_lists_every_page(self):
        index = DOCS / "README.md"
        listed = {target for target, _ in links(index)}
        self.assertEqual(set(DOCS.rglob("*.md")) - listed - {index}, set())

    def test_every_picture_is_shown(self):
        linked = {target for page in PAGES for target, _ in links(page)}
        self.assertEqual(set(DOCS.glob("images/*")) - linked, set())
