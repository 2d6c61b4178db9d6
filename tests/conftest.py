import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

MIRROR = os.environ.get("XLBENCH_MIRROR")
MIRROR = str(Path(MIRROR).resolve()) if MIRROR else None


@pytest.fixture(scope="session", autouse=True)
def session_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XLBENCH_OFFLINE", "1")
        patch.setenv("XLBENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("XLBENCH_REGISTRY", raising=False)
        if MIRROR:
            patch.setenv("XLBENCH_MIRROR", MIRROR)
        yield


def pytest_runtest_setup(item):
    if item.get_closest_marker("mirror") and not MIRROR:
        pytest.skip("needs downloaded data: set XLBENCH_MIRROR")


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XLBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def no_mirror(monkeypatch, empty_cache):
    monkeypatch.delenv("XLBENCH_MIRROR", raising=False)
