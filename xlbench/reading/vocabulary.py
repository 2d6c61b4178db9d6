"""What the usual names of columns, rows and corner cells mean."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A word of the first pair outranks one of the second: `transfer_to` is a target.
_ROLES = (
    {"source": _set("source src from donor"), "target": _set("target tgt trg tar to recipient")},
    {
        "source": _set(
            "train training trained transfer aux auxiliary finetune finetuned finetuning ft parent"
        ),
        "target": _set("test testing tested eval evaluation evaluated task pred child"),
    },
)
LANGUAGE = _set("lang language lng code iso glottocode")
_HEADING_FILLERS = LANGUAGE | _set("on set data file treebank name id param config arg tag")
ERROR_METRICS = _set("perplexity ppl loss error err wer cer ter nll bpb bpc entropy mse rmse mae rank")
SHARES = _set(
    "accuracy acc f1 f bleu spbleu sacrebleu chrf meteor rouge las uas em exact mrr precision recall auc"
)
_UNNAMED = _set("score value result performance mean avg average")
METRICS = ERROR_METRICS | SHARES | _UNNAMED | _set("comet bleurt ndcg bts")
SPREADS = _set("std stdev stddev stderr sd se sem ci var variance deviation low high lower upper min max")
REPEATS = _set("seed run repeat repetition rep replicate replication trial fold restart attempt")
BOOKKEEPING = _set(
    "id index idx unnamed no nr row date time timestamp created updated duration elapsed "
    "note comment remark job host hostname uuid user uri"
)
_NUMBERING = _set("id index idx no nr")
_SPEEDS = _set("runtime second flo")  # even `steps_per_second` is no setting
SIZES = _set("size n num count number token sentence example sample speaker len length")
CONDITIONS = _set(
    "task model metric measure dataset corpus benchmark split setting setup method system config condition "
    "experiment variant domain encoder architecture checkpoint epoch step shot k lr layer size state status"
)
# These are also language codes, or would pass for them.
TASKS = _set("ner pos nli dep mt qa sa el lm mlm asr srl sts lid re")
_SPLITS = _set("train dev val valid validation test eval predict")
TASKS_AND_SPLITS = TASKS | _SPLITS | {"all"}
_FALLS = _set("reduction decrease drop")
_GAINS = _FALLS | _set("gain improvement")
_TURNED_ROUND = _GAINS | _set("neg negative negated minus inverse reciprocal")
_SAYS_BETTER = re.compile(r"(?i)(?:(?P<lower>lower|smaller)|higher|larger)[\W_]*(?:is|the)?[\W_]*better")
# These give a score's direction, but do not make a column the score.
_LIKE_AN_ERROR = re.compile(
    r"\b(distance|regret|eer|mwer|metricx|xent|ece|brier|bit per \w+|(dev|val|test|eval)(loss|ppl))\b"
)
_RANK_AS_QUALIFIER = re.compile(r"rank (correlation|\d+ acc)")
_COMPLEMENT = re.compile(r"(?:^|\()1(?:00)? ?[-−] ?[^\W\d]")  # 1-WER
_BESIDE_THE_SCORE = _set(
    "loss baseline random majority chance train dev val valid validation source src similarity p standard"
)
_CHANGES = _GAINS | _set("log ln delta diff difference change δ")
_SUMMARIES = _set("avg average mean median total subtotal overall macro stdev stddev variance")
_MEASURED = METRICS | SPREADS | SIZES | _SPEEDS | {"time"}
_FRAME_FILLERS = LANGUAGE | _set("metrics results summary none ud to 2 csv json jsonl conllu")
# Beside a language in a label, these are no part of it.
NOT_LANGUAGES = frozenset(
    word
    for word in _MEASURED | _SUMMARIES | TASKS_AND_SPLITS | REPEATS | _set("src tgt")
    if not word.isalpha() or word[2:]
)
# These are codes, but in a label they are words, unless other codes stand in the same place.
SHORT_WORDS = TASKS_AND_SPLITS | _set("id no to on in per the and for new old raw top log pre gen aux trg")


@lru_cache(maxsize=1 << 14)
def words(name: str) -> list[str]:
    """The lower-case words of a name, in the singular: `trainLangs` gives train and lang."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|\d)", " ", name).lower()
    return [re.sub(r"(?<=\w\w[^su])s$", "", word) for word in re.findall(r"[^\W_]+", spaced)]


