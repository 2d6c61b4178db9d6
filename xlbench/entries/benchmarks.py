"""What each benchmark is today, which tells current entries from stale ones with no download."""

import hashlib
import itertools
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..base.errors import InputError
from ..base.hashing import digest
from ..catalog.names import Catalog, find
from ..catalog.suites import Suite
from ..core.interfaces import MatrixSource, Protocol
from ..core.pairs import Pairs
from ..harness.matrix_sources import is_shipped
from ..languages import Language, language_table_source
from ..reading import TomlMatrix
from ..reading.matrix_spec import Located
from ..scoring.control import TwoWayMeans
from ..scoring.fitting import predict_fold
from ..scoring.metrics import SCORING
from ..scoring.splits import repeated, split
from ..scoring.tally import Scorer
from .format import PAIRED, Benchmark, Entry

SEED = 0  # one seed for all entries, so that they share their folds and nobody picks a lucky one
_ABOUT = {"name", "description", "study", "task", "model", "metric", "license", "citation"}
_NOT_DATA = _ABOUT | {"url", "file", "tables"}


class Benchmarks:
    """Benchmarks are looked up among registered names only: an entry cannot point to a file."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._current: dict[tuple[str, str], Benchmark] = {}

    def suite(self, kind: str, name: str) -> Suite:
        """A single matrix is a suite of one, under the default protocols."""
        if kind == "suite":
            return find("suite", name, self.catalog.suites, "suites")
        name = find("matrix", name, self.catalog.matrices, "matrices").name
        protocols = self.catalog.defaults.protocols
        return Suite(name=name, release=1, matrices=[name], protocols=protocols, repeats=None)

    def current(self, kind: str, name: str) -> Benchmark:
        if (kind, name) not in self._current:
            suite = self.suite(kind, name)
            sources = [find("matrix", each, self.catalog.matrices, "matrices") for each in suite.matrices]
            protocols = {each: each for each in suite.protocols} | {
                f"{asked} on {matrix}": stand_in
                for matrix, instead in suite.instead.items()
                for asked, stand_in in instead.items()
            }
            self._current[kind, name] = Benchmark(
                name=suite.name,
                kind="suite" if kind == "suite" else "matrix",
                release=suite.release,
                seed=SEED,
                scoring=SCORING,
                matrices={source.name: data_key(source) for source in sources},
                protocols={key: self._protocol_key(each, suite) for key, each in protocols.items()},
            )
        return self._current[kind, name]

    def _protocol_key(self, name: str, suite: Suite) -> str:
        return protocol_key(repeated(self.catalog.protocol(name), suite.repeats))

    @cached_property
    def studies_key(self) -> str:
        """Of all that an entry's method may learn from other studies."""
        shipped = [s for s in self.catalog.matrices.values() if is_shipped(s)]
        about = {s.name: (data_key(s), s.entry.study, s.entry.task, s.entry.model) for s in shipped}
        return digest(about, self.catalog.defaults.tasks)

    def why_stale(self, entry: Entry) -> str | None:
        changed = entry.studies is not None and entry.studies != self.studies_key
        return self.staleness(entry.benchmark) or ("older data (the other studies)" if changed else None)

    def staleness(self, stated: Benchmark) -> str | None:
        """Why an entry for `stated` cannot be ranked with today's; None if it can."""
        unknown = f"the {stated.kind} {stated.name} is not registered here"
        try:
            now = self.current(stated.kind, stated.name)
        except InputError:
            return unknown
        if now.name != stated.name:  # looking up forgives letter case
            return unknown
        if stated.scoring != now.scoring:
            return f"scoring version {stated.scoring}, not {now.scoring}"
        reasons = [] if stated.seed == now.seed else [f"seed {stated.seed}, not {now.seed}"]
        reasons += [] if stated.release == now.release else [f"release {stated.release}, not {now.release}"]
        for what, old, new in [
            ("older data", stated.matrices, now.matrices),
            ("an older protocol", stated.protocols, now.protocols),
        ]:
            if changed := [name for name in new | old if old.get(name) != new.get(name)]:
                reasons.append(f"{what} ({', '.join(changed)})")
        return " and ".join(reasons) or None


def data_key(source: MatrixSource) -> str:
    """Of the pinned files and how they are read; not of where they are or how they are described."""
    if isinstance(source, TomlMatrix):
        files = [_pinned(file, source.path.parent) for file in (source.entry, *source.entry.tables)]
        stated: Any = [files, source.info.higher_is_better, source.info.transform]
        if "sha256" not in files[0]:  # a folder of runs
            stated.append(source.load().digest)
    else:
        stated = [source.get_params(), source.fingerprint()]
    return digest(stated, language_table_source().release)


def _pinned(file: Located, folder: Path) -> dict[str, Any]:
    # Without the defaults, so that a new field in the format changes no key.
    options = file.model_dump(exclude=_NOT_DATA, exclude_defaults=True)
    if not (file.sha256 or (path := folder / Path(file.file or "").expanduser()).is_dir()):
        content = path.read_bytes().replace(b"\r\n", b"\n")  # git may check out either
        options["sha256"] = hashlib.sha256(content).hexdigest()
    return options


def protocol_key(protocol: Protocol) -> str:
    """Of what the protocol does on a made-up matrix: its folds, and the scores that come of them."""
    languages = [_made_up(number) for number in range(14)]
    source, target = np.array(list(itertools.permutations(range(len(languages)), 2))).T
    pairs = Pairs(languages, source, target)
    scores, guesses = source + np.sin(source * 3.0 + target**2), source + np.cos(source * target + source)
    parts = split(pairs, protocol, SEED)
    if not parts.folds:
        return digest(protocol.get_params())
    controls = (predict_fold(TwoWayMeans(), pairs, scores, fold)[0] for fold in parts.folds)
    control = np.hstack(list(controls)) if protocol.trains else None
    values = Scorer(parts, scores, control).tally(guesses[parts.rows]).values
    return digest(
        sorted((fold.test.tolist(), fold.excluded.tolist()) for fold in parts.folds),
        # The score, and that without the first unit, rounded far above the differences between CPUs.
        {key: [f"{v:z.4f}" for v in each[:2]] for key, each in values.items() if key in PAIRED},
    )


def _made_up(number: int) -> Language:
    """The last two are varieties of one language."""
    key, script, family = f"qa{'abcdefghijklmm'[number]}", f"script {number % 3}", f"family {number // 3}"
    return Language(f"{key}-{number}", key, None, key, key, script, script, family)
