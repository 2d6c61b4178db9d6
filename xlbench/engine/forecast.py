"""How long the rest of the work will take, from the calls that have finished."""

import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from statistics import fmean

from ..base.notes import note, warn
from ..base.wording import duration

PATIENCE = 3.0  # seconds; after them every kind of work is sampled before any is finished
LONG = 120.0  # seconds left that deserve a warning
LATEST = 50  # timings of a kind that count
QUIET = 60.0  # seconds between lines where there is no progress bar


class Forecast:
    """Calls of one kind, such as one method's folds on one matrix, take about equally long."""

    def __init__(self, kinds: Iterable[Hashable], lines: bool, advice: str = "") -> None:
        self.waiting = Counter(kinds)
        self.total = self.waiting.total()
        self.lines, self.advice = lines, advice
        self.timings: dict[Hashable, list[float]] = defaultdict(list)
        self.each: dict[Hashable, float] = {}
        self.started = self.spoke = time.monotonic()
        self.warned: set[str] = set()

    @property
    def slow(self) -> bool:
        return time.monotonic() > self.started + PATIENCE

    def finished(self, kind: Hashable, calls: int, seconds: float | None, workers: int) -> str:
        """Counts `calls` as done, one of them in `seconds`. Gives the time left in words, if it is known."""
        self.waiting[kind] -= calls
        if seconds is not None:
            timings = self.timings[kind]
            timings.append(seconds)
            if len(timings) > workers:
                self.each[kind] = _usual(timings, workers) / workers
        if not (self.slow and self.each):
            return ""
        left = sum(self.waiting[each] * seconds for each, seconds in self.each.items())
        whole = all(each in self.each for each, count in self.waiting.items() if count > workers)
        if left < 1 and not whole:  # a bound that says nothing
            return ""
        bound = "about" if whole else "at least"
        words = f"{bound} {duration(left)}"
        if left > LONG and bound not in self.warned:
            advice = "" if self.warned else self.advice
            self.warned.add(bound)
            warn(f"Judging by its first steps, this will take {words} more. {advice}".strip())
            self.spoke = time.monotonic()
        elif self.lines and time.monotonic() > self.spoke + max(QUIET, (self.spoke - self.started) / 10):
            note(f"{self.total - self.waiting.total():,} of {self.total:,} steps done; {words} left.")
            self.spoke = time.monotonic()
        return f"{words} left"


def _usual(timings: list[float], workers: int) -> float:
    """The mean of the latest, less the slowest: two for each worker.

    A worker's first call of a kind also imports, compiles and builds what the others share. It does so for
    the sample and again for the rest, and such a call may well be the last to finish.
    """
    latest = sorted(timings[-(LATEST + 2 * workers) :])
    return fmean(latest[: -2 * workers] or latest[:1])
