"""One HTML file, with its data, styles and scripts inside."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...scoring.metrics import IN_UNITS, MACRO_METRICS, RANKING_METRICS, better
from ..board import BESIDE
from ..document import fill_template
from ..tables import FORMULA_START, SHRINK, latex_spellings
from . import glossary
from .boards import contest_data
from .content import Contest

HERE = Path(__file__).parent
STYLES = ("base", "switches", "tables", "charts")
SCRIPTS = (
    "elements",
    "state",
    "switches",
    "sorting",
    "bars",
    "board",
    "downloads",
    "grids",
    "scatter",
    "heatmaps",
    "methods",
    "main",
)


def render_page(
    contests: Sequence[Contest],
    *,
    local: bool = False,
    made_with: str = "",
    stale: Sequence[Mapping[str, str]] = (),
) -> str:
    data: dict[str, object] = {
        "contests": [contest_data(contest) for contest in contests],
        "metrics": [
            {"name": name, "text": text, "better": better(name), "inUnits": name in IN_UNITS}
            | {"ranking": name in RANKING_METRICS, "pooled": MACRO_METRICS.get(name, name)}
            for name, text in glossary.METRICS.items()
        ],
        "views": [{"name": name, "text": text} for name, text in glossary.VIEWS.items()],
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
        local=local,
        made_with=made_with,
        stale=stale,
    )


def _joined(folder: str, names: Sequence[str], suffix: str) -> str:
    return "\n".join((HERE / folder / f"{name}.{suffix}").read_text(encoding="utf-8") for name in names)
