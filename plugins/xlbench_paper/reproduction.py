"""Running the recipes and comparing their figures with the paper's."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

import pandas as pd

import xlbench

from .published import verdicts
from .recipe import Recipe
from .recipes import RECIPES
from .report import EXPERIMENTS, FILES, build_report
from .study import Data, Study


def select(experiments: Sequence[str], nested: bool) -> list[Recipe]:
    given = [experiments] if isinstance(experiments, str) else experiments
    wanted = {name.upper() for text in given for name in text.replace(",", " ").split()} or set(EXPERIMENTS)
    if unknown := sorted(wanted - set(EXPERIMENTS)):
        raise xlbench.InputError(f"Unknown experiment {', '.join(unknown)}. Known: {', '.join(EXPERIMENTS)}.")
    if nested and "E1" not in wanted:
        raise xlbench.InputError(
            f"Nested tuning is part of E1. Name E1 too, or leave out {xlbench.option('nested')}."
        )
    return [recipe for recipe in RECIPES if recipe.experiment in wanted and (nested or not recipe.nested)]


def reproduce(
    experiments: Sequence[str] = (),
    *,
    nested: bool = False,
    out: str | Path | None = None,
    harness: xlbench.Harness | None = None,
    **setup: Unpack[xlbench.Setup],
) -> pd.DataFrame:
    """A row a published figure: id, table, quantity, expected, value, tolerance, kind and status.

    `experiments` are among E1 to E5; by default all. `out` is a folder for the report.
    """
    if harness and setup:
        raise xlbench.InputError(f"A harness is already set up. Give {', '.join(setup)} to it instead.")
    recipes = select(experiments, nested)
    folder = xlbench.OutputFolder(out, FILES) if out else None
    study = Study(Data(harness or xlbench.Harness(**setup)))
    findings = {}
    for number, recipe in enumerate(recipes, 1):
        xlbench.note(f"[{number}/{len(recipes)}] {recipe.name}")
        findings[recipe] = recipe.run(study)
    table = verdicts({name: value for found in findings.values() for name, value in found.figures.items()})
    if folder:
        folder.write(build_report(study, findings, table).files())
    return table
