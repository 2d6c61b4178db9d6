"""The main path in the system's Firefox. Playwright cannot drive it, so this speaks Marionette."""

import json
import shutil
import socket
import subprocess
import time

import pytest

from .page_reading import number, scored

BOARD = """return [...document.querySelectorAll("#board tr:has(.dot)")].map(
    (row) => [row.querySelector("button").innerText, row.querySelector(".main b").innerText])"""


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self.read()  # its greeting
        self.call("NewSession")

    def read(self):
        return json.loads(self.stream.read(int(b"".join(iter(lambda: self.stream.read(1) or b":", b":")))))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        *_, error, result = self.read()
        assert not error, error
        return result.get("value")

    def act(self, command, selector, **parameters):
        (element,) = self.call("FindElement", using="css selector", value=selector).values()
        return self.call(command, id=element, **parameters)

    def shows(self, expected):
        board = {name: number(text) for name, text in self.call("ExecuteScript", script=BOARD, args=[])}
        return board == pytest.approx(expected["value"].to_dict(), abs=6e-4)


@pytest.fixture
def firefox(tmp_path):
    path = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("needs Firefox on the PATH")
    (tmp_path / "user.js").write_text('user_pref("marionette.port", 0);')  # any free one
    command = [path, "--headless", "--marionette", "--no-remote", "--offline", "--profile", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port, end = tmp_path / "MarionetteActivePort", time.monotonic() + 120
            while not (port.exists() and port.read_text()):
                assert process.poll() is None and time.monotonic() < end, "Firefox did not start"
                time.sleep(0.1)
            address = ("127.0.0.1", int(port.read_text()))
            with socket.create_connection(address, 120) as connection, connection.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()


def test_the_main_path(firefox, local_run, published):
    results, folder = local_run
    firefox.call("Navigate", url=(folder / "index.html").as_uri())
    assert firefox.shows(scored(results))
    firefox.act("ElementClick", "[name=protocol][value=loso]")
    assert firefox.shows(scored(results, "loso"))
    firefox.act("ElementSendKeys", "#choose-metric", text="regret")
    assert firefox.shows(scored(results, "loso", "new-target", "regret"))
    firefox.call("Refresh")
    assert firefox.shows(scored(results, "loso", "new-target", "regret"))
    firefox.act("ElementSendKeys", "#search-find", text="Finnish")
    assert firefox.act("GetElementText", ".readout strong") == "fin (Finnish) → fin (Finnish)"

    firefox.call("Navigate", url=(published / "index.html").as_uri())
    assert "Is the lead real?" in firefox.act("GetElementText", ".verdict")
    firefox.act("ElementClick", "[aria-label='Open two']")
    assert firefox.act("GetElementText", "#board h2") == "two"
    firefox.act("ElementClick", "#board tbody button")
    assert "author" in firefox.act("GetElementText", "dialog")
    firefox.act("ElementClick", "dialog button")
    firefox.act("ElementClick", "nav .action")
    assert firefox.call("ExecuteScript", script="return document.activeElement.id", args=[]) == "submit"
