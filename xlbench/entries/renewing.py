"""Bringing a stale entry up to date by running only what it lacks."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from ..base.errors import InputError
from ..catalog.suites import Suite
from .benchmarks import Benchmarks
from .format import Benchmark, Entry, StatedMethod, read_entry

Part = tuple[tuple[str, ...], tuple[str, ...]]  # matrices and protocols; none stands for all


@dataclass(frozen=True)
class Renewal:
    """kept: the old entry with only the results that still hold. parts: what must be run."""

    kept: Entry | None = None
    parts: tuple[Part, ...] = (((), ()),)


def renewal(path: Path, method: StatedMethod, now: Benchmark, benchmarks: Benchmarks) -> Renewal:
    """A current entry is run afresh, since that is the only reason to submit it again."""
    with contextlib.suppress(InputError):
        old = read_entry(path)
        then = old.benchmark
        same_method = old.method == method and old.studies in (None, benchmarks.studies_key)
        same_rules = (then.kind, then.seed, then.scoring) == (now.kind, now.seed, now.scoring)
        if same_method and same_rules and then != now and old.sealed().checksum == old.checksum:
            return _between(old, now, benchmarks.suite(now.kind, now.name))
    return Renewal()


def _between(old: Entry, now: Benchmark, suite: Suite) -> Renewal:
    then = old.benchmark

    def same_protocol(name: str) -> bool:
        return then.protocols.get(name) == now.protocols.get(name)

    matrices = tuple(
        matrix
        for matrix, key in now.matrices.items()
        if then.matrices.get(matrix) == key
        and all(same_protocol(f"{p} on {matrix}") for p in suite.protocols)
    )
    protocols = tuple(filter(same_protocol, suite.protocols))
    kept = [result for result in old.results if result.matrix in matrices and result.stands_for in protocols]
    if not kept:
        return Renewal()
    new_matrices = tuple(matrix for matrix in now.matrices if matrix not in matrices)
    new_protocols = tuple(protocol for protocol in suite.protocols if protocol not in protocols)
    parts: list[Part] = [(new_matrices, ())] if new_matrices else []
    parts += [(matrices, new_protocols)] if new_protocols else []
    return Renewal(old.model_copy(update={"results": kept}), tuple(parts))
