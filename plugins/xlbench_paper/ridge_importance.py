"""The paper's feature importance: shuffle a feature's columns in a plain ridge's design, and refit.

A refit changes a few columns only, so it is a low-rank update of one inverse for each fold. The shuffles
follow the paper's order of draws, because which features come first depends on them.
"""

from collections.abc import Iterator

import numpy as np

from xlbench import Floats, Ints, Mask, Pairs

from .folds import PAPER_SEED, pooled, present, touching


class Design:
    """`columns` has a row for each column of the design, those of a feature together, in the order of draws.

    Only the codes of the languages that occur count, and a feature without any is never shuffled.
    """

    def __init__(self, pairs: Pairs) -> None:
        profiles, n_codes = pairs.profiles, len(pairs.profiles.columns)
        met = profiles.onehot[present(pairs)].any(axis=0)
        order: list[int] = []
        self.blocks: dict[int, Ints] = {}
        for feature in np.unique(profiles.column_feature[met]).tolist():
            codes = np.flatnonzero(met & (profiles.column_feature == feature))
            own = [*np.column_stack([codes, codes + n_codes]).ravel(), 2 * n_codes + feature]
            self.blocks[feature] = len(order) + np.arange(len(own))
            order += own
        self.columns = np.ascontiguousarray(pairs.design.T[order], float)
        self.gram = self.columns.T @ self.columns

    def by_width(self) -> Iterator[tuple[list[int], Ints]]:
        """Features with equally many columns, and a row of those columns for each."""
        for width in sorted({len(block) for block in self.blocks.values()}):
            features = [feature for feature, block in self.blocks.items() if len(block) == width]
            yield features, np.array([self.blocks[feature] for feature in features])


def refits(design: Design, changed: Floats, scores: Floats, train: Mask, test: Mask) -> tuple[Floats, Floats]:
    """The intact predictions, and a row for each of `design.blocks`, its columns taken from `changed`."""

    def centred(columns: Floats) -> tuple[Floats, Floats]:
        rows = columns.compress(train, axis=1)
        means = rows.mean(axis=1, keepdims=True)
        return rows - means, columns[:, test] - means

    (old, old_test), (new, new_test) = centred(design.columns), centred(changed)
    to_mean = design.gram[:, train].mean(axis=1)
    kernel = design.gram[:, train] - to_mean[:, None] - to_mean[train] + to_mean[train].mean()
    inverse = np.linalg.inv(kernel[train] + np.eye(train.sum()))
    dual = inverse @ (scores[train] - scores[train].mean())
    intact = scores[train].mean() + kernel[test] @ dual
    # Woodbury: the kernel gains the new columns and loses the old ones.
    both, signs = np.stack([new, old], axis=1), np.array([1.0, -1.0])
    solved = (both.reshape(-1, len(dual)) @ inverse).reshape(both.shape)
    reach = (solved.reshape(-1, len(dual)) @ kernel[test].T).reshape(len(both), 2, -1)
    effects = np.stack([new_test, old_test], axis=1) - reach
    rows: dict[int, Floats] = {}
    for features, blocks in design.by_width():
        update, through, effect = (
            table[blocks].reshape(len(features), -1, table.shape[2]) for table in (both, solved, effects)
        )
        small = update @ through.swapaxes(1, 2) + np.diag(np.tile(signs, blocks.shape[1]))
        steps = np.linalg.solve(small, (update @ dual)[..., None])
        rows |= dict(zip(features, intact + (steps * effect).sum(axis=1), strict=True))
    return intact, np.array([rows[feature] for feature in design.blocks])


def _fall(truth: Floats, intact: Floats, shuffled: Floats) -> Floats:
    """Rounded, so that the features that change nothing tie."""
    pearson = pooled(truth, np.vstack([intact, shuffled]))["pearson"]
    return np.asarray(pearson[0] - pearson[1:]).round(12)


def fold_importance(pairs: Pairs, scores: Floats) -> Floats:
    """A row a feature, a column a LOLO fold: the fall in Pearson on its test pairs; -inf without codes."""
    design, rng, languages = Design(pairs), np.random.default_rng(PAPER_SEED), present(pairs)
    importance = np.full((len(pairs.profiles.features), len(languages)), -np.inf)
    for fold, language in enumerate(languages):
        test, changed = touching(pairs, language), design.columns.copy()
        changed[:, ~test] = rng.permuted(changed.compress(~test, axis=1), axis=1)
        importance[list(design.blocks), fold] = _fall(
            scores[test], *refits(design, changed, scores, ~test, test)
        )
    return importance


def global_importance(pairs: Pairs, scores: Floats) -> Floats:
    """For each feature, the fall in the LOLO Pearson once all folds' shuffles have piled up in it."""
    design, rng = Design(pairs), np.random.default_rng(PAPER_SEED)
    tests, changed = [touching(pairs, language) for language in present(pairs)], design.columns.copy()
    for block in design.blocks.values():
        for test in tests:
            cells = block[:, None], np.flatnonzero(~test)
            changed[cells] = rng.permuted(changed[cells], axis=1)
    intact, shuffled = np.empty(len(pairs)), np.empty((len(design.blocks), len(pairs)))
    for test in tests:
        intact[test], shuffled[:, test] = refits(design, changed, scores, ~test, test)
    importance = np.zeros(len(pairs.profiles.features))
    importance[list(design.blocks)] = _fall(scores, intact, shuffled)
    return importance


def best_first(pairs: Pairs, importance: Floats) -> list[str]:
    return [pairs.profiles.features[feature] for feature in np.argsort(-importance, kind="stable")]


def rank_by_inner_folds(pairs: Pairs, scores: Floats) -> list[str]:
    return best_first(pairs, fold_importance(pairs, scores).mean(axis=1))
