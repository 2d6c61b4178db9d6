"""The time left, on a clock that only the folds move."""

import logging
import time

import numpy as np
import pytest

import xlbench
from xlbench.engine.forecast import Forecast

CLOCK = [0.0]


@pytest.fixture
def said(monkeypatch, caplog):
    """Each message with the time at which it came."""
    CLOCK[0], lines = 0.0, []
    monkeypatch.setattr(time, "monotonic", lambda: CLOCK[0])
    caplog.set_level(logging.INFO, "xlbench")
    monkeypatch.setattr(caplog.handler, "emit", lambda record: lines.append((CLOCK[0], record.getMessage())))
    return lines


def run(monkeypatch, seconds):
    """Two methods on 24 folds. The first fold of each also spends twice as long on loading."""
    loaded = set()

    def fold(predictor, pairs, scores, fold):
        CLOCK[0] += seconds.get(predictor.name, 0) * (1 if predictor.name in loaded else 3)
        loaded.add(predictor.name)
        return np.zeros((1, len(fold.test)))

    monkeypatch.setattr("xlbench.harness.predicting.predict_fold", fold)
    xlbench.run("atlas-24", list(seconds), "lolo", cache=False, progress=True)


def test_a_long_run_is_foretold_from_every_method(monkeypatch, said):
    run(monkeypatch, {"mean": 10, "random": 100})
    (_, early), (when, whole) = [line for line in said if line[1].startswith("Judging")]
    assert "at least 4 minutes" in early and 'groups-10" repeats=1 fits 10 folds in place of 24' in early
    assert CLOCK[0] == 26 * 110 and when < CLOCK[0] / 5
    assert f"about {round((CLOCK[0] - when) / 60)} minutes more" in whole
    assert 5 < sum("steps done; about" in line for _, line in said) < 40


def test_a_short_run_says_nothing_of_time(monkeypatch, said):
    run(monkeypatch, {"mean": 0.5, "random": 1})
    assert not [line for _, line in said if "steps" in line]


@pytest.mark.parametrize("timings", [(9, 1, 40), (40, 9, 1), (9, 1, 40, 7, 1, 7, 1, 1)])
def test_start_up_does_not_count_whenever_its_call_ends(said, timings):
    """Two workers, a second a call. Each starts up for the sample, and again when the kind's turn comes."""
    forecast = Forecast(["kind"] * (600 + len(timings)), lines=False)
    CLOCK[0] = 40
    left = [forecast.finished("kind", 1, seconds, workers=2) for seconds in timings]
    assert set(left) == {"", "about 5 minutes left"}
