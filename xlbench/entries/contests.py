"""Entries as contests: one for each benchmark that has current entries."""

from collections import defaultdict
from collections.abc import Sequence

from ..catalog.names import Catalog
from ..catalog.suites import developed_on
from ..languages import try_resolve
from ..report.web.content import About, Contest, described, facts, matrix_about, settings
from .filed import Filed
from .format import Entry
from .scores import entry_records, entry_scores, suite_of


def contests_of(filed: Sequence[Filed], catalog: Catalog) -> dict[str, Contest]:
    """By benchmark: the leaderboard's own suite, then the other suites, then single matrices."""
    current: dict[tuple[bool, bool, str], list[Filed]] = defaultdict(list)
    for each in filed:
        if not each.stale:
            name, kind = each.entry.benchmark.name, each.entry.benchmark.kind
            current[name != catalog.defaults.suite, kind != "suite", name].append(each)
    return {name: _contest(members, catalog) for (*_, name), members in sorted(current.items())}


def stale_rows(filed: Sequence[Filed]) -> list[dict[str, str]]:
    return [
        {"method": entry.method.name, "benchmark": entry.benchmark.name, "author": entry.author}
        | {"submitted": entry.date, "reason": each.stale, "file": each.path.name}
        for each in filed
        if each.stale
        for entry in [each.entry]
    ]


def _contest(filed: Sequence[Filed], catalog: Catalog) -> Contest:
    entries = [each.entry for each in filed]
    suite = suite_of(entries[0])
    seconds = {
        record: result.cpu_seconds
        for entry in entries
        for record, result in zip(entry_records(entry), entry.results, strict=True)
    }
    results = [result for entry in entries for result in entry.results]
    sources = {name: catalog.matrices[name] for name in entries[0].benchmark.matrices}
    matrices = {
        name: matrix_about(source.info) if hasattr(source, "info") else About(source.description)
        for name, source in sources.items()
    }
    if suite:
        matrices[suite] = About(
            catalog.suites[suite].description, facts=facts(release=entries[0].benchmark.release)
        )
    protocols = dict.fromkeys(name for result in results for name in (result.stands_for, result.protocol))
    keys = {key for result in results for key in result.languages}
    names = {key: f"{language.name} ({key})" for key in keys if (language := try_resolve(key))}
    methods = {each.entry.method.name: _about_entry(each.entry, each.path.name) for each in filed}
    return Contest(
        list(seconds),
        entry_scores(entries),
        suite,
        methods=methods,
        matrices=matrices,
        protocols={name: described(catalog.protocol(name)) for name in protocols},
        seconds=seconds,
        languages=dict.fromkeys(sources, names),
        citations=[(name, about.citation) for name, about in (*matrices.items(), *methods.items())],
        developed_on=developed_on(catalog.suites.values()),
    )


def _about_entry(entry: Entry, file: str) -> About:
    method = entry.method
    packages = [f"{code.package} {code.version}" if code.package else "a plugin file" for code in method.code]
    data = [f"{source.name} ({source.release})" for source in entry.data]
    return About(
        method.description,
        method.citation,
        facts(author=entry.author, submitted=entry.date, uses=entry.uses)
        | settings(method.predictor, method.features, method.params, method.options)
        | facts(data=data, code=list(dict.fromkeys(packages)), entry=f"entries/{file}"),
    )
