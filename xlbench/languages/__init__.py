"""One resolver for every kind of language label, over a shipped table."""

from .facts import all_languages as all_languages
from .facts import language_level as language_level
from .identity import Language as Language
from .languoids import language_table_source as language_table_source
from .pitfalls import label_notes as label_notes
from .resolver import language as language
from .resolver import pin as pin
from .resolver import resolve as resolve
from .resolver import resolve_all as resolve_all
from .resolver import try_resolve as try_resolve
from .stand_ins import corpus_codes as corpus_codes
from .stand_ins import database_entries as database_entries
from .stand_ins import match as match
from .stand_ins import relatives as relatives
