"""Kills, Ctrl-C and commands that overlap."""

import os
import signal
import subprocess
import sys
import time

import pytest

from movierec.home import STARTER_DATA
from movierec.storage.atomic import ABANDONED
from tests.support import MINE, ROOT, hear_ctrl_c, leftovers

ASK = ("recommend", "--ratings", MINE)
PATIENCE = 120  # seconds; only a failing test waits so long
WATCHED = {
    "stdout": subprocess.PIPE,
    "stderr": subprocess.PIPE,
    "start_new_session": True,
    "preexec_fn": hear_ctrl_c,
}
# Its workers are idle, and hold its streams open for as long as they live.
FORKING = """
import time
from movierec.parallel import in_processes
results = in_processes(abs, range(9))
try:
    print(next(results), time.sleep(0.5), flush=True)
    time.sleep(600)
except KeyboardInterrupt:
    results.close()
"""

posix = pytest.mark.skipif(os.name != "posix", reason="needs process groups")


def test_what_a_killed_recommend_left_is_swept_up(movierec):
    out = movierec.home / "out"
    movierec.kill_at_write("mine.csv", *ASK, "--output", out / "mine.csv")
    assert not (out / "mine.csv").exists()
    [left] = leftovers(out)
    movierec.run(*ASK, "--output", out / "mine.csv")
    assert leftovers(movierec.home) == [left]  # which may still be being written
    os.utime(left, (0, time.time() - 2 * ABANDONED))
    movierec.run(*ASK, "--output", out / "mine.csv")
    assert not leftovers(movierec.home)


def test_answers_and_an_ingest_at_once_in_a_new_home(movierec):
    ask = *ASK, "--format", "csv"
    with (
        movierec.start("ingest", STARTER_DATA) as ingest,
        movierec.start(*ask, stdout=subprocess.PIPE) as one,
        movierec.start(*ask, stdout=subprocess.PIPE) as other,
    ):
        lists = {one.stdout.read().decode(), other.stdout.read().decode()}
    assert ingest.returncode == one.returncode == other.returncode == 0
    assert lists == {movierec.run(*ask).stdout}
    assert not leftovers(movierec.home)


@posix
def test_ctrl_c_stops_training_quietly_and_keeps_the_model(trained):
    before = (trained.home / "models" / "model.pkl.xz").read_bytes()
    with trained.start("train", "--seed", 5, **WATCHED) as process:
        process.stderr.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 130
    assert (trained.home / "models" / "model.pkl.xz").read_bytes() == before


@posix
@pytest.mark.parametrize("killed", [False, True])
def test_workers_end_quietly_with_their_parent(killed):
    with subprocess.Popen([sys.executable, "-c", FORKING], cwd=ROOT, **WATCHED) as process:
        process.stdout.readline()
        if killed:
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=PATIENCE) == (b"", b"")


@pytest.mark.skipif(sys.platform != "linux", reason="others use threads")
def test_a_killed_worker_is_one_message_and_saves_no_part_of_a_ranking(movierec):
    movierec.preload(
        "import os, movierec.parallel\n"
        "movierec.parallel.WORKERS = 1\n"
        "os.register_at_fork(after_in_child=lambda: os.kill(os.getpid(), 9))"
    )
    lines = "".join(f"{user},1,5\n" for user in range(400))
    people = movierec.write("people.csv", "userId,movieId,rating\n" + lines)
    message = movierec.error("recommend", "--per-user", "--ratings", people)
    assert message.splitlines()[-1].startswith("Error: A worker process was killed")
    assert not (movierec.home / "MyRecommendations").exists()
