"""The faults that `check` knows, and what to do about each."""

from dataclasses import dataclass, field
from typing import Any

from ..base.errors import NotFinite, Unavailable, WrongShape

ADVICE = {
    "does not load": "Fix the error. A package that was installed without -e must then be installed again.",
    "raises": "Run with {no_workers} to debug it in one process.",
    "wrong shape": "Return one value for each item asked for, in the same order.",
    "NaN": "Predictions must be finite: fall back on the training mean. In features, unknown is NaN.",
    "not deterministic": "Take a `random_state=None` setting, which receives the fold's seed, and draw "
    "from np.random.default_rng(self.random_state). Sort sets, and avoid hash().",
    "depends on row order": "Compute each value from its own languages, not from its position.",
    "depends on other test rows": "Learn means, scales and ranks in `fit`, never from the rows to predict.",
    "changes its input": "Other folds share these arrays and tables: work on a copy.",
    "keeps state between folds": "That would leak held-out scores. Keep what `fit` learns on `self`, not in "
    "the class, the module, a cache or `pairs.derived`.",
    "cannot be pickled": "It must travel to workers: keep no open file, lock or connection on `self`.",
    "fails on unseen languages": "Test pairs have languages that no training pair has. Give them a default.",
    "fails on missing features": "Unknown features are NaN. Impute them with values learnt in `fit`.",
    "bad folds": "Yield folds whose training and test pairs do not overlap, and declare known views.",
}


@dataclass
class Findings:
    """`trace` is a result that a second, fresh process must repeat."""

    faults: dict[str, str] = field(default_factory=dict)  # what was seen, by the keys of ADVICE
    trace: Any = None
    shared: str = ""  # the variables and caches that `fit` fills from its training data


def failed_at_once(error: Exception) -> Findings:
    """What an error in the first, ordinary call shows. A missing download is no fault."""
    if isinstance(error, Unavailable):
        raise error
    kinds: dict[type, str] = {NotFinite: "NaN", WrongShape: "wrong shape"}
    return Findings({kinds.get(type(error), "raises"): str(error)})
