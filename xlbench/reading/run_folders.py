"""A folder of runs as one table: a run's results, beside what its path says."""

import csv
import hashlib
import io
import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from ..base.errors import InputError
from ..base.options import option
from ..base.provenance import DataSource
from ..base.wording import SHOWN, counted, problems, quoted
from .files import File
from .json_records import Record, flat, is_lm_eval, json_values, records_of
from .lexicon import Lexicon
from .matrices import Opened
from .numbers import looks_numeric
from .read_options import MAX_BYTES, MAX_FILES, MAX_NESTING, NO_ROWS, Options
from .run_paths import by_likeness, by_pattern, pattern_regex
from .text_formats import separator_of
from .text_grid import TextGrid
from .vocabulary import LANGUAGE, words

_TABLE = re.compile(
    r"(?!(\w*config|tokenizer|vocab|\w+_tokens(_map)?|trainer_state|train_results|.*\.index)\.json|samples_)"
    r".*\.(jsonl?|[ct]sv|xlsx|ods|parquet)$",
    re.IGNORECASE,
)
_TRAINER = ("all_results.json", "eval_results.json", "test_results.json", "predict_results.json")
_TRAINER_LOG = re.compile(r"epoch|total_flos|train_loss|.*_(runtime|per_second|samples|time|tokens_seen)")
_DATED = re.compile(r"_\d{4}-\d\d-\d\dT[\d.-]+\.json$")  # as lm-evaluation-harness names its results
_CHECKPOINT = re.compile(r"(?<![^/])checkpoint-\d+/")


def read_runs(folder: Path, options: Options, lexicon: Lexicon) -> tuple[Opened, str]:
    """The table, and the pattern by which the paths were read."""
    if options.sheet is not None:
        raise InputError(f"it is a folder, so {option('sheet')} does not apply.")
    folders, present = _walk(f"{folder}{os.sep}", "checkpoint" in (options.pattern or ""))
    files = _result_files(_tables(present), options.pattern)
    # lm-evaluation-harness's files are mostly settings, which are not kept.
    if sum(_size(f"{folder}{os.sep}{name}") for name in files if not _DATED.search(name)) > MAX_BYTES:
        raise InputError(f"its results are over the limit of {MAX_BYTES // 10**6} MB in all.")
    runs, checksum = _Runs(files, options), hashlib.sha256()
    faults = []
    for name in files:
        try:
            file = File.read(f"{folder}{os.sep}{name}")
            checksum.update(b"%b\0%b\0" % (os.fsencode(name), file.content))
            runs.add(name, file)
        except (InputError, csv.Error) as error:
            faults.append(f"{name}: {error}")
    if faults:
        raise problems(faults[:SHOWN], len(faults), "Repeat the run, or move its file out of the folder.")
    paths, origins, results = zip(*runs.found.values(), strict=True)
    names = list(dict.fromkeys(chain.from_iterable(chain.from_iterable(results))))
    if pattern := options.pattern:
        columns = by_pattern([_DATED.sub(".json", name) for name in origins], pattern, lexicon)
    else:
        columns, pattern = by_likeness(paths, names, lexicon)
    taken = {name.lower() for name in names}
    headings = [f"{name} in path" if name in taken else name for name in columns]
    unassigned = [name for name in names if words(name) and set(words(name)) <= LANGUAGE]
    if len(lacking := {"source", "target"} - {*columns, *taken}) == len(unassigned) == 1:
        [end] = lacking  # the path names one end, so a column called `language` is the other
        for record in chain.from_iterable(results):
            record[f"{end} {unassigned[0]}"] = record.pop(unassigned[0], "")
    rows = [
        (origin, dict(zip(headings, parts, strict=True), **record))
        for origin, records, *parts in zip(origins, results, *columns.values(), strict=True)
        for record in records
    ]
    grid = TextGrid.from_records([row for _, row in rows], origins=["header", *(name for name, _ in rows)])
    notes = [f"Read {counted(len(files), 'file')}, with paths as in {option('pattern', pattern)}."]
    if unread := _unread(folders, present, files):
        notes.append(f"No results were read from {quoted(unread, SHOWN)}.")
    if runs.repeated:
        notes.append(f"Took the latest scores of tasks evaluated again in {quoted(runs.repeated)}.")
    source = DataSource(folder.resolve().name, "local folder", checksum.hexdigest())
    return Opened([grid], source.name, [source], notes), pattern


