"""Pinned downloads, the mirror and the offline switch."""

import hashlib
import ipaddress
import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from .errors import Unavailable
from .storage import cache_dir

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
        address = urlsplit(self.url)
        relative = Path(address.netloc, unquote(address.path).lstrip("/"))
        mirror = os.environ.get("XLBENCH_MIRROR")
        if mirror and (mirrored := Path(mirror) / relative).is_file():
            if not self._matches(mirrored):
                raise Unavailable(f"{mirrored} is not the pinned release. Copy it again from {self.url}.")
            return mirrored
        cached = cache_dir() / "downloads" / self.sha256 / relative.name
        if not (cached.is_file() and self._matches(cached)):
            self._download(cached)
        return cached

    def _matches(self, path: Path) -> bool:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256

    def _download(self, destination: Path) -> None:
        require_online(self.url)
        import pooch
        import requests

        def check_redirect(response: requests.Response, **_: object) -> None:
            if response.is_redirect:
                require_online(requests.compat.urljoin(response.url, response.headers["location"]))

        pooch.get_logger().setLevel("WARNING")
        downloader = pooch.HTTPDownloader(timeout=(5, 60), hooks={"response": check_redirect})
        host = urlsplit(self.url).hostname
        try:
            pooch.retrieve(self.url, self.sha256, destination.name, destination.parent, downloader=downloader)
        except requests.HTTPError as error:
            raise Unavailable(f"{self.url} answered {error.response.status_code}. {REMEDY}") from error
        except (requests.ConnectionError, requests.Timeout) as error:
            raise Unavailable(f"needs a download from {host}, which cannot be reached. {REMEDY}") from error
        except requests.RequestException as error:
            raise Unavailable(f"the download of {self.url} was cut off. {REMEDY}") from error
        except ValueError as error:
            raise Unavailable(
                f"{self.url} is not the pinned release: its sha256 differs. {REMEDY}"
            ) from error
        except OSError as error:
            raise Unavailable(
                f"cannot save a download in {cache_dir()}: {error}. Set XLBENCH_CACHE to a writable folder."
            ) from error
