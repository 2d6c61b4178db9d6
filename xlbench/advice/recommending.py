"""`xlbench recommend`: which source to train on for one target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from ..base.errors import InputError, Unavailable, unknown_name
from ..base.notes import note
from ..base.options import option
from ..base.wording import listed
from ..catalog.methods import Method
from ..core.matrix import Matrix
from ..harness.session import Harness, MatrixLike, MethodLike, Setup, harness_for
from ..languages import Language, try_resolve
from ..languages.kinship import Kinship
from ..scoring.fitting import INTERVAL_LEVEL
from .estimates import Estimates, Limits, estimate, limits_of, within
from .named_languages import Labels, look_up, mapping, note_mappings, split_labels, titled, with_languages
from .reasons import reasons
from .trust import coverage, evidence, track_record
from .wanted_pairs import WantedPairs, measured_values

USUAL_TOP = 10


@dataclass(frozen=True, eq=False)
class Recommendation:
    """The table of `recommend`, with paragraphs on what it ranks and on how far to trust it."""

    table: pd.DataFrame
    heading: Sequence[str]
    remarks: Sequence[str]


def recommend(target: str, matrix: MatrixLike | None = None, **options: Any) -> pd.DataFrame:
    """Rank the sources for `target`, in the matrix's own units. The options are those of `recommendation`.

    `measured` is the measured score, or NaN. Where there is one, `predicted`, `low` and `high` equal it.
    """
    found = recommendation(target, matrix, **options)
    note(*found.heading, *found.remarks)
    return found.table


def recommendation(
    target: str,
    matrix: MatrixLike | None = None,
    *,
    task: str | None = None,
    candidates: Labels = (),
    top: int | None = None,
    method: MethodLike | None = None,
    limits: Limits | None = None,
    seed: int = 0,
    reading: Mapping[str, Any] | None = None,
    harness: Harness | None = None,
    **setup: Unpack[Setup],
) -> Recommendation:
    """The table of `recommend`, with the paragraphs that explain it.

    task: picks a registered matrix, if none is given.
    candidates: the sources to choose among, in the matrix or not; by default the matrix's own.
    top: how many to return; by default ten, or all of `candidates`.
    limits: the least and the greatest possible score, if the metric's name does not imply them.
    """
    if top is not None and top < 1:
        raise InputError(f"{option('top')} must be at least 1.")
    harness, reading, target = harness_for(harness, setup), reading or {}, target.strip()
    advisor = harness.method(harness.catalog.defaults.advisor if method is None else method)
    loaded = _matrix(harness, matrix, task, reading)
    limits = limits_of(loaded, limits)
    named = split_labels(candidates, loaded)
    if len(candidates) and not named:
        raise InputError(f"{option('candidates')} names no language.")
    found = look_up([target, *named], loaded.languages, reading.get("label"))
    language = _one_target(target, found[target], loaded)
    usual = [loaded.languages[i] for i in np.flatnonzero(WantedPairs.of(loaded).is_source)]
    spelling = _candidates(target, language, found, named, usual)

    larger = with_languages(loaded, [language, *spelling])
    position = {each: i for i, each in enumerate(larger.languages)}
    # Reasons compare a source with all the others, so those are predicted even when not asked about.
    pool = sorted(
        {*spelling, *(each for each in usual if each.key != language.key)}, key=position.__getitem__
    )
    sources, column = np.array([position[each] for each in pool]), position[language]
    cells = (sources, np.full(len(sources), column))
    estimates = estimate(harness, larger, advisor, cells, seed, explain=True)
    measured = measured_values(larger, *cells)
    values = np.full((3, len(pool)), np.nan) if advisor.ranks_only else estimates.in_units(larger)
    values = np.where(np.isnan(measured), values, measured)
    ranked = _order(larger, advisor, estimates.values[0], values[0], measured)
    shown = [i for i in ranked.tolist() if pool[i] in spelling][: top or (None if named else USUAL_TOP)]

    kin = Kinship.of(larger.languages)
    predicted, low, high = within(limits, values[:, shown])
    table = pd.DataFrame(
        {
            "rank": np.arange(len(shown)) + 1,
            "source": [spelling[pool[i]] for i in shown],
            "name": [pool[i].name for i in shown],
            "glottocode": [pool[i].glottocode for i in shown],
            "predicted": predicted,
            "low": low,
            "high": high,
            "measured": measured[shown],
            "reasons": np.array(reasons(larger, kin, sources, column, estimates.parts))[shown].tolist(),
            "target": target,
            "matrix": loaded.name,
        }
    )
    seen = estimates.trained_on
    record = track_record(harness, loaded, advisor, seen, column, seed)
    known = f"{evidence(larger, kin, column)} {coverage(harness, larger, advisor, seen, column)}"
    remarks = [
        _legend(table, advisor, estimates),
        f"Trust: {record}",
        f"Known about {target}: {known.strip()}",
    ]
    if matrix is None:
        others = [name for name, used in harness.catalog.defaults.tasks.items() if used != loaded.name]
        remarks.append(
            f"The best source depends on the task. Others, with {option('task')}: {', '.join(others)}."
        )
    return Recommendation(table, _heading(target, language, loaded), remarks)


def _matrix(
    harness: Harness, matrix: MatrixLike | None, task: str | None, reading: Mapping[str, Any]
) -> Matrix:
    tasks = harness.catalog.defaults.tasks
    task = task.strip().lower() if task else None
    if matrix is not None:
        loaded = harness.matrix(matrix, reading)
        if task and task != loaded.info.task:
            raise InputError(
                f"{loaded.name} is not a matrix of the task {task}. "
                f"Give {option('task')} or {option('matrix')} alone."
            )
        return loaded
    if task and task not in tasks:
        raise unknown_name("task", task, tasks)
    task = task or next(iter(tasks))
    try:
        return harness.matrix(tasks[task], reading)
    except Unavailable as error:
        raise Unavailable(f"The task {task} rests on {error}") from error


def _one_target(label: str, matches: Sequence[Language], matrix: Matrix) -> Language:
    """Of several varieties, the one that was measured as a target, in the language's usual form."""
    options, asked = list(matches), try_resolve(label)
    targets = {matrix.languages[i] for i in np.unique(matrix.target)}
    options = [each for each in options if each in targets] or options
    for fact in ("key", "script") if asked else ():
        options = [each for each in options if getattr(each, fact) == getattr(asked, fact)] or options
    if len(options) > 1:
        choices = listed((each.label for each in options), 12)
        raise InputError(f"{label} could be any of {choices} in {matrix.name}. Name one of them.")
    return options[0]


