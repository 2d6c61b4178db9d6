"""Learn xlpredict's priors from the suite `core`: once from all its studies, and once without each.

python tools/learn_priors.py
"""

import json

import pandas as pd

import xlbench
from xlbench import Matrix, Pairs
from xlbench_builtin.xlpredict import XLPredict
from xlbench_builtin.xlpredict.model import TransferModel
from xlbench_builtin.xlpredict.priors import ALL_STUDIES, FILE, Shifts

ROUNDS = 5
DEFAULTS_WEIGHT = 1  # in studies


def learn(matrices: list[tuple[Matrix, Pairs]]) -> Shifts:
    """Empirical Bayes: each prior's centre moves to the mean of its posterior modes, by study."""
    shifts: Shifts = {}
    for _ in range(ROUNDS):
        fits = [TransferModel(pairs, matrix.scores, [], shifts).shifts for matrix, pairs in matrices]
        modes = pd.DataFrame([pd.DataFrame(fit).unstack().dropna() for fit in fits])
        by_study = modes.groupby([matrix.study for matrix, _ in matrices]).mean()
        means = (by_study.sum() / (len(by_study) + DEFAULTS_WEIGHT)).round(2) + 0.0
        shifts = {part: means[part].to_dict() for part in fits[0]}
    return shifts


def learn_all() -> dict[str, Shifts]:
    names = xlbench.Harness().catalog.suites["core"].matrices
    matrices = [
        (m, xlbench.featurize(m, XLPredict.features, jobs=0)) for m in map(xlbench.load_matrix, names)
    ]
    studies = sorted({ALL_STUDIES, *(matrix.study for matrix, _ in matrices)})
    return {study: learn([each for each in matrices if each[0].study != study]) for study in studies}


if __name__ == "__main__":
    lines = [f"{json.dumps(study)}: {json.dumps(shifts)}" for study, shifts in learn_all().items()]
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
