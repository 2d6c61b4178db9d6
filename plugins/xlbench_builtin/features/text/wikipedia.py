"""The lead sections of random Wikipedia articles, fetched once and kept."""

import json
import os
import time
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from xlbench import DataSource, InputError, Language, Unavailable, cache_dir, require_online, write_atomically

from ..data_files import file_source
from .corpus import Corpus, CorpusText, common_size, tidy, written_in

if TYPE_CHECKING:
    import requests

API = "https://{edition}.wikipedia.org/w/api.php"
LEADS = 2000
ATTEMPTS = 8
LONGEST_WAIT = 300  # seconds
PACE = 0.25  # seconds before each request: Wikimedia's robot policy allows under five a second
BUSY = (429, 500, 502, 503, 504)
QUERY = {
    "action": "query",
    "format": "json",
    "formatversion": "2",
    "generator": "random",
    "grnnamespace": "0",
    "grnlimit": "20",  # the API gives at most 20 extracts a request
    "prop": "extracts",
    "exintro": "1",
    "explaintext": "1",
    "exlimit": "20",
    "maxlag": "5",
}


class Wikipedia(Corpus):
    title = "Wikipedia"
    unit = "characters"
    min_size = 512

    def __init__(self, contact: str | None) -> None:
        self.contact = (contact or os.environ.get("XLBENCH_CONTACT", "")).strip()
        self.folder = cache_dir() / "wikipedia" / "v1"

    def text(self, language: Language) -> CorpusText | None:
        if not language.wikipedia:
            return None
        path = self._path(language.wikipedia)
        if not path.is_file():
            self._fetch(language.wikipedia)
        text = CorpusText(language.wikipedia, tidy(path.read_text(encoding="utf-8")))
        return text if written_in(text, language.script) else None

    def sample_size(self, texts: Sequence[CorpusText]) -> int:
        return common_size(len(text.units) for text in texts)

    def sources(self, texts: Sequence[CorpusText]) -> list[DataSource]:
        paths = [self._path(text.name) for text in texts]
        days = [time.strftime("%Y-%m-%d", time.gmtime(path.stat().st_mtime)) for path in paths]
        return [
            file_source(f"Wikipedia {path.stem}", day, path) for path, day in zip(paths, days, strict=True)
        ]

    def fingerprint(self) -> object:
        """The kept samples: one that is deleted is drawn again, and differs."""
        return [file_source(path.stem, "", path) for path in sorted(self.folder.glob("*.txt"))]

    def _path(self, edition: str) -> Path:
        return self.folder / f"{edition}.txt"

    def _fetch(self, edition: str) -> None:
        from filelock import FileLock

        url = API.format(edition=edition)
        if not self.contact:
            raise Unavailable(
                "Wikimedia asks for the operator's contact with every request. "
                "Set XLBENCH_CONTACT, or the setting `contact`, to your e-mail address or URL."
            )
        if not (self.contact.isascii() and self.contact.isprintable()):
            raise InputError(
                f"contact {self.contact!r} must be an e-mail address or URL, in ASCII on one line."
            )
        require_online(url)
        self.folder.mkdir(parents=True, exist_ok=True)
        # The policy allows one request at a time, over all editions and processes.
        with FileLock(self.folder / "lock"):
            if not self._path(edition).is_file():
                self._download(url, self._path(edition))

    def _download(self, url: str, path: Path) -> None:
        """An unfinished sample is kept apart, where it is never compared, and the next call goes on."""
        import requests

        unfinished = path.with_suffix(".json")
        leads: dict[str, str]
        position: dict[str, str] | None
        leads, position = json.loads(unfinished.read_bytes() if unfinished.is_file() else "[{}, {}]")
        with requests.Session() as session:
            session.headers["User-Agent"] = f"xlbench/{version('xlbench')} ({self.contact})"
            try:
                while position is not None and len(leads) < LEADS:
                    answer = _ask(session, url, QUERY | position)
                    for page in answer.get("query", {}).get("pages", []):
                        if page.get("extract", "").strip():
                            leads[str(page["pageid"])] = page["extract"]
                    position = answer.get("continue")
                    write_atomically(unfinished, json.dumps([leads, position]))
            except requests.RequestException as error:
                raise Unavailable(
                    f"{urlsplit(url).netloc} gave no usable answer ({error}). "
                    "Try again: what was fetched is kept."
                ) from error
        write_atomically(path, "\n\n".join(list(leads.values())[:LEADS]))
        unfinished.unlink()


def _ask(session: "requests.Session", url: str, query: dict[str, str]) -> dict[str, Any]:
    """One answer, waiting as long as the server asks when it is busy. Lag comes as an error with HTTP 200."""
    host = urlsplit(url).netloc
    for _ in range(ATTEMPTS):
        time.sleep(PACE)
        response = session.get(url, params=query, timeout=(5, 60))
        if response.status_code not in BUSY:
            response.raise_for_status()
            answer: dict[str, Any] = response.json()
            if "error" not in answer:
                return answer
            if answer["error"].get("code") not in ("maxlag", "ratelimited"):
                raise Unavailable(f"{host} refused the query: {answer['error'].get('info')}")
        asked = response.headers.get("Retry-After", "")
        wait = int(asked) if asked.isdecimal() else 5
        if wait > LONGEST_WAIT:
            raise Unavailable(f"{host} asks for a pause of {wait} seconds. Try again after it.")
        time.sleep(wait)
    raise Unavailable(f"{host} was busy {ATTEMPTS} times in a row. Try again later.")
