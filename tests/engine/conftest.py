import os
import shutil
import subprocess
import sys
import textwrap
import time

import pytest

PLUGIN = '''
import os, signal, sys, time
import numpy as np
import xlbench

class Mine(xlbench.Predictor):
    """Logs each fit."""
    name = {name!r}

    def fit(self, pairs, scores):
        [self.held_out] = [l.label for i, l in enumerate(pairs.languages) if i not in pairs.source]
        with open({log!r}, "a") as log:
            print(os.getpid(), file=log)
        self.mean = scores.mean()
        return self

    def predict(self, pairs):
{body}
        return self.mean + pairs.source

@xlbench.hookimpl
def xlbench_predictors():
    return [Mine]
'''


class Plugin:
    """A plugin file whose `predict` starts with the given lines."""

    def __init__(self, folder, name, body):
        self.name, self.path, self.log = name, folder / f"{name}.py", folder / f"{name}.log"
        self.log.touch()
        self.edit(body)
        self.options = ["--plugin", self.path, "-m", name, "-p", "lolo", "--format", "json"]

    def edit(self, body):
        self.path.write_text(
            PLUGIN.format(name=self.name, log=str(self.log), body=textwrap.indent(body, " " * 8))
        )

    @property
    def fits(self):
        """The process of each fit so far."""
        return list(map(int, self.log.read_text().split()))

    def wait_for_fits(self, count):
        deadline = time.monotonic() + 120
        while len(self.fits) < count:
            assert time.monotonic() < deadline
            time.sleep(0.02)


@pytest.fixture
def plugin(tmp_path, empty_cache):
    return lambda body="", name="mine": Plugin(tmp_path, name, body)


@pytest.fixture
def start():
    """Starts the real command in its own process."""
    started = []

    def start(*arguments, **options):
        command = [sys.executable, "-m", "xlbench", *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": os.environ} | options
        started.append(subprocess.Popen(command, text=True, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def certificate(tmp_path):
    """A key and its self-signed certificate for loopback, in one file."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    path = tmp_path / "loopback.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", path, "-out", path], check=True, capture_output=True)
    return path
