"""A report: sections of sentences, tables and figures, as one HTML page and as files for a paper."""

from base64 import b64encode
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from ..display.figures import figure_bytes, shown_width
from .tables import numeric_columns, render, text_rows
from .web import glossary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PAGE = "report.html"
MOST_ROWS = 500  # on the page; the files have all
TABLE_FORMATS, FIGURE_FORMATS = {"csv": "CSV", "tex": "LaTeX"}, {"pdf": "PDF", "png": "PNG"}


def fill_template(path: str, **values: object) -> str:
    """`path` starts at this package. Values are escaped."""
    from jinja2 import Environment, PackageLoader, StrictUndefined  # printing a table must not wait for it

    templates = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return templates.get_template(path).render(values)


def file_names(tables: Iterable[str] = (), figures: Iterable[str] = (), page: str = PAGE) -> list[str]:
    """What `Report.files` will hold, for an `OutputFolder` made before the work."""
    names = [f"{name}.{suffix}" for name in tables for suffix in TABLE_FORMATS]
    return [page, *names, *(f"{name}.{suffix}" for name in figures for suffix in FIGURE_FORMATS)]


@dataclass(frozen=True)
class Paragraph:
    kind = "text"
    text: str


@dataclass(frozen=True)
class Bullets:
    kind = "bullets"
    items: tuple[str, ...]


@dataclass(frozen=True)
class Terms:
    kind = "terms"
    meanings: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class TableBlock:
    kind, formats = "table", TABLE_FORMATS
    name: str | None
    frame: pd.DataFrame
    caption: str
    folded: bool

    @property
    def numeric(self) -> list[bool]:
        return numeric_columns(self.frame)

    @property
    def rows(self) -> list[list[str]]:
        return text_rows(self.frame.head(MOST_ROWS))[1:]

    def files(self) -> dict[str, str]:
        return {
            f"{self.name}.csv": render(self.frame, "csv"),
            f"{self.name}.tex": render(self.frame, "latex"),
        }


@dataclass(frozen=True, eq=False)
class Picture:
    kind, formats = "picture", FIGURE_FORMATS
    name: str | None
    figure: "Figure"
    caption: str

    @cached_property
    def png(self) -> bytes:
        return figure_bytes(self.figure, "png")

    @property
    def uri(self) -> str:
        return "data:image/png;base64," + b64encode(self.png).decode()

    @property
    def width(self) -> int:
        return shown_width(self.png)

    def files(self) -> dict[str, bytes]:
        return {f"{self.name}.pdf": figure_bytes(self.figure, "pdf"), f"{self.name}.png": self.png}


@dataclass
class Section:
    heading: str
    blocks: list[Paragraph | Bullets | Terms | TableBlock | Picture] = field(default_factory=list)


class Report:
    """A page of text, tables and figures.

    Add blocks in reading order. Everything given is plain text, and is escaped.

    The `name` of a table or figure is the stem of its files; None keeps it to the page.
    """

    def __init__(self, title: str, subtitle: str = "") -> None:
        self.title, self.subtitle = title, subtitle
        self.sections = [Section("")]

    def section(self, heading: str) -> None:
        self.sections.append(Section(heading))

    def text(self, *paragraphs: str) -> None:
        self.sections[-1].blocks += map(Paragraph, paragraphs)

    def bullets(self, items: Iterable[str]) -> None:
        self.sections[-1].blocks.append(Bullets(tuple(items)))

    def terms(self, names: Iterable[str], own: Mapping[str, str] | None = None) -> None:
        """Define metrics, views and other terms of the leaderboard's glossary, then the report's `own`."""
        known = glossary.TERMS | glossary.VIEWS | glossary.METRICS
        self.sections[-1].blocks.append(Terms({**{name: known[name] for name in names}, **(own or {})}))

    def table(
        self, name: str | None, frame: pd.DataFrame, caption: str = "", *, folded: bool = False
    ) -> None:
        """The index is not shown. A `folded` table opens at a click on its caption."""
        self.sections[-1].blocks.append(TableBlock(name, frame, caption, folded))

    def figure(self, name: str | None, figure: "Figure", caption: str = "") -> None:
        self.sections[-1].blocks.append(Picture(name, figure, caption))

    def html(self, *, linked: bool = False) -> str:
        """One page that needs no other file, no script and no network. If `linked`, it links to `files`."""
        return fill_template("templates/report.html", report=self, most_rows=MOST_ROWS, linked=linked)

    def files(self, page: str = PAGE) -> dict[str, str | bytes]:
        """For `OutputFolder.write`: the page, each table as CSV and LaTeX, each figure as PDF and PNG."""
        files: dict[str, str | bytes] = {page: self.html(linked=True)}
        for block in (block for section in self.sections for block in section.blocks):
            if isinstance(block, TableBlock | Picture) and block.name:
                own = block.files()
                if files.keys() & own:
                    raise ValueError(f"The report has two {block.kind}s named {block.name!r}.")
                files.update(own)
        return files
