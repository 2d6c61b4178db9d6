"""Jobs: a function over items, cached as a whole and resumed item by item."""

import os
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..base.errors import ExpectedError
from ..base.hashing import digest, digest_with_plugins
from ..base.options import Style
from ..base.reads import Read, with_neighbours
from .cache import Cache, installation
from .replies import Reply, Sources

Digests = dict[int, tuple[str, set[str] | None]]
WORTH_SAVING_SECONDS = 0.03  # quicker items are saved only with their whole job


@dataclass(frozen=True, eq=False)
class Job:
    """`function(*common, item)` for each item. The function must depend on its arguments and files alone."""

    function: Callable[..., Any]
    items: Sequence[Any]
    common: tuple[Any, ...] = ()
    label: str = ""
    subject: str = "earlier results"  # what to call it when it comes from the cache
    identify: Callable[[Any], Hashable] | None = None  # jobs with one `common` share items that it equates


@dataclass
class Done:
    """A job's values in the order of its items, or the error that stopped it and the item that raised it."""

    values: list[Any] = field(default_factory=list)
    seconds: float = 0.0
    error: ExpectedError | None = None
    failed_item: Any = None
    style: Style | None = None
    reads: frozenset[Read] = frozenset()


@dataclass(eq=False)
class KeyedJob:
    """A job with its key in the cache, and the replies that it has had so far."""

    job: Job
    key: str
    sources: Sources
    done: Done = field(default_factory=Done)
    replies: dict[int, Reply] = field(default_factory=dict)
    saved: list[int] = field(default_factory=list)  # the items that the cache has by themselves

    @property
    def kind(self) -> Hashable:
        """Jobs that share their function and arguments take about equally long an item."""
        return self.job.function, id(self.job.common)

    def identity(self, index: int) -> Hashable:
        """Calls with one identity have one result."""
        identify = self.job.identify
        return (self.kind, identify(self.job.items[index])) if identify else (self.key, index)

    def item_key(self, index: int) -> str:
        return f"{self.key}-{index}"

    def record(self, index: int, reply: Reply, reused: bool, cache: Cache) -> None:
        if reply.error:
            self.done.error, self.done.failed_item = reply.error, self.job.items[index]
            return
        self.replies[index] = reply
        if reused:
            self.saved.append(index)
        if len(self.replies) == len(self.job.items):
            self._finish(cache)
        elif not reused and reply.seconds >= WORTH_SAVING_SECONDS:
            self.saved.append(index)
            cache.put(self.item_key(index), reply)

    def _finish(self, cache: Cache) -> None:
        replies = [self.replies.pop(index) for index in range(len(self.job.items))]
        self.done.values = [reply.value for reply in replies]
        self.done.seconds = sum(reply.seconds for reply in replies)
        self.done.style = next((reply.style for reply in replies if reply.style), None)
        self.done.reads = frozenset().union(*(reply.reads for reply in replies))
        cache.put(self.key, self.done)
        for index in self.saved:
            cache.discard(self.item_key(index))


def keyed(job: Job, digests: Digests) -> KeyedJob:
    """Jobs often share their items or their arguments, which are then hashed once."""
    parts = (job.function, *job.common, job.items)
    for part in parts:
        if id(part) not in digests:
            digests[id(part)] = digest_with_plugins(part)
    keys, files = zip(*(digests[id(part)] for part in parts), strict=True)
    if all(each is None for each in files):
        return KeyedJob(job, digest(installation(), keys), None)
    # These decide which files a plugin's names lead to.
    key = digest(installation(), keys, Path.cwd(), os.environ.get("PYTHONPATH"))
    return KeyedJob(job, key, with_neighbours(set().union(*filter(None, files))))
