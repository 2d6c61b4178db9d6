import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import xlbench

CONTENT = b"source,target,score\neng,deu,1\n" * 100
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fault = self.server.fault
        self.server.requests += 1
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"cut": CONTENT[:100], "wrong": CONTENT.upper()}.get(fault, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(no_mirror, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.fault, server.requests = None, 0
        server.download = xlbench.Download(f"http://127.0.0.1:{server.server_port}/a%20b.csv", SHA256)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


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
