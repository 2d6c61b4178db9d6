"""A researcher's own features: a vector for each language, or a distance for each pair."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..base.errors import InputError
from ..base.options import option, spelling
from ..base.wording import about, counted, listed, quoted
from ..core.features import Features
from ..languages import Language
from .files import File
from .layout import Layout, in_one_sheet
from .lexicon import Lexicon
from .npz import is_npz, npz_frame
from .pair_values import find_pair_values, read_pair_values
from .questions import OpenQuestion
from .read_options import Options
from .text_grid import TextGrid
from .vectors import find_vectors, read_vectors


@spelling("keywords")
def read_features(
    path: str | os.PathLike[str],
    languages: Sequence[Language],
    *,
    label: Mapping[str, str] | None = None,
    sheet: str | None = None,
    rows: str | None = None,
) -> Features:
    """Read a file of vectors or distances as features of `languages`, with a pair table `distance`."""
    path = Path(path).expanduser()
    lexicon, options = Lexicon(label, unwrap=False), Options(rows=rows, sheet=sheet)
    with about(str(path)):
        file = File.read(path)
        grids = [TextGrid.from_frame(npz_frame(file, lexicon))] if is_npz(file) else file.grids(options)
        found = in_one_sheet(
            grids, lambda grid: find_pair_values(grid, lexicon, languages) or find_vectors(grid, lexicon)
        )
        if found is None:
            raise InputError(
                "no table of languages was found. Give a row for each language, starting with its code, "
                "or the columns source, target and distance."
            )
        if isinstance(found, Layout):
            try:
                features, labels, chosen = read_pair_values(found, languages, options, path.stem)
            except OpenQuestion as question:  # its options would not reach a feature file
                raise InputError(f"{question.fault} Keep only one of them in the file.") from None
        else:
            features, labels, chosen = read_vectors(*found, languages)
    covered = np.isfinite(features.pairs["distance"]) & ~np.eye(len(languages), dtype=bool)
    lacking = [one.label for i, one in enumerate(languages) if not (covered[i].any() or covered[:, i].any())]
    coverage = f"covers {len(languages) - len(lacking)} of {counted(len(languages), 'language')}"
    coverage += f" (lacks {listed(lacking)})" if lacking else ""
    notes = [f"{path.name}: {features.notes[0]}; {coverage}.", *features.notes[1:]]
    unknown = [cell for cell in labels if cell and cell not in chosen and not lexicon.find(cell)]
    if unknown and (lacking or covered.sum() < covered.size - len(covered)):
        notes.append(
            f"Unknown labels in it: {quoted(unknown)}. "
            f"{option('label', {'LABEL': 'CODE'})} gives their codes."
        )
    return replace(
        features, notes=notes, fallbacks=_stand_ins(languages, chosen, lexicon), sources=[file.source]
    )


def _stand_ins(
    languages: Sequence[Language], chosen: Sequence[str | None], lexicon: Lexicon
) -> dict[str, str]:
    """The labels that took the data of another language or script."""
    return {
        language.label: label
        for language, label in zip(languages, chosen, strict=True)
        if label and label != language.label and (found := lexicon.find(label))
        if (found.key, found.script_group) != (language.key, language.script_group)
    }
