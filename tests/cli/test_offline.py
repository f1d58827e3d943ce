"""Only `ingest --download` uses the network. test_recommend.py covers the answers."""

import subprocess
import sys

import pytest

from tests.groups import QUICK, write_groups
from tests.support import MINE, need
from tests.terminal import Terminal

CAUGHT = 99
GUARD = f"""
import os, sys
USES = "socket.connect", "socket.getaddrinfo", "socket.gethostby", "socket.send"
sys.addaudithook(lambda event, _: event.startswith(USES) and os._exit({CAUGHT}))
"""


@pytest.fixture
def offline(movierec):
    movierec.preload(GUARD)
    probe = [sys.executable, "-c", "import sys; sys.audit('socket.connect')"]
    assert subprocess.run(probe, env=movierec.env, check=False).returncode == CAUGHT
    return movierec


def test_checking_and_rating(offline):
    offline.run("check", MINE)
    with Terminal(offline, "rate") as terminal:
        terminal.send("5q")
        assert "Saved 1 answer" in terminal.finish()


def test_from_ingest_to_evaluation(offline):
    need("tensorflow", "surprise")
    offline.write("config/movierec.yaml", QUICK)
    plots = offline.write("omdb.csv", "Title,Year,Plot\nFilm101,1980,A storm hits the harbour.\n")
    offline.run("ingest", write_groups(offline.home / "ml-latest"), "--imdb", plots)
    for command in ("stats", "train", "evaluate"):
        offline.run(command)
