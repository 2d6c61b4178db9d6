"""Pinned downloads, the mirror and the offline switch."""

import hashlib
import ipaddress
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urljoin, urlsplit

from .errors import Unavailable, Unreachable
from .storage import cache_dir, write_atomically

if TYPE_CHECKING:
    import requests

RETRIES = 3
LONGEST_PAUSE = 60  # seconds
BUSY = (429, 500, 502, 503, 504)
REMEDY = "Run `xlbench fetch` with a network and XLBENCH_OFFLINE unset, or set XLBENCH_MIRROR."


def require_online(url: str) -> None:
    """Raise `Unavailable` if XLBENCH_OFFLINE forbids the host of `url`."""
    host = urlsplit(url).hostname or ""
    if os.environ.get("XLBENCH_OFFLINE", "").lower() not in ("", "0", "false") and not _is_loopback(host):
        raise Unavailable(f"needs a download from {host}, which XLBENCH_OFFLINE forbids. {REMEDY}")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class Download:
    """A file at a fixed URL with a known hash."""

    url: str
    sha256: str

    def path(self) -> Path:
        """The verified file: from the mirror, the cache or the network, in that order."""
        mirrored, cached = self._places()
        if mirrored and mirrored.is_file():
            if not self._matches(mirrored):
                raise Unavailable(f"{mirrored} is not the pinned release. Copy it again from {self.url}.")
            return mirrored
        if not (cached.is_file() and self._matches(cached)):
            self._download(cached)
        return cached

    @property
    def at_hand(self) -> bool:
        """Whether the mirror or the cache has the file."""
        return any(place and place.is_file() for place in self._places())

    def _places(self) -> tuple[Path | None, Path]:
        address, mirror = urlsplit(self.url), os.environ.get("XLBENCH_MIRROR")
        relative = Path(address.netloc, unquote(address.path).lstrip("/"))
        cached = cache_dir() / "downloads" / self.sha256 / relative.name
        return Path(mirror) / relative if mirror else None, cached

    def _matches(self, path: Path) -> bool:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256

    def _download(self, destination: Path) -> None:
        content = _get(self.url)
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise Unavailable(f"{self.url} is not the pinned release: its sha256 differs. {REMEDY}")
        try:
            write_atomically(destination, content)
        except OSError as error:
            raise Unavailable(
                f"cannot save a download in {cache_dir()}: {error}. Set XLBENCH_CACHE to a writable folder."
            ) from error


def _get(url: str) -> bytes:
    require_online(url)
    import requests

    host = urlsplit(url).hostname
    try:
        with _retrying_session() as session:
            response = session.get(url, timeout=(5, 60))
    except requests.exceptions.SSLError as error:
        raise Unavailable(
            f"the certificate of {host} could not be verified, or TLS failed: {error}. "
            "If a proxy signs your traffic, set REQUESTS_CA_BUNDLE to the file of its certificate."
        ) from error
    except (requests.ConnectionError, requests.Timeout) as error:
        raise Unreachable(f"needs a download from {host}, which cannot be reached. {REMEDY}") from error
    except requests.RequestException as error:
        raise Unavailable(f"the download of {url} was cut off. Try again.") from error
    status, pause = response.status_code, response.headers.get("Retry-After", "")
    if status == 429 or status >= 500 or (status == 403 and pause):
        what = "is failing" if status >= 500 else "limits the rate of downloads"
        when = f"in {pause} seconds" if pause.isdecimal() else "later"
        raise Unavailable(f"{host} {what}: it answered {status}. Try again {when}, or set XLBENCH_MIRROR.")
    if not response.ok:
        raise Unavailable(f"{url} answered {status}. Set XLBENCH_MIRROR to a folder that has the file.")
    return response.content


def _retrying_session() -> "requests.Session":
    import requests
    from urllib3.exceptions import MaxRetryError
    from urllib3.util import Retry

    class ShortRetry(Retry):
        """Gives up at once if the server asks for a longer pause than anyone would sit through."""

        def increment(self, *arguments: Any, **state: Any) -> Any:
            if "response" in state and (self.get_retry_after(state["response"]) or 0) > LONGEST_PAUSE:
                raise MaxRetryError(state["_pool"], "")
            return super().increment(*arguments, **state)

    def check_redirect(response: requests.Response, **_: object) -> None:
        if response.is_redirect:
            require_online(urljoin(response.url, response.headers["location"]))

    # A missing network or a bad certificate does not mend by waiting.
    retry = ShortRetry(
        RETRIES, connect=1, read=1, other=0, status_forcelist=BUSY, backoff_factor=1, raise_on_status=False
    )
    session = requests.Session()
    session.hooks["response"].append(check_redirect)
    for scheme in ("http://", "https://"):
        session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
    return session
