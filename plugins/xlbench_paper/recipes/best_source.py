"""E5: which source is best."""

from typing import Any

import numpy as np
import pandas as pd

from xlbench import Floats, Mask, Matrix, analysis

from ..recipe import Figures, Recipe, Reproduced, named
from ..study import Study
from ..weighted import fit_weighted
from .bias_layer import bias_of, smoothed, source_means, spearman

LEAD_REPLICATES = 200


def _debiased(study: Study) -> Floats:
    scores = study.matrix.scores
    return smoothed(study, [scores - bias_of(study, scores)])[0]


def _reweighted(study: Study) -> Floats:
    """Each block of pairs, by the script and genus of its two ends in either order, weighs the same."""
    matrix, trial = study.matrix, study.trial(study.method())
    kinds = study.data.wals_groups["genus"] + [f"/{each.script_group}" for each in matrix.languages]
    kind = pd.factorize(kinds)[0]
    ends = np.sort([kind[matrix.source], kind[matrix.target]], axis=0)
    _, block, sizes = np.unique(ends, axis=1, return_inverse=True, return_counts=True)
    fitted: Floats = trial.map(fit_weighted, [1 / sizes[block]], label="reweighted")[0]
    return fitted


def rankings(study: Study) -> Reproduced:
    """Tables 4 and 19: each source's mean over its targets. Empirical: the scores. Debiased: F, the
    forest's in-sample fit to the scores less the bias layer. On scale: F plus the layer. Centrality:
    typological similarity. OOD: targets of other WALS families. Reweighted: a forest for which each
    block of scripts and genera weighs the same."""
    matrix, debiased = study.matrix, _debiased(study)
    values = {
        "empirical": matrix.scores,
        "debiased": debiased,
        "on_scale": debiased + bias_of(study, matrix.scores),
        "centrality": study.data.union.profiles.similarity()[matrix.source, matrix.target],
        "ood": np.where(_ood_pairs(study), matrix.scores, np.nan),
        "reweighted": _reweighted(study),
    }
    columns: dict[str, pd.Series[Any]] = {}
    figures = Figures()
    for name, each in values.items():
        columns[name] = means = source_means(study, each)
        agreement = spearman(means, columns["empirical"])
        figures |= named(f"e5.rank.{name}", means.to_dict() | {"spearman": agreement})
    table = pd.DataFrame(columns).sort_values("empirical", key=analysis.rank_best_first, kind="stable")
    return Reproduced(table.reset_index(names="source"), figures)


def ranks(study: Study) -> Reproduced:
    """The ranks of those means. Tied sources share the better rank."""
    means = rankings(study).table.set_index("source")
    return Reproduced(means.apply(analysis.rank_best_first).astype(int).reset_index())


def _ood_pairs(study: Study, sources_need_family: bool = False) -> Mask:
    """Pairs of two WALS families. The end that is being averaged or maximised over must have one."""
    family, matrix = study.data.wals_groups["family"].to_numpy(), study.matrix
    known = family[matrix.source if sources_need_family else matrix.target] != ""
    return np.asarray(known & (family[matrix.source] != family[matrix.target]))


def coverage(study: Study) -> Reproduced:
    """Tables 20 and 21: at how many targets a source scores above 0, and at how many none does better."""
    matrix, scores = study.matrix, study.matrix.scores
    debiased = analysis.with_scores(matrix, _debiased(study))
    ood, ood_sources = (
        analysis.with_scores(matrix, scores, _ood_pairs(study, need)) for need in (False, True)
    )

    def count(version: Matrix, column: str) -> "pd.Series[int]":
        counts = analysis.source_coverage(version, harness=study.harness).set_index("source")[column]
        return counts.reindex(matrix.labels, fill_value=0)

    counts = {
        "positive.empirical": count(matrix, "positive"),
        "positive.debiased": count(debiased, "positive"),
        "positive.ood": count(ood, "positive"),
        "best.empirical": count(matrix, "wins"),
        "best.debiased": count(debiased, "wins"),
        "best.ood": count(ood_sources, "wins"),
    }
    figures = {"e5.best.tied_targets": float(len(matrix.languages) - count(matrix, "sole_wins").sum())}
    for name, each in counts.items():
        figures |= named(f"e5.{name}", each.to_dict())
    table = (
        pd.DataFrame(counts).rename(columns=lambda name: name.replace(".", "_")).reset_index(names="source")
    )
    order = ["best_empirical", "positive_empirical", "source"]
    return Reproduced(table.sort_values(order, ascending=[False, False, True], ignore_index=True), figures)


def gap(study: Study) -> Reproduced:
    """Table 15: Marathi's mean F less English's, from 2,000 resamples of the targets."""
    debiased = analysis.with_scores(study.matrix, _debiased(study))
    table = analysis.source_gap(debiased, "mr", "en", shared_targets=False, bootstrap=True, **study.options)
    # The paper's p does not count the observed gap among the rounds.
    table["p"] = (table["p"] * 2001 - 2).round() / 2000
    row = table.iloc[0]
    return Reproduced(table, {"e5.gap": row["gap"]} | named("e5.gap", row[["low", "high", "p"]].to_dict()))


def held_out_bias(study: Study) -> Reproduced:
    """The debiased ranking when each pair's bias comes from a layer that was fitted without it."""
    trial, bias = study.trial(study.method()), np.empty(len(study.matrix))
    for fold in trial.split.folds:
        layer = analysis.BiasLayer.fit(study.data.descriptors, trial.scores, fold.train(len(bias)))
        bias[fold.test] = layer.fitted[fold.test]
    means = source_means(study, smoothed(study, [trial.scores - bias])[0])
    table = pd.DataFrame({"held_out_bias": means, "in_sample_bias": source_means(study, _debiased(study))})
    return Reproduced(table.sort_values("held_out_bias", ascending=False).reset_index(names="source"))


def lead(study: Study) -> Reproduced:
    """Table 15: the top source's lead in mean F, and the same lead in 200 runs on shuffled scores."""
    rng, scores = study.rng(), study.matrix.scores
    versions = [scores, *(rng.permutation(scores) for _ in range(LEAD_REPLICATES))]
    fits = smoothed(study, [each - bias_of(study, each) for each in versions])
    means = pd.DataFrame([source_means(study, each) for each in fits])
    rows = []
    for rival, level in {"the median source": means.median(axis=1), "en": means["en"]}.items():
        observed, *null = means.max(axis=1) - level
        low, high = np.percentile(null, [2.5, 97.5])
        p = np.mean(np.array(null) >= observed)
        rows.append({"over": rival, "lead": observed, "null_low": low, "null_high": high, "p": p})
    median, english = rows
    figures = {"e5.lead": median["lead"], "e5.lead_over_english.p": english["p"]}
    figures |= named("e5.lead.null", {"low": median["null_low"], "high": median["null_high"]})
    return Reproduced(pd.DataFrame(rows), figures)


RECIPES = [
    Recipe("e5-rankings", rankings, runs=1),  # a mean of ranks or of counts would be neither
    Recipe("e5-ranks", ranks, runs=1),
    Recipe("e5-coverage", coverage, runs=1),
    Recipe("e5-gap", gap),
    Recipe("e5-held-out-bias", held_out_bias, runs=1),
    Recipe("e5-lead", lead, runs=1),
]