def _size(path: str) -> int:
    try:
        return os.stat(path).st_size  # noqa: PTH116 (a Path costs more than the call)
    except OSError:
        return 0  # reading it gives the reason


def _walk(root: str, every_checkpoint: bool) -> tuple[list[str], list[str]]:
    """The folders, each ending in a slash, and the files."""
    folders, files, entries, linked = [""], [], 0, {os.path.realpath(root)}
    for parent in folders:
        try:
            with os.scandir(root + parent) as listing:
                found = [entry for entry in listing if entry.name[0] != "." and entry.name != "wandb"]
        except OSError as error:
            raise InputError(f"{parent or 'it'} cannot be read: {error.strerror}.") from None
        entries += len(found)
        if entries > MAX_FILES or parent.count("/") > MAX_NESTING:
            raise InputError(
                f"it is over the limit of {MAX_FILES:,} files or {MAX_NESTING} levels of folders."
            )
        for entry in found:
            if not entry.is_dir():
                files.append(parent + entry.name)
                continue
            if entry.is_symlink():  # such as `latest`, which would count a run twice
                if any(f"{os.path.realpath(entry)}{os.sep}".startswith(seen + os.sep) for seen in linked):
                    continue
                linked.add(os.path.realpath(entry))
            finished = entry.name.startswith("checkpoint-") and any(e.name in _TRAINER for e in found)
            if every_checkpoint or not finished:
                folders.append(f"{parent}{entry.name}/")
    return folders[1:], sorted(files)


def _tables(paths: Iterable[str]) -> list[str]:
    return [path for path in paths if _TABLE.match(path, path.rfind("/") + 1)]


def _result_files(tables: list[str], pattern: str | None) -> list[str]:
    """Trainer's and lm-evaluation-harness's files, or else the commonest kind of table."""
    if not tables:
        raise InputError("it holds no results: no JSON, CSV or other table, in any subfolder.")
    if pattern:
        matches, example = pattern_regex(pattern).search, tables[-1]
        if not (tables := [name for name in tables if matches(_DATED.sub(".json", name))]):
            raise InputError(f"{option('pattern', pattern)} matches none of its files, such as {example!r}.")
    tables = [name for name in tables if "checkpoint-" not in name or not _CHECKPOINT.search(name)] or tables
    kinds = defaultdict(list)
    trained = _trainer_folders(tables)
    for path in tables:
        parent, _, name = path.rpartition("/")
        by_tool = (parent in trained and name.endswith("_results.json")) or bool(_DATED.search(name))
        telling = by_tool or bool(re.search("(?i)result|metric|score|eval", name))
        kinds[by_tool, telling, by_tool or bool(parent), ".json" in name].append(path)
    best = max(kinds, key=lambda kind: (kind[0], kind[1] and len(kinds[kind]) > 1, len(kinds[kind]), kind))
    return sorted(kinds[best], key=lambda name: not name.endswith("all_results.json"))


def _trainer_folders(files: Iterable[str]) -> set[str]:
    return {parent for parent, _, name in (file.rpartition("/") for file in files) if name in _TRAINER}


def _unread(folders: Sequence[str], present: Sequence[str], files: Sequence[str]) -> list[str]:
    """The topmost folders without a result, such as an unfinished run's, and files that may be results."""
    holding = set(map(_parent, files))
    above, level = {""}, holding
    while level := set(map(_parent, level)) - above:
        above |= level
    reached, read = above | holding, set(files)
    others = [name for name in present if name not in read]
    tables = _tables(others)
    # A run's own subfolders hold logs and checkpoints.
    with_tables = {_parent(name) for name in tables if not _CHECKPOINT.search(name)}
    idle = [x for x in folders if x not in reached and (_parent(x) in above or x in with_tables)]
    # Where a run is a file, anything beside it may be one, such as fi.txt or fi.csv.part.
    runs = Counter(_parent(x) for x in files if not x.endswith("_results.json") and not _DATED.search(x))
    beside = [x for x in [*others, *folders] if runs[_parent(x)] > 1 and "readme" not in x.lower()]
    return sorted({*idle, *beside, *(name for name in tables if _parent(name) in reached)} - reached)


def _parent(path: str) -> str:
    return path[: path.rfind("/", 0, -1) + 1]


