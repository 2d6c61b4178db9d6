"""Leaderboard entries: their format, and loading, scoring, writing and verifying them."""

from .benchmarks import Benchmarks
from .filed import FOLDER, Filed, load_entries
from .format import Entry, entry_text, read_entry
from .scores import entry_records, entry_scores

__all__ = [
    "FOLDER",
    "Benchmarks",
    "Entry",
    "Filed",
    "entry_records",
    "entry_scores",
    "entry_text",
    "load_entries",
    "read_entry",
]
