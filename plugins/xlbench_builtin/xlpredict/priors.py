"""The centres of the model's priors, learnt across studies by tools/learn_priors.py."""

import json
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path

FILE = Path(__file__).with_name("priors.json")
ALL_STUDIES = ""

# By part of the model and name of a term: how far its slope, or the logarithm of its kernel's weight, lies
# from the default in the code.
Shifts = Mapping[str, Mapping[str, float]]


@cache
def _learnt() -> dict[str, Shifts]:
    return dict(json.loads(FILE.read_text()))


def shifts_without(studies: Collection[str]) -> Shifts:
    """What was learnt without seeing any of `studies`: nothing, if several of them were learnt from."""
    left_out = [study for study in studies if study and study in _learnt()] or [ALL_STUDIES]
    return _learnt()[left_out[0]] if len(left_out) == 1 else {}
