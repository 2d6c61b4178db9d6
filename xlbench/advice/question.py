"""The targets that `recommend` is asked about, and each one's candidates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Ints
from ..base.errors import InputError
from ..base.notes import note
from ..base.options import option
from ..base.wording import listed
from ..core.matrix import Matrix
from ..languages import Language, try_resolve
from ..languages.stand_ins import corpus_codes
from .named_languages import Labels, look_up, note_mappings, split_labels, with_languages
from .wanted_pairs import WantedPairs


@dataclass(frozen=True, eq=False)
class Question:
    """Languages are positions in `matrix`, which has all that are asked about.

    labels: each target, as the user spelt it.
    candidates: for each target, its candidates and their spelling.
    pools: for each target, those and the matrix's own sources, with which reasons compare a source.
    """

    matrix: Matrix
    labels: dict[int, str]
    candidates: dict[int, dict[int, str]]
    pools: dict[int, Ints]

    @classmethod
    def of(
        cls,
        matrix: Matrix,
        targets: Labels,
        candidates: Labels,
        studies: Sequence[Matrix],
        fixes: Mapping[str, str] | None,
        together: bool,
    ) -> "Question":
        """Without `candidates`, they are the sources of `matrix` and of `studies`.

        together: no target is a candidate for another, unless it is named.
        """
        labels, named = _targets(targets, matrix), split_labels(candidates, matrix)
        if len(candidates) and not named:
            raise InputError(f"{option('candidates')} names no language.")
        found = look_up([*labels, *named], matrix.languages, fixes)
        note_mappings({name: found[name] for name in named})
        asked: dict[Language, str] = {}
        for label in labels:
            asked.setdefault(_one_target(label, found[label], matrix), label)
        usual = [matrix.languages[i] for i in np.flatnonzero(WantedPairs.of(matrix).is_source)]
        if not named:
            usual += _sources_besides(studies, usual, [*matrix.languages, *asked])
        if together:
            usual = [each for each in usual if each.key not in {target.key for target in asked}]
        spellings = {
            target: _candidates(label, target, found, named, usual) for target, label in asked.items()
        }
        wanted = [*asked, *usual, *(each for name in named for each in found[name])]
        if studies:  # a side matrix says how good a source is through all its targets
            wanted += _besides(
                [each for side in matrix.sides for each in side.languages], [], [*matrix.languages, *wanted]
            )
        larger = with_languages(matrix, wanted)
        position = {each: i for i, each in enumerate(larger.languages)}
        pools = {
            position[target]: np.unique(
                [position[x] for x in (*spelling, *(x for x in usual if x.key != target.key))]
            )
            for target, spelling in spellings.items()
        }
        return cls(
            larger,
            {position[target]: label for target, label in asked.items()},
            {
                position[target]: {position[x]: spelt for x, spelt in each.items()}
                for target, each in spellings.items()
            },
            pools,
        )

    @property
    def sources(self) -> set[int]:
        """The candidates of any target."""
        return {source for each in self.candidates.values() for source in each}

    @property
    def asked(self) -> Matrix:
        """The part of `matrix` among the targets and their candidates."""
        labels = self.matrix.labels
        return self.matrix.restrict([labels[each] for each in (*self.sources, *self.labels)])

    @property
    def cells(self) -> tuple[Ints, Ints]:
        """The source and target of every pair in the pools."""
        pools = list(self.pools.values())
        return np.concatenate(pools), np.repeat(list(self.pools), [len(pool) for pool in pools])


def _targets(given: Labels, matrix: Matrix) -> list[str]:
    """A name such as "Chinese, Mandarin" is one target, unless each of its parts is a language too."""
    labels = split_labels(given, matrix)
    if (
        isinstance(given, str)
        and len(labels) > 1
        and try_resolve(given)
        and not all(map(try_resolve, labels))
    ):
        return [given.strip()]
    if not labels:
        raise InputError("Name a target language, such as Luganda or lug.")
    return labels


def _sources_besides(
    studies: Sequence[Matrix], usual: Sequence[Language], known: Sequence[Language]
) -> list[Language]:
    return _besides([each.languages[i] for each in studies for i in np.unique(each.source)], usual, known)


def _besides(
    languages: Sequence[Language], usual: Sequence[Language], known: Sequence[Language]
) -> list[Language]:
    """Those that are no variety of `usual`, once each: as in `known`, or else labelled by their codes."""
    have, labels = {each.variety: each for each in reversed(known)}, {each.label for each in known}
    for language in languages:
        if language.variety not in have:
            code = language.iso639_3 or language.key
            plain = try_resolve(code)
            spellings = [code] * bool(plain and plain.variety == language.variety)
            spellings += [f"{code}_{language.script}"] * bool(language.script)
            label = next((x for x in (*spellings, language.glottocode) if x and x not in labels), f"{code}'")
            # As the label will read when it comes back in the user's file.
            have[language.variety] = replace(plain if plain and label == code else language, label=label)
            labels.add(label)
    taken = {each.variety for each in usual}
    # Two names of one written language, such as Filipino and Tagalog, are one candidate.
    taken |= {
        variety
        for variety, each in have.items()
        if any(code != each.key and (code, each.script_group) in taken for code in corpus_codes(each))
    }
    return [have[x] for x in dict.fromkeys(each.variety for each in languages) if x not in taken]


def _one_target(label: str, matches: Sequence[Language], matrix: Matrix) -> Language:
    """Of several varieties, the one that was measured as a target, in the language's usual form."""
    options, asked = list(matches), try_resolve(label)
    targets = {matrix.languages[i] for i in np.unique(matrix.target)}
    options = [each for each in options if each in targets] or options
    for fact in ("key", "script") if asked else ():
        options = [each for each in options if getattr(each, fact) == getattr(asked, fact)] or options
    if len(options) > 1:
        choices = listed((each.label for each in options), 12)
        raise InputError(f"{label} could be any of {choices} in {matrix.name}. Name one of them.")
    return options[0]


def _candidates(
    label: str,
    target: Language,
    found: Mapping[str, Sequence[Language]],
    named: Sequence[str],
    usual: Sequence[Language],
) -> dict[Language, str]:
    """Each source to be ranked, as the user spelt it. The target's other varieties count only if named."""
    spelling: dict[Language, str] = {} if named else {each: each.label for each in usual}
    for name in named:
        for each in found[name]:
            spelling.setdefault(each, name if len(found[name]) == 1 else each.label)
    named_alone = {found[name][0] for name in named if len(found[name]) == 1} - {target}
    itself = [each for each in spelling if each.key == target.key and each not in named_alone]
    if worth_saying := [spelling[each] for each in itself if named or each != target]:
        note(f"Left out {listed(worth_saying)}: the same language as {label}.")
    if len(itself) == len(spelling):
        raise InputError(
            f"There is no source to rank besides {label} itself. Name some with {option('candidates')}."
        )
    return {each: spelt for each, spelt in spelling.items() if each not in itself}
