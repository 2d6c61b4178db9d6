"""A user's folder of text files, each named by a language label."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from xlbench import DataSource, InputError, Language, digest, listed, try_resolve

from .corpus import CodedCorpus, CorpusText, common_size, tidy

MAX_CHARACTERS = 1_000_000  # read from each file


class Folder(CodedCorpus):
    unit = "characters"
    min_size = 512

    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise InputError(
                f"corpus {str(path)!r} is not udhr, sib-200, wikipedia or a folder of text files."
            )
        self.title = f"folder {path.resolve().name}"
        self.files: dict[str, Path] = {}
        for file in sorted(path.iterdir()):
            is_text = file.is_file() and file.suffix.lower() in (".txt", "") and not file.name.startswith(".")
            if is_text and (other := self.files.setdefault(file.stem.casefold(), file)) != file:
                raise InputError(f"{other} and {file} have the same label. Keep one of them.")
        if not self.files:
            raise InputError(f"{path} has no text files. Name each by its language, as in eng.txt.")

    @cached_property
    def languages(self) -> dict[str, Language]:
        """By file name, the language of each file whose name is one."""
        found = {file.name: try_resolve(file.stem) for file in self.files.values()}
        return {name: language for name, language in found.items() if language}

    def text(self, language: Language) -> CorpusText | None:
        if file := self.files.get(language.label.casefold()):
            return CorpusText(file.name, _read(file))
        return super().text(language)

    def names(self, code: str) -> Sequence[str]:
        return [name for name, language in self.languages.items() if language.iso639_3 == code]

    def read(self, name: str) -> Sequence[str]:
        return _read(self.files[Path(name).stem.casefold()])

    def sample_size(self, texts: Sequence[CorpusText]) -> int:
        """From the whole folder, so that it does not depend on which languages are compared."""
        lengths = {text.name: len(text.units) for text in texts}
        lengths |= {name: len(self.read(name)) for name in self.languages if name not in lengths}
        return common_size(lengths.values())

    def sources(self, texts: Sequence[CorpusText]) -> list[DataSource]:
        return [DataSource(self.title, "own folder", self.fingerprint())]

    def notes(self) -> list[str]:
        others = [file.name for file in self.files.values() if file.name not in self.languages]
        return [f"Not named by a known language: {listed(others, 8)}."] if others else []

    def fingerprint(self) -> str:
        return digest({file.name: digest(_head(file)) for file in self.files.values()})


def _head(file: Path) -> bytes:
    """At least the bytes that `_read` decodes."""
    with _readable(file), file.open("rb") as stream:
        return stream.read(4 * (MAX_CHARACTERS + 1))


def _read(file: Path) -> str:
    with _readable(file), file.open(encoding="utf-8-sig") as stream:
        return tidy(stream.read(MAX_CHARACTERS))


@contextmanager
def _readable(file: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise InputError(
            f"{file} is not UTF-8 text. Save it as UTF-8, or move it out of the folder."
        ) from error
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from error
