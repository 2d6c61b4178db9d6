"""The fields of a matrix's TOML file."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from ..base.downloads import Download
from ..base.tomlfiles import Strict

Fact = Literal["name", "iso639_3", "glottocode", "script", "script_group", "family", "wikipedia_articles"]


class Identity(Strict):
    """What a label stands for: a code, and any facts to pin over the language table's."""

    code: str | None = None
    name: str | None = None
    iso639_3: str | None = None
    glottocode: str | None = None
    script: str | None = None
    script_group: str | None = None
    family: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    wikipedia_articles: int | None = None


def _from_code(value: object) -> object:
    return {"code": value} if isinstance(value, str) else value


class Located(Strict):
    """A file beside the TOML file, or a pinned download."""

    file: str | None = None
    url: str | None = Field(None, pattern="^https?://")
    sha256: str | None = Field(None, pattern="^[0-9a-f]{64}$")
    encoding: str | None = None

    @model_validator(mode="after")
    def _is_one_place(self) -> Self:
        if (self.file is None) == (self.url is None):
            raise ValueError("give either `file` or `url`")
        if self.url and not self.sha256:
            raise ValueError("a `url` needs its `sha256`, as sha256sum prints it")
        return self

    @property
    def download(self) -> Download | None:
        return Download(self.url, self.sha256) if self.url and self.sha256 else None

    def path(self, folder: Path) -> Path:
        """For a TOML file in `folder`. A download is fetched."""
        return self.download.path() if self.download else folder / Path(self.file or "").expanduser()


class LanguageTable(Located):
    """A second file with a row for each label: its code, its pinned facts, or features."""

    label: str
    code: str | None = None
    facts: tuple[Fact, ...] = ()
    features: dict[str, str] = Field(default_factory=dict)  # a feature's name, and its column


class MatrixSpec(Located):
    name: str | None = None
    description: str = ""
    study: str = ""
    task: str = ""
    model: str = ""
    metric: str | None = None
    license: str = ""
    citation: str = ""
    sheet: str | None = None
    table: int | str | None = None
    pattern: str | None = None
    rows: Literal["source", "target"] | None = None
    source: str | None = None
    target: str | None = None
    score: str | None = None
    where: dict[str, str | bool | int | float] = Field(default_factory=dict)
    repeats: tuple[str, ...] = ()
    lower_is_better: bool | None = None
    transform: Literal["log", "none"] | None = None
    ranks_only: bool = False
    features: tuple[str, ...] = ()
    label_pattern: str | None = None
    unwrap: bool = False
    labels: dict[str, Annotated[Identity, BeforeValidator(_from_code)]] = Field(default_factory=dict)
    languages: tuple[str, ...] = ()
    fallbacks: bool = True
    tables: tuple[LanguageTable, ...] = ()

    @field_validator("label_pattern")
    @classmethod
    def _has_a_group(cls, pattern: str) -> str:
        try:
            groups = re.compile(pattern).groups
        except re.error as error:
            raise ValueError(f"not a regular expression: {error}") from None
        if not groups:
            raise ValueError("put a group, in brackets, around the language")
        return pattern