def mentions(name: str, vocabulary: frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(words(name))


def role(name: str) -> str | None:
    """The end of a pair, source or target, that the name speaks of."""
    for roles in _ROLES:
        found = [end for end, vocabulary in roles.items() if mentions(name, vocabulary)]
        if found:
            return found[0] if len(found) == 1 else None
    return None


def heading_role(cell: str) -> str | None:
    """The role of a heading like `Target language`, which says nothing else."""
    rest = [word for word in words(cell) if not role(word) and word not in _HEADING_FILLERS]
    return None if rest else role(cell)


def is_plain_role(name: str) -> bool:
    return all(role(word) or word in LANGUAGE for word in words(name))


def other_end(end: str) -> str:
    return "target" if end == "source" else "source"


def rows_in_corner(corner: str) -> str | None:
    """What the rows are, by a corner cell such as `train/test`, `target\\source` or `test → train ↓`."""
    marked = re.sub(r"(?i)\brows?\b", "↓", re.sub(r"(?i)\bcol(umn)?s?\b|-+>", "→", corner))
    parts = re.split(r"[\\/|,;→↓╲]| - |\b(?:to|vs|x)\b", marked)
    ends = [end for part in parts if (end := role(part))]
    if len(ends) < 2:  # a lone heading must say nothing else: `Test F1` is about the cells
        named = [word for word in words(re.sub(r"\(.*\)", "", marked)) if word not in _HEADING_FILLERS]
        ends = [end for word in named if (end := role(word))]
        if len(ends) < len(named) or ("task" in named and len(named) > 1):
            return None
    arrows = re.findall("[→↓]", marked)
    if len(ends) == 1:
        return other_end(ends[0]) if arrows == ["→"] else ends[0] if len(arrows) < 2 else None
    if len(ends) != 2 or ends[0] == ends[1]:
        return None
    if len(set(arrows)) == 2:
        return ends[arrows.index("↓") > 0]
    for part in re.split(r"[\\/|,;]", marked):
        if (end := role(part)) and (arrow := re.search("[→↓]", part)):
            return end if arrow[0] == "↓" else other_end(end)
    return ends[0]


def is_repeat(name: str) -> bool:
    return mentions(name, REPEATS) and not mentions(name, METRICS | {"name"})


def is_bookkeeping(name: str) -> bool:
    """A column that numbers, dates or annotates the rows."""
    notes = mentions(name, BOOKKEEPING) and not mentions(name, CONDITIONS | METRICS)
    return not words(name) or notes or mentions(name, _SPEEDS)


def could_name_a_setting(name: str) -> bool:
    """Of `prompt_id` or `no_adapter`, which only look like bookkeeping."""
    rest = set(words(name)) - _NUMBERING
    return is_bookkeeping(name) and bool(rest) and rest.isdisjoint(BOOKKEEPING | SIZES | REPEATS | _SPEEDS)


def describes_rows(name: str) -> bool:
    return is_bookkeeping(name) or is_repeat(name) or mentions(name, SIZES | CONDITIONS)


def is_metric(name: str) -> bool:
    if _SAYS_BETTER.search(name):
        return True
    named = METRICS - _UNNAMED if mentions(name, SIZES) else METRICS  # not `average length`
    return (mentions(name, named) or name.endswith(("↑", "↓"))) and not mentions(name, SPREADS | {"level"})


def is_side_metric(name: str) -> bool:
    """One that is often logged beside the score: a loss, a baseline, a p-value, the mean of other columns."""
    return mentions(name, _BESIDE_THE_SCORE) or set(words(name)) <= _SUMMARIES


def is_metric_or_task(label: str) -> bool:
    """Of a name like `acc` or `ner`, but not `mt` or `el`, which are more often languages."""
    return label.lower() in NOT_LANGUAGES & (METRICS | TASKS_AND_SPLITS)


def score_names(names: Sequence[str]) -> list[str]:
    """Those that could name the score: metrics but a rank, which is made from one, or else unknown words."""
    metrics = [name for name in names if is_metric(name) and not mentions(name, _set("rank"))]
    return metrics or [name for name in names if could_be_a_score(name)]


def could_be_a_score(name: str) -> bool:
    return not mentions(name, SIZES | CONDITIONS | SPREADS | _SPEEDS)


@lru_cache(maxsize=4096)
def frame_parts(frame: tuple[str, ...]) -> dict[str, str]:
    """The text around a label's language, sorted into `seed`, `split`, `metric` and, for the rest, `task`."""
    parts: dict[str, list[str]] = defaultdict(list)
    seed = rf"(?i)(?<![a-z])(?:{'|'.join(REPEATS)})[-_ =]?(\d+)"
    for text in frame:
        parts["seed"] += re.findall(seed, text)
        rest = "metric" if mentions(text, _MEASURED) or re.search("[↑↓]", text) else "task"
        for word in re.findall(r"[^\W_]+|[↑↓]", re.sub(seed, "", text)):
            if (lower := word.lower()) not in _FRAME_FILLERS:
                parts["split" if lower in _SPLITS else "task" if lower in TASKS else rest].append(word)
    return {name: "_".join(found) for name, found in parts.items() if found}


def first_of_pair(before: str, between: str, after: str) -> str | None:
    """The role of a pair's first language, by the text around the two: `en->de`, `test_de_train_en`."""
    if re.fullmatch(r"[-_ ]?(-|–|[-=]*>|→|2|to)[-_ ]?", between, re.IGNORECASE):
        return "source"
    if re.fullmatch(r"[-_ ]?(<-+|←|from)[-_ ]?", between, re.IGNORECASE):
        return "target"
    if (middle := role(between)) and role("".join(words(before)[-1:])) == other_end(middle):
        return other_end(middle)
    return middle if middle and role("".join(words(after)[:1])) == other_end(middle) else None


def is_unnamed(metric: str) -> bool:
    """Of a name like `score`, which says nothing of the metric."""
    return set(words(metric)) <= _UNNAMED


def is_relative(metric: str) -> bool:
    """Of a change, ratio or logarithm, which does not keep to its metric's range."""
    return mentions(metric, _CHANGES | _set("ratio relative normalised normalized"))


def is_lower_better(metric: str) -> bool:
    if said := _SAYS_BETTER.search(metric):
        return bool(said["lower"])
    if "↑" in metric or "↓" in metric:
        return "↓" in metric
    if mentions(metric, _set("neg negative")) and mentions(metric, _set("likelihood")):
        return True
    name = _RANK_AS_QUALIFIER.sub("", " ".join(words(metric)))
    is_error = mentions(name, ERROR_METRICS) or (_LIKE_AN_ERROR.search(name) and not mentions(name, SHARES))
    return bool(is_error) and not (mentions(metric, _TURNED_ROUND) or _COMPLEMENT.search(metric))


def could_be_an_error(metric: str) -> bool:
    """PER is the phoneme error rate, or the F1 of persons; a gap or a drop can count either way."""
    last = "".join(words(metric)[-1:])
    falls = last in _FALLS and not mentions(metric, ERROR_METRICS)
    return (falls or last in ("per", "der", "gap", "degradation")) and metric[-1] not in "↑↓"


def is_perplexity(metric: str) -> bool:
    """Of a raw perplexity, and not of its logarithm or a change in it."""
    return mentions(metric, _set("perplexity ppl")) and not mentions(metric, _CHANGES | _TURNED_ROUND)


def metric_in_corner(corner: str) -> str:
    """The metric that a corner cell like `train/test (ppl)` names, if any. Its arrows are about the axes."""
    rest = [word for word in words(corner) if not role(word) and word not in LANGUAGE]
    return " ".join(rest) if mentions(corner, METRICS) else ""


def names_a_distance(name: str) -> bool:
    return mentions(name, _set("distance dist dissimilarity divergence"))


def is_similarity(name: str) -> bool:
    alike = _set(
        "similarity similaritie sim overlap cosine cos correlation affinity closeness jaccard shared"
    )
    return mentions(name, alike) and not names_a_distance(name)


def summaries(labels: Sequence[str]) -> set[str]:
    """Those of an axis's labels, given in order, that head an average or a total."""
    found = {label for label in labels if mentions(label, _SUMMARIES)}
    found |= {label for label in labels if label.lower() in ("all", "sum", "best", "μ", "ø", "σ")}
    # min is Minangkabau, max a Malay creole, std Sentinelese and sd Sindhi, unless they close the table.
    last = {label.lower().rstrip("."): label for label in labels[-6:]}
    closing = ["std", "max", "min"] if "max" in last and (found or "min" in last) else ["std"]
    among_codes = {x.islower() for x in labels if len(x) == 2 and x.lower() != "sd"} or {True}
    after_mean = [b for a, b in pairwise(labels) if a in found]
    found |= {x for x in labels if x.lower() == "sd" and (x in after_mean or x.islower() not in among_codes)}
    closing += [x.lower() for x in after_mean[-1:] if x.lower() == "min" and x == labels[-1]]
    return found | {last[word] for word in closing if word in last}
