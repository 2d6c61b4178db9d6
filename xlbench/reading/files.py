"""From a file of any supported format to grids of text."""

import hashlib
import io
import os
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer
import pyarrow as pa

from ..base.errors import InputError, unknown_name
from ..base.options import option
from ..base.provenance import DataSource
from .json_records import json_values, records_of
from .read_options import MAX_BYTES, Options, check_cell_count
from .sheet_areas import check_area, check_sheet_areas
from .text_formats import delimited_grid, is_latex, latex_grid
from .text_grid import TextGrid

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GZIP_SIGNATURE = b"\x1f\x8b"
# In order of preference: a short file's few accents say too little to choose by.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


@dataclass(frozen=True)
class File:
    name: str
    content: bytes

    @classmethod
    def read(cls, path: str | Path) -> "File":
        try:
            with open(path, "rb", buffering=8192) as stream:  # noqa: PTH123 (a Path costs as much as a small file)
                size = os.fstat(stream.fileno()).st_size  # 0 for a pipe
                content = b"" if size > MAX_BYTES else stream.read(size or MAX_BYTES + 1)
        except OSError as error:
            raise InputError(f"it cannot be read: {error.strerror}.") from None
        if max(size, len(content)) > MAX_BYTES:
            raise InputError(f"it is over the limit of {MAX_BYTES // 10**6} MB a file.")
        if not content or content.isspace():
            raise InputError("it is empty.")
        return cls(os.path.basename(path), content)  # noqa: PTH119

    @property
    def source(self) -> DataSource:
        return DataSource(self.name, "local file", hashlib.sha256(self.content).hexdigest())

    def archive(self) -> zipfile.ZipFile:
        """The content as a zip file, which workbooks and npz files are, unless it unpacks to too much."""
        archive = zipfile.ZipFile(io.BytesIO(self.content))
        if sum(member.file_size for member in archive.infolist()) > 5 * MAX_BYTES:
            raise InputError(f"it unpacks to over the limit of {5 * MAX_BYTES // 10**6:,} MB.")
        return archive

    def grids(self, options: Options) -> list[TextGrid]:
        """One grid, or one for each sheet. The content tells the format, whatever the file is called."""
        if self.content.startswith(_WORKBOOK_SIGNATURES):
            return list(self._sheets(options.sheet))
        if options.sheet is not None:
            raise InputError(f"it is not a workbook, so {option('sheet')} does not apply.")
        if self.content.startswith(b"PAR1"):
            return [self._parquet()]
        text = self.text(options.encoding)
        if re.match(r'\s*(\[\s*)?\{\s*"|\s*\[\s*\[', text):
            return [TextGrid.from_records(records_of(json_values(text, check_keys=True)))]
        if is_latex(text[:100_000]):
            return [latex_grid(text)]
        return [delimited_grid(text)]

    def text(self, encoding: str | None) -> str:
        if encoding:
            try:
                text = self.content.decode(encoding)
            except (LookupError, UnicodeError) as error:
                raise InputError(f"it cannot be read as {encoding}: {error}.") from None
        else:
            matches = charset_normalizer.from_bytes(self.content, cp_isolation=_ENCODINGS, threshold=10)
            text = str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=""))
        if not text or "\0\0" in text[:1000] or self.content.startswith(_GZIP_SIGNATURE):
            raise InputError("it is not text, a workbook or Parquet. Unpack it, or save it as CSV.")
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    def _sheets(self, wanted: str | None) -> Iterator[TextGrid]:
        from python_calamine import CalamineError, CalamineWorkbook

        try:
            members = self.archive().namelist() if self.content.startswith(b"PK") else []
            has_merges = "content.xml" not in members  # calamine cannot read OpenDocument's
            if members:
                check_sheet_areas(self.archive())
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(self.content))
            names = workbook.sheet_names
            if wanted is not None:
                same = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
                if not same:
                    raise unknown_name("sheet", wanted, names)
                names = [wanted] if wanted in same else same[:1]
            for name in names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=has_merges)
                check_cell_count(sheet.total_height * sheet.total_width)
                if not members and sheet.end:  # .xls, whose small sheets are safe to load
                    check_area(sheet.end[0] + 1, sheet.end[1] + 1, len(self.content))
                rows = [[_cell_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
                for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
                    for row in rows[top + 1 : bottom + 1]:
                        row[left : left + 1] = rows[top][left : left + 1]
                yield TextGrid.from_rows(rows, unit="row", sheet=name)
        except (CalamineError, zipfile.BadZipFile, OSError) as error:
            raise InputError(f"it cannot be read as a workbook ({error}). Save it again.") from None

    def _parquet(self) -> TextGrid:
        from pyarrow import parquet

        try:
            file = parquet.ParquetFile(pa.BufferReader(self.content))
            check_cell_count(file.metadata.num_rows * file.metadata.num_columns)
            return TextGrid.from_frame(file.read().to_pandas())
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"it cannot be read as Parquet ({error}).") from None


def _cell_text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
