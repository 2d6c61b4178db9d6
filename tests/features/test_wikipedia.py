"""The downloader, against a local stand-in for the MediaWiki API."""

import itertools
import json
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

import xlbench
from xlbench_builtin.features import VocabOverlap
from xlbench_builtin.features.text import wikipedia

CONTACT = "operator@example.org"
LAG = (200, {"error": {"code": "maxlag", "info": "Waiting for a database server"}}, "5")
TOO_MANY = (429, "Too many requests", "7")


class Api(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        self.server.requests.append((self.headers["User-Agent"], query))
        self.server.times.append(time.monotonic())
        trouble = self.server.troubles.get(len(self.server.requests))
        status, body, pause = trouble or (200, self.pages(address.path.split("/")[1], query), None)
        self.send_response(status)
        if pause:
            self.send_header("Retry-After", pause)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def pages(self, edition, query):
        """Every tenth page has an empty lead. Extracts stop after 20 pages, or after 1 without `exintro`."""
        start = int(query["grncontinue"]) if query.get("continue") == "grncontinue||" else 0
        stop = min(start + int(query["grnlimit"]), self.server.n_pages)
        pages = [{"pageid": number, "ns": 0, "title": f"Page {number}"} for number in range(start, stop)]
        for page in pages[: 20 if "exintro" in query else 1]:
            page["extract"] = f"both{page['pageid']} {edition}{page['pageid']}" if page["pageid"] % 10 else ""
        more = {"continue": {"grncontinue": str(stop), "continue": "grncontinue||"}}
        return {
            "batchcomplete": True,
            "query": {"pages": pages},
            **(more if stop < self.server.n_pages else {}),
        }

    def log_message(self, *_):
        pass


@pytest.fixture
def api(monkeypatch, empty_cache):
    with ThreadingHTTPServer(("127.0.0.1", 0), Api) as server:
        server.requests, server.troubles, server.pauses, server.n_pages = [], {}, [], 50
        server.times = []
        monkeypatch.setattr(wikipedia, "API", f"http://127.0.0.1:{server.server_port}/{{edition}}/w/api.php")
        monkeypatch.setattr(
            wikipedia, "time", SimpleNamespace(**vars(time) | {"sleep": server.pauses.append})
        )
        monkeypatch.setenv("XLBENCH_CONTACT", CONTACT)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def compute(*labels, **settings):
    return VocabOverlap("wikipedia", **settings).compute([xlbench.resolve(label) for label in labels])


def test_it_pages_waits_when_told_and_keeps_the_text(api, monkeypatch):
    api.troubles = {2: LAG, 3: TOO_MANY}
    found = compute("eng", "deu")
    assert found.pairs["jaccard"][0, 1] == pytest.approx(45 / 135)
    assert api.pauses == [0.25, 0.25, 5, 0.25, 7, *[0.25] * 5]
    assert all(CONTACT in agent and query["maxlag"] == "5" for agent, query in api.requests)
    assert [source.name for source in found.sources] == ["Wikipedia en", "Wikipedia de"]

    monkeypatch.delenv("XLBENCH_CONTACT")
    assert compute("eng", "deu").digest == found.digest
    assert len(api.requests) == 3 + 2 + 3


def test_a_gateway_timeout_is_retried_and_a_failure_loses_nothing(api):
    api.troubles = {2: (504, "Gateway timeout", None), 4: (403, "Forbidden", None)}
    with pytest.raises(xlbench.Unavailable, match="403"):
        compute("eng")
    assert compute("eng", "deu").pairs["jaccard"][0, 1] == pytest.approx(45 / 135)
    assert [query.get("grncontinue") for _, query in api.requests[:5]] == [None, "20", "20", "40", "40"]


def test_processes_take_turns_and_fetch_an_edition_once(api):
    code = (
        "import sys, xlbench; from xlbench_builtin.features.text import wikipedia as w; w.API = sys.argv[1]; "
        "print(flush=True); input(); [w.Wikipedia(None).text(xlbench.resolve(x)) for x in sys.argv[2:]]"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", code, wikipedia.API, "en", "de"], **pipes) as one,
        subprocess.Popen([sys.executable, "-c", code, wikipedia.API, "de", "en"], **pipes) as other,
    ):
        for process in (one, other):
            process.stdout.readline()
        for process in (one, other):
            process.stdin.write(b"\n")
            process.stdin.flush()
        assert (one.wait(), other.wait()) == (0, 0)
    assert len(api.requests) == 2 * 3
    assert min(later - earlier for earlier, later in itertools.pairwise(api.times)) > 1 / 5


def test_only_the_usual_member_of_a_macrolanguage_has_its_edition(api):
    members = xlbench.resolve_all(["quy", "qvc", "fuv", "crk", "dip", "pbt"])
    assert {(member.wikipedia, member.wikipedia_articles) for member in members} == {(None, 0)}
    assert compute("qu", "quz", "quy", "eng").coverage().tolist() == [1, 1, 0, 1]
    assert "fil, tgl have one text, tl, so their overlap is 1." in compute("fil", "tgl").notes


def test_it_stops_at_2000_leads(api, empty_cache):
    api.n_pages = 10_000
    compute("eng")
    (kept,) = empty_cache.glob("wikipedia/*/en.txt")
    assert len(set(kept.read_text().split("\n\n"))) == 2000
    assert len(api.requests) == 112  # 18 leads each


def test_an_edition_in_another_script_is_unknown(api):
    assert compute("eng", "deu", "rus").coverage().tolist() == [1, 1, 0]


def test_nothing_is_sent_without_a_contact(api, monkeypatch):
    monkeypatch.delenv("XLBENCH_CONTACT")
    with pytest.raises(xlbench.Unavailable, match="XLBENCH_CONTACT"):
        compute("eng")
    with pytest.raises(xlbench.InputError, match="one line"):
        compute("eng", contact="first line\nsecond line")
    assert not api.requests


@pytest.mark.parametrize(
    ("troubles", "message"),
    [
        (dict.fromkeys(range(2, 20), TOO_MANY), "busy 8 times"),
        ({2: (429, "", "3600")}, "pause of 3600 seconds"),
        (
            {2: (200, {"error": {"code": "badvalue", "info": "Unrecognized value"}}, None)},
            "Unrecognized value",
        ),
        ({2: (403, "Forbidden", None)}, "403"),
        ({2: (200, "<html>Sign in</html>", None)}, "no usable answer"),
    ],
)
def test_a_failure_keeps_no_partial_text(api, empty_cache, troubles, message):
    api.troubles = troubles
    with pytest.raises(xlbench.Unavailable, match=message):
        compute("eng")
    assert not list(empty_cache.rglob("*.txt"))
