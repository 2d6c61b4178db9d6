import contextlib
import hashlib
import math
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest.mock import Mock

import pytest

import xlbench

CONTENT = b"source,target,score\neng,deu,1\n" * 100
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fault = self.server.fault if self.server.requests < self.server.faulty_requests else None
        self.server.requests += 1
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        if self.server.pause:
            self.send_header("Retry-After", self.server.pause)
        self.end_headers()
        self.wfile.write({"cut": CONTENT[:100], "wrong": CONTENT.upper()}.get(fault, CONTENT))

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(tls=None):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.fault, server.requests, server.faulty_requests = None, 0, math.inf
        server.pause, server.waits = None, []
        address = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        server.download = xlbench.Download(f"{address}/a%20b.csv", SHA256)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def server(no_mirror, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as server:
        monkeypatch.setattr("urllib3.util.retry.time", Mock(wraps=time, sleep=server.waits.append))
        yield server


@pytest.mark.parametrize(
    ("fault", "message"),
    [(404, "answered 404"), (500, "answered 500"), ("cut", "cut off"), ("wrong", "sha256 differs")],
)
def test_a_bad_download_is_named_and_not_kept(server, empty_cache, fault, message):
    server.fault = fault
    with pytest.raises(xlbench.Unavailable, match=message):
        server.download.path()
    assert not [path for path in empty_cache.rglob("*") if path.is_file()]
    server.fault = None
    assert server.download.path().read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("status", "pause", "waits"), [(429, "7", [7, 7]), (503, "60", [60, 60]), (502, None, [2])]
)
def test_a_busy_server_is_asked_again_after_the_pause_that_it_wants(server, status, pause, waits):
    server.fault, server.pause, server.faulty_requests = status, pause, 2
    assert server.download.path().read_bytes() == CONTENT
    assert (server.requests, server.waits) == (3, waits)


@pytest.mark.parametrize(("pause", "requests", "when"), [(None, 4, "later"), ("3600", 1, "in 3600 seconds")])
def test_a_rate_limit_that_lasts_is_named(server, pause, requests, when):
    server.fault, server.pause = 429, pause
    with pytest.raises(xlbench.Unavailable, match=f"limits the rate.*Try again {when}"):
        server.download.path()
    assert server.requests == requests
    assert sum(server.waits) < 10


def test_an_unknown_certificate_is_named_and_the_remedy_works(no_mirror, monkeypatch, certificate):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with serving(context) as server:
        with pytest.raises(xlbench.Unavailable, match=r"certificate.*REQUESTS_CA_BUNDLE"):
            server.download.path()
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        assert server.download.path().read_bytes() == CONTENT


def test_a_file_is_downloaded_once_and_again_if_damaged(server):
    assert server.download.path() == server.download.path()
    assert server.requests == 1
    server.download.path().write_bytes(CONTENT[:5])
    assert server.download.path().read_bytes() == CONTENT


def test_the_mirror_stands_in_for_the_host(server, tmp_path, monkeypatch):
    mirrored = tmp_path / "mirror" / f"127.0.0.1:{server.server_port}" / "a b.csv"
    mirrored.parent.mkdir(parents=True)
    mirrored.write_bytes(CONTENT)
    monkeypatch.setenv("XLBENCH_MIRROR", str(tmp_path / "mirror"))
    assert (server.download.path(), server.requests) == (mirrored, 0)


def test_offline_methods_that_need_a_download_are_unavailable_with_the_remedy(cli, small_matrix, no_mirror):
    ran = cli("run", small_matrix, "-m", "glm-ridge", "-m", "mean", "-p", "lolo", "--format", "json")
    assert (ran.status, ran.json[0]["status"], ran.json[-1]["status"]) == (1, "ok", "unavailable")
    assert "xlbench fetch" in ran.json[-1]["reason"]
    assert cli("fetch", "grambank").status == 1
    assert cli("run", "xpos", "-m", "mean").status == 1


@pytest.mark.mirror
def test_fetch_finds_everything_in_the_mirror(cli):
    ran = cli("fetch", "--format", "json")
    assert ran.status == 0
    assert {"grambank", "wals", "xpos"} <= {row["name"] for row in ran.json}
