from dataclasses import dataclass
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


@dataclass
class Block:
    language: str
    flags: dict
    text: str


class Page:
    def __init__(self, path):
        self.path, self.text = path, path.read_text(encoding="utf-8")
        self.tokens = MarkdownIt("commonmark").enable("table").parse(self.text)
        self.spans = [span for token in self.tokens for span in token.children or ()]
        self.blocks = []
        for token in self.tokens:
            if token.type == "fence":
                language, *flags = token.info.split()
                self.blocks.append(Block(language, dict(f.partition("=")[::2] for f in flags), token.content))


PAGES = {path.name: Page(path) for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


@pytest.fixture
def pages():
    return PAGES


@pytest.fixture(params=PAGES)
def page(request):
    return PAGES[request.param]
