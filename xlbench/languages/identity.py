"""A resolved language."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    """The language that a label stands for. Unknown facts are None."""

    label: str  # as the user spelt it
    name: str
    glottocode: str | None
    iso639_3: str | None
    key: str  # shared by varieties that leave together: ISO 639-3 after macrolanguage mapping
    script: str | None = None  # ISO 15924
    script_group: str | None = None  # what `loso` holds out, such as "Latin" or "Han"
    family: str | None = None  # Glottolog's top-level family; an isolate's own name
    lineage: tuple[str, ...] = ()  # Glottocodes of its ancestors, from the top-level family down
    latitude: float | None = None
    longitude: float | None = None
    speakers: int | None = None
    wikipedia: str | None = None  # the code of its edition
    wikipedia_articles: int | None = None
    fallbacks: bool = True  # whether a provider that lacks it may use a relative's data
    macrolanguage: str | None = None  # the ISO 639-3 macrolanguage that it is a member of

    @property
    def sort_key(self) -> tuple[str, str, str]:
        return (self.glottocode or self.key, self.script or "", self.label)

    @property
    def variety(self) -> tuple[str, str | None]:
        """What two studies' languages share if one's scores speak for the other: language and script."""
        return self.key, self.script_group
