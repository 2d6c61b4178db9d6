"""The parts of an axis's labels as columns like any other: to list, to choose from and to score."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from ..base.errors import InputError, unknown_name
from ..base.options import option
from ..base.wording import quoted
from .cells import Cells
from .headed_table import HeadedTable, canonical
from .label_parts import Splits
from .questions import Question
from .read_options import Options
from .text_grid import clean
from .vocabulary import first_of_pair, rows_in_corner, score_names, words


@dataclass(frozen=True)
class Axis:
    column: int | None  # None for the header
    splits: Splits
    ends: Mapping[str, int]  # for `source`, `target` or both: which of a label's languages that is

    def part(self, name: str) -> dict[str, str]:
        """Each label's value, or nothing if no label has such a part."""
        values = {label: split.parts.get(name.lower(), "") for label, split in self.splits.items()}
        return values if any(values.values()) else {}

    def only(self, labels: Collection[str]) -> "Axis":
        return replace(self, splits={label: self.splits[label] for label in labels})


@dataclass(frozen=True)
class Selection:
    """The rows and labels of a table that are still to be read."""

    table: HeadedTable
    axes: Sequence[Axis]

    def values(self, name: str) -> list[str]:
        """What the column or part called `name` holds. One that is the same throughout gives way."""
        table, ends = self.table, [axis.column for axis in self.axes]
        parts = [list(dict.fromkeys(axis.part(name).values())) for axis in self.axes]
        if table.matching(name) and not (any(parts) and table.matching(name)[0] in ends):
            parts.insert(0, table.labels(table.column(name, option("where"))).folded().used)
        if not any(parts):
            known = {name for axis in self.axes for split in axis.splits.values() for name in split.parts}
            raise unknown_name("column", name, {*filter(None, table.names), *known})
        return next((values for values in parts if len(values) > 1), max(parts, key=len))

    def where(self, name: str, value: object) -> "Selection":
        """With the given value, which can be a shell-style pattern."""
        table, wanted, axes = self.table, str(value).strip(), list(self.axes)
        if table.matching(name):
            labels = table.labels(table.column(name, option("where")))
            if same := _matching(labels.distinct, wanted):
                return self._rows(table.keep(labels.among(same)), axes)
        for i, axis in enumerate(axes):
            if same := _matching((part := axis.part(name)).values(), wanted):
                axes[i] = axis.only([label for label in part if part[label] in same])
                if axis.column is not None:
                    table = table.keep(table.labels(axis.column).among(set(axes[i].splits)))
        if all(new is old for new, old in zip(axes, self.axes, strict=True)):
            raise InputError(f"no row has {name}={wanted}. That column has {quoted(self.values(name), 12)}.")
        return self._rows(table, axes)

    @staticmethod
    def _rows(table: HeadedTable, axes: list[Axis]) -> "Selection":
        for i, axis in enumerate(axes):
            if axis.column is not None:
                axes[i] = axis.only([x for x in table.labels(axis.column).distinct if x in axis.splits])
        return Selection(table, axes)

    def check_one_task(self) -> None:
        """Two tasks can have other languages, or spell them differently, so that no pair would clash."""
        for axis in self.axes:
            if (
                len(tasks := list({canonical(task): task for task in axis.part("task").values()}.values()))
                > 1
            ):
                raise Question(
                    f"its labels differ in 'task' ({quoted(tasks)}). Choose one, as in "
                    f"{option('where', {'task': tasks[0]})}; read each with {option('by', 'task')}; or join "
                    f"them with {option('where', {'task': '*'})}.",
                    where={"task": tasks[0]},
                )

    def unwrapped(self, cells: Cells) -> Cells:
        """With languages in place of labels, and the labels' other parts beside the table's columns."""
        ends, parts, aside = {"source": cells.source, "target": cells.target}, [], []
        for axis in self.axes:
            labels = ends[next(iter(axis.ends))]
            for name in ("task", "split", "metric", "seed"):
                if part := axis.part(name):
                    parts.append((name, labels.renamed([part.get(label, "") for label in labels.distinct])))
            for end, position in axis.ends.items():
                inner = {label: split.languages[position] for label, split in axis.splits.items()}
                ends[end] = labels.renamed([inner.get(label, label) for label in labels.distinct])
                aside += [(x, inner[x]) for x in labels.used if inner.get(x, x) != x and len(axis.ends) == 1][
                    :1
                ]
        examples = " and ".join(f"{label!r} as {language!r}" for label, language in dict(aside).items())
        notes = [*cells.notes, *[f"Read {examples}, and the other labels likewise."] * bool(aside)]
        return replace(cells, source=ends["source"], target=ends["target"], parts=parts, notes=notes)


def _matching(cells: Collection[str], wanted: str) -> set[str]:
    same = {cell for cell in cells if canonical(cell) == canonical(clean(wanted))}
    return same if same and "*" not in wanted else {cell for cell in cells if fnmatchcase(cell, wanted)}


def one_score(names: Sequence[str], among: Sequence[str]) -> str:
    """The one of `names` that is a score. `among` are all the names that the user could choose."""
    if len(choices := score_names(names)) == 1:
        return choices[0]
    if choices:
        message = (
            f"any of {quoted(choices, 12)} could be the score. Choose one with {option('score', 'COL')}."
        )
        raise Question(message, score=choices[0])
    raise InputError(
        f"none of {quoted(filter(None, among), 12)} looks like a score. Add {option('score', 'COL')}."
    )


def scored_columns(header: Axis, score: str | None) -> tuple[Axis, str]:
    """The header's labels that hold the score, and the name of its metric if they give one."""
    metrics = {label: split.parts.get("metric", "") for label, split in header.splits.items()}
    names = list(dict.fromkeys(metric or "score" for metric in metrics.values()))
    if not any(split.parts for split in header.splits.values()):
        if score is not None:
            raise InputError(f"its header names no metric, so {option('score')} does not apply.")
        return header, ""
    if score is None:
        score = names[0] if len(names) == 1 else one_score(names, names)
    asked = set(words(score))
    exact = [label for label, metric in metrics.items() if set(words(metric or "score")) == asked]
    # `eval/f1` names `eval/de_f1`, and `acc` names `xnli_acc_de` unless there is an `acc_de`.
    wider = [label for label in metrics if asked <= set(words(label))]
    if not (chosen := exact or [x for x in wider if set(words(metrics[x])) <= asked] or wider):
        raise unknown_name(f"value of {option('score')}", score, names)
    found = {metrics[label] for label in chosen}
    return header.only(chosen), found.pop() if len(found) == 1 else score


def pair_order(splits: Splits, name: str, options: Options) -> tuple[dict[str, int], str]:
    """Which of a pair's languages is the source, and a phrase on that. `name` heads the pairs."""
    example = next(iter(splits))
    stated = {first_of_pair(*split.frame) for split in splits.values()}
    by_name = rows_in_corner(re.sub("[-_]", "/", name)) if len(words(name)) > 1 else None
    if not (first := options.rows or by_name or (stated.pop() if len(stated) == 1 else None)):
        raise Question(
            f"nothing says whether the first language of {example!r} is trained on or evaluated. "
            f"Add {option('rows', 'source')} or {option('rows', 'target')}.",
            rows="source",
        )
    ends = {"source": int(first != "source"), "target": int(first == "source")}
    return ends, f"pairs such as {example!r} have the {first} first"