class _Runs:
    """Each run's path, first file and records. A tool may spread one run over several files."""

    def __init__(self, files: Sequence[str], options: Options) -> None:
        self.found: dict[object, tuple[str, str, list[Record]]] = {}
        self.repeated: list[str] = []
        self._options, self._trained = options, _trainer_folders(files)
        self._combined: dict[str, set[str]] = {}  # the keys of all_results.json that no other file has had
        self._separators: dict[str, str] = {}

    def add(self, name: str, file: File) -> None:
        parent, (stem, _, suffix) = name.rpartition("/")[0], name.rpartition(".")
        if not suffix.lower().startswith("json"):
            self.found[name] = (stem, name, self._rows(file, suffix.lower()))
            return
        values = json_values(file.text(self._options.encoding or json.detect_encoding(file.content)))
        if not any(values):
            raise InputError("it holds no results.")
        if is_lm_eval(values[0]):
            self._add_evaluation(name, values[0])
        elif parent in self._trained and name.endswith("_results.json"):
            scores, split = flat(values[0]), file.name.removesuffix("_results.json")
            [run] = self.found.setdefault(parent, (parent, name, [{}]))[2]
            if not (columns := _trainer_keys(split, tuple(scores))):
                raise InputError("it holds no scores.")
            if split != "all" and (overwritten := self._combined.get(parent)):
                for key in overwritten & scores.keys():
                    del run[key]
                overwritten.difference_update(scores)
            elif split == "all":
                self._combined[parent] = set(columns)
            run |= {column: scores[key] for key, column in columns.items()}
        else:
            self.found[name] = (stem, name, records_of(values, keys_are_rows=False))

    def _add_evaluation(self, name: str, whole: dict[str, Any]) -> None:
        config, [scores] = flat(whole.get("config") or {}), records_of([whole])
        if not scores:
            raise InputError("it holds no results.")
        shots = " ".join(sorted(set(flat(whole.get("n-shot") or {}).values())))
        settings = {"shots": shots, "limit": config.get("limit", "")}
        path, model = _DATED.sub("", name).removesuffix(".json"), str(whole.get("model_name_sanitized", ""))
        path += "" if model in path else f"/{model}"
        key = (path, *settings.values(), config.get("fewshot_seed"))
        [run] = self.found.setdefault(key, (path, name, [settings]))[2]
        if not run.keys().isdisjoint(scores):
            self.repeated.append(name)
        run |= scores

    def _rows(self, file: File, suffix: str) -> list[Record]:
        rows: Iterable[list[str]]
        if suffix in ("csv", "tsv"):
            text = file.text(self._options.encoding)
            if (top := text.lstrip().partition("\n")[0]) not in self._separators:
                self._separators[top] = separator_of(text) or " "
            rows = csv.reader(io.StringIO(text), delimiter=self._separators[top], skipinitialspace=True)
        else:
            rows = (grid.row(i) for grid in file.grids(self._options) for i in range(len(grid.widths)))
        filled = [row for row in rows if any(row)]
        titles = next((i for i, row in enumerate(filled) if sum(map(bool, row)) > 1), 0)
        if len(filled) < titles + 2:
            raise InputError(NO_ROWS)
        header, *body = filled[titles:]
        if fault := _header_fault(tuple(header)):
            raise InputError(fault)
        for row in body:
            if any(row[len(header) :]) or (len(row) < len(header) and suffix in ("csv", "tsv")):
                raise InputError(f"the row {quoted(row)} does not have a cell for each of {quoted(header)}.")
        return [dict(zip(header, row, strict=False)) for row in body]


@lru_cache(100)
def _header_fault(header: tuple[str, ...]) -> str:
    named = [name for name in header if name]
    if len(set(named)) < len(named) or any(map(looks_numeric, named)):
        return f"its first row, {quoted(header)}, does not give each column a name of its own."
    return ""


@lru_cache(1000)
def _trainer_keys(split: str, keys: tuple[str, ...]) -> dict[str, str]:
    """The scores' keys and their columns. test_results.json may have the same keys as eval_results.json."""
    return {
        key: key if split == "all" or f"_{split}_" in f"_{key}_" else f"{split}_{key.removeprefix('eval_')}"
        for key in keys
        if not _TRAINER_LOG.fullmatch(key)
    }
