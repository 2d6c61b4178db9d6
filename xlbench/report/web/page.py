"""One HTML file, with its data, styles and scripts inside."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from ...scoring.metrics import IN_UNITS, MACRO_METRICS, RANKING_METRICS, better
from ..bibtex import own_entry
from ..board import BESIDE
from ..document import fill_template
from ..tables import FORMULA_START, SHRINK, latex_spellings
from . import glossary
from .boards import contest_data, worth_data
from .content import Contest

HERE = Path(__file__).parent
STYLES = ("base", "switches", "tables", "charts")
SCRIPTS = ["elements", "data", "state", "switches", "sorting", "bars", "summary", "board", "downloads"]
SCRIPTS += ["grids", "worth", "languages", "scatter", "panels", "heatmaps", "methods", "main"]


def render_page(
    contests: Sequence[Contest],
    *,
    local: bool = False,
    made_with: str = "",
    stale: Sequence[Mapping[str, str]] = (),
    opening: Mapping[str, str] | None = None,
    ablation: pd.DataFrame | None = None,
) -> str:
    """`opening` has the switches that the page starts with, and `ablation` the records of `ablate`."""
    data: dict[str, object] = {
        "contests": [contest_data(contest) for contest in contests],
        "metrics": [
            {"name": name, "text": text, "better": better(name), "inUnits": name in IN_UNITS}
            | {"ranking": name in RANKING_METRICS, "pooled": MACRO_METRICS.get(name, name)}
            for name, text in glossary.METRICS.items()
        ],
        "views": [{"name": name, "text": text} for name, text in glossary.VIEWS.items()],
        "uses": glossary.USES,
        "opening": opening or {},
        "worth": None if ablation is None else worth_data(ablation),
        "beside": BESIDE,
        # Downloads escape text by the same rules as the command line.
        "formulaStart": FORMULA_START.pattern,
        "shrink": SHRINK,
    }
    data["latex"] = latex_spellings(json.dumps(data, ensure_ascii=False))
    script = _joined("scripts", SCRIPTS, "js")
    return fill_template(
        "web/templates/index.html",
        data=data,
        style=_joined("styles", STYLES, "css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        glossary=glossary,
        protocols={name: text for contest in contests for name, text in contest.protocols.items()},
        bibtex=own_entry().strip(),
        local=local,
        made_with=made_with,
        stale=stale,
    )


def _joined(folder: str, names: Sequence[str], suffix: str) -> str:
    return "\n".join((HERE / folder / f"{name}.{suffix}").read_text(encoding="utf-8") for name in names)
