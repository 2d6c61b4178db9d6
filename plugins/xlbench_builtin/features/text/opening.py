"""From a corpus's name to the corpus."""

from pathlib import Path

from . import sib200, udhr, user_texts, wikipedia
from .corpus import Corpus


def open_corpus(name: str | Path, contact: str | None = None) -> Corpus:
    """The corpus "udhr", "sib-200" or "wikipedia", or a folder of text files named by language."""
    match name.lower() if isinstance(name, str) else None:
        case "udhr":
            return udhr.Udhr()
        case "sib-200":
            return sib200.Sib200()
        case "wikipedia":
            return wikipedia.Wikipedia(contact)
    return user_texts.Folder(Path(name).expanduser())