def _candidates(
    label: str,
    target: Language,
    found: Mapping[str, Sequence[Language]],
    named: Sequence[str],
    usual: Sequence[Language],
) -> dict[Language, str]:
    """Each source to be ranked, as the user spelt it. The target's other varieties count only if named."""
    spelling: dict[Language, str] = {} if named else {each: each.label for each in usual}
    note_mappings({name: found[name] for name in named})
    for name in named:
        for each in found[name]:
            spelling.setdefault(each, name if len(found[name]) == 1 else each.label)
    named_alone = {found[name][0] for name in named if len(found[name]) == 1} - {target}
    itself = [each for each in spelling if each.key == target.key and each not in named_alone]
    if worth_saying := [spelling[each] for each in itself if named or each != target]:
        note(f"Left out {listed(worth_saying)}: the same language as {label}.")
    if len(itself) == len(spelling):
        raise InputError(
            f"There is no source to rank besides {label} itself. Name some with {option('candidates')}."
        )
    return {each: spelt for each, spelt in spelling.items() if each not in itself}


def _order(matrix: Matrix, method: Method, scores: Floats, values: Floats, measured: Floats) -> Ints:
    """Best first. The method's `scores` settle ties among `values`."""
    sign = -1 if matrix.info.higher_is_better else 1
    if not method.ranks_only:
        return np.lexsort((-scores, sign * values))
    # A ranker's numbers cannot be set against scores, so measured sources only trade places among themselves.
    order = np.argsort(-scores, kind="stable")
    places = np.flatnonzero(np.isfinite(measured[order]))
    order[places] = order[places][np.argsort(sign * measured[order[places]], kind="stable")]
    return order


def _heading(label: str, target: Language, matrix: Matrix) -> list[str]:
    info = matrix.info
    facts = [f"task: {info.task or 'not stated'}", f"model: {info.model or 'not stated'}"]
    facts.append(f"metric: {info.metric}, {'higher' if info.higher_is_better else 'lower'} is better")
    if info.ranks_only:
        facts.append("it holds only ranks within each target, so nothing here says how large a gain is")
    asked = titled(target) if target.label == label else label
    about = f"{matrix.name}: {info.description}" if info.description else matrix.name
    return [
        f"Sources for {asked}, best first. {mapping(label, [target])}".strip(),
        f"{about} ({'; '.join(facts)}).",
    ]


def _legend(table: pd.DataFrame, method: Method, estimates: Estimates) -> str:
    measured = table["measured"].notna()
    if measured.all():
        numbers = "All these scores were measured."
    elif method.ranks_only:
        numbers = f"{method.name} orders sources and predicts no scores."
    else:
        level = (
            f"with {INTERVAL_LEVEL:.0%} intervals"
            if len(estimates.values) == 3
            else "which gives no intervals"
        )
        which = "Scores not marked as measured" if measured.any() else "Scores"
        numbers = f"{which} are predicted by {method.name}, {level}."
    if table["predicted"].dropna().duplicated().any():
        numbers += f" Equal scores are in the order that {method.name} expects."
    if estimates.parts is None:
        return f"{numbers} The reasons are facts about each pair: {method.name} does not explain itself."
    return f"{numbers} The reasons are what sets a source apart in the model of {method.name}."
