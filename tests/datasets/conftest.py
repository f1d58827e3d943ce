import pytest

from tests.datasets.server import Mirror


@pytest.fixture
def mirror_server(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr("movierec.datasets.download.PAUSES", (0, 0))
    with Mirror() as server:
        yield server
