"""Why a source ranks where it does, in words that name the evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Ints
from ..languages import Language
from ..languages.kinship import NEARBY_KM, Kinship
from ..languages.languoids import languoid, table
from .outlook import Outlook
from .standings import Standings, one_a_study

MOST_REASONS = 3
WORTH_SAYING = 0.1  # of the standard deviation of the predictions over sources
UNEXPLAINED = ("lineage", "script", "source")  # the facts given for a method that does not explain itself
MEASURED = "for this target:"


@dataclass(frozen=True, eq=False)
class Grounds:
    """What reasons can point to. `studies` are those of the task, the main one first.

    alone: the advice is from one matrix, which cannot know what was never tried.
    """

    languages: Sequence[Language]
    kin: Kinship
    studies: Sequence[Standings]
    other_tasks: Sequence[Standings] = ()
    sides: Sequence[Standings] = ()
    alone: bool = False

    def measured_in(self, source: int, target: int, studies: Sequence[Standings]) -> str:
        one, other = self.languages[source], self.languages[target]
        found = [each for each in studies if one.variety in each.for_target(other)]
        return ", ".join(each.place(one, each.for_target(other)) for each in one_a_study(found)[:2])

    def reasons(self, outlook: Outlook, shown: Ints) -> list[str]:
        """What was measured, then the parts that lift a source most above the median source.

        A source with no such part gets the one that holds it back most, or else plain facts.
        """
        lifts, names, least = np.ones((len(outlook.sources), len(UNEXPLAINED))), list(UNEXPLAINED), 0.0
        if (parts := outlook.parts) is not None:
            values, names = np.nan_to_num(parts.to_numpy(float)), list(parts.columns)
            lifts = values - np.median(values, axis=0)
            least = max(WORTH_SAYING * lifts.sum(axis=1).std(), 1e-9 * abs(values).max(initial=0))
        found, sides = [], {each.name for each in self.sides}
        besides = [each for each in self.studies if each.name not in sides]
        for row, source in zip(lifts[shown], outlook.sources[shown].tolist(), strict=True):
            words = self._wordings(source, outlook.target)
            pro, contra = (
                [
                    words.get(names[i], (names[i], ""))[sign < 0]
                    for i in np.argsort(-sign * row, kind="stable")
                    if sign * row[i] > least
                ]
                for sign in (1, -1)
            )
            said = [text for text in pro if text] or [text for text in contra if text and row.sum() < 0][:1]
            said = said[:MOST_REASONS] or [self._plain_facts(source, outlook.target)]
            places = (self.measured_in(source, outlook.target, each) for each in (self.sides, besides))
            if measured := ", ".join(filter(None, places)):
                said.insert(0, f"{MEASURED} {measured}")
            elif (
                self.studies
                and not self.alone
                and not any(self.languages[source].variety in each.overall for each in self.studies)
            ):
                said.append("never tried as a source for this task")
            found.append("; ".join(said))
        if len(found) > 1 and len(set(found)) == 1:
            facts = (self._plain_facts(source, outlook.target) for source in outlook.sources[shown])
            found = ["; ".join(dict.fromkeys([text, more])) for text, more in zip(found, facts, strict=True)]
        return found

    def _plain_facts(self, source: int, target: int) -> str:
        language = self.languages[source]
        facts = [self._relation(source, target) or f"family: {language.family or 'unknown'}"]
        facts.append(self._distance(source, target))
        if shares := _shares(language, self.studies):
            study = min(shares, key=shares.__getitem__)
            facts.append(f"{study.place(language, study.overall)} overall")
        return ", ".join(filter(None, facts))

    def _relation(self, source: int, target: int) -> str:
        relation = self.kin.relation(source, target)
        shared = [node for node in self.languages[source].lineage if node in self.languages[target].lineage]
        named = relation and shared and shared[-1] in table("languoids")
        return f"{relation} ({languoid(shared[-1]).name})" if named else relation

    def _distance(self, source: int, target: int) -> str:
        km = self.kin.km[source, target]
        return f"{max(float(f'{km:.2g}'), 10):,.0f} km away" if np.isfinite(km) else ""

    def _wordings(self, source: int, target: int) -> dict[str, tuple[str, str]]:
        """For the usual names of parts, the words for and against; empty where the facts would belie them."""
        kin, ends = self.kin, (self.languages[source], self.languages[target])
        same_script, relation = kin.same_script[source, target], self._relation(source, target)
        other_script = not same_script and all(end.script_group for end in ends)
        unrelated = not relation and all(end.family for end in ends)
        seen = any(ends[0].variety in each.overall for each in self.studies)
        beside = [] if self.measured_in(source, target, self.sides) else self.sides
        helped = [
            each
            for each in self.other_tasks
            if 0 < each.for_target(ends[1]).get(ends[0].variety, 0) <= len(each.for_target(ends[1])) / 4
        ]
        elsewhere = self.measured_in(source, target, helped[:1])
        return {
            "source": _strength(ends[0], self.studies, "overall")
            if seen
            else ("resembles strong sources", "resembles weak sources"),
            "source in any task": (_strength(ends[0], self.other_tasks, "in another task")[0], ""),
            "measured": ("", ""),  # said in any case
            "measured in any task": (elsewhere and f"for this target in {helped[0].task}: {elsewhere}", ""),
            "studied": ("", ""),
            "side matrices": _strength(ends[0], beside, "in a side matrix"),
            "script": (
                f"same script ({ends[0].script_group})" if same_script else "",
                f"other script ({ends[0].script_group})" if other_script else "",
            ),
            "lineage": (relation, f"other family ({ends[0].family})" if unrelated else ""),
            "geography": (self._distance(source, target) if kin.km[source, target] < NEARBY_KM else "", ""),
            "typology": ("similar grammar in URIEL", "different grammar in URIEL"),
            "text overlap": ("shared spelling" if not other_script else "", "little shared spelling"),
            "resources": ("much text on Wikipedia and the web", "little text on Wikipedia and the web"),
            "model similarity": ("alike inside a multilingual model", ""),
            "data size": ("more training data", "less training data"),
            "similar languages": ("helps similar targets", "poor for similar targets"),
            "own columns": ("the matrix's own columns", ""),
        }


def _shares(source: Language, studies: Sequence[Standings]) -> dict[Standings, float]:
    """In each study that has it, how far down the sources it stands, from 0 to 1."""
    return {
        each: (each.overall[source.variety] - 0.5) / len(each.overall)
        for each in one_a_study(studies)
        if source.variety in each.overall
    }


def _strength(source: Language, studies: Sequence[Standings], where: str) -> tuple[str, str]:
    """That it is strong, and that it is weak, each with the study that bears it out best, if one does."""
    if not (shares := _shares(source, studies)):
        return "", ""
    best, worst = min(shares, key=shares.__getitem__), max(shares, key=shares.__getitem__)
    return (
        f"strong source {where} ({best.place(source, best.overall)})" if shares[best] < 0.5 else "",
        f"weak source {where} ({worst.place(source, worst.overall)})" if shares[worst] >= 0.5 else "",
    )
