"""Running movierec as users do."""

import csv
import ctypes
import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from movierec.optional import NAMES, installed

ROOT = Path(__file__).parent.parent
EXPORTS = ROOT / "tests" / "data" / "exports"
MINE = EXPORTS / "movielens-ratings.csv"
COMMAND = [sys.executable, "-m", "movierec"]
DYING = """
import os, sys
def die(event, args):
    if event == "os.rename" and os.path.basename(args[1]) == {name!r}:
        os._exit(9)
sys.addaudithook(die)
"""


class Movierec:
    def __init__(self, home):
        self.home = home
        self.env = {
            **os.environ,
            "MOVIEREC_HOME": str(home),
            "PYTHONPATH": str(ROOT),
            "PYTHONIOENCODING": "utf-8",
            "PYTHONUNBUFFERED": "",
            "COLUMNS": "80",
        }

    def write(self, name, text):
        """Put a file in the home."""
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def preload(self, code):
        """Run this Python at the start of every later command."""
        folder = self.write("preload/sitecustomize.py", code).parent
        self.env["PYTHONPATH"] += f"{os.pathsep}{folder}"

    def start(self, *args, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
        return subprocess.Popen([*COMMAND, *map(str, args)], env=self.env, **options)

    def run(self, *args, code=0, env=None, **options):
        """The finished process, which must have exited with `code` and without a traceback."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run(
            [*COMMAND, *map(str, args)],
            env={**self.env, **(env or {})},
            stdin=subprocess.DEVNULL,
            encoding="utf-8",
            errors="replace",
            check=False,
            **options,
        )
        assert done.returncode == code, done.stderr
        assert "Traceback" not in (done.stderr or "")
        return done

    def kill_at_write(self, name, *args):
        """Run a command that dies when it has written this file, but not yet put it in place."""
        folder = self.write("dying/sitecustomize.py", DYING.format(name=name)).parent
        self.run(*args, code=9, env={"PYTHONPATH": f"{ROOT}{os.pathsep}{folder}"})
        assert leftovers(self.home)

    def rows(self, *args):
        return list(csv.DictReader(io.StringIO(self.run(*args, "--format", "csv").stdout)))

    def json(self, *args):
        return json.loads(self.run(*args, "--format", "json").stdout)

    def error(self, *args, code=1, **options):
        """The message of a command that must fail."""
        done = self.run(*args, code=code, **options)
        assert not done.stdout
        return done.stderr


def need(*modules):
    """Skip the test where an optional package has no wheel."""
    for module in modules:
        if not installed(module):
            pytest.skip(f"{NAMES[module]} is not installed")


def full_disk(size):
    """Options for `run` under which no file can grow past `size` bytes."""
    resource = pytest.importorskip("resource")
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def unprivileged():
    """Options for `run` under which the permissions of files hold, even for root."""
    if os.name != "posix" or (os.getuid() == 0 and sys.platform != "linux"):
        pytest.skip("permissions cannot be made to hold here")
    if os.getuid():
        return {}
    prctl, drop, overrides = ctypes.CDLL(None).prctl, 24, (1, 2)  # see capabilities(7)
    return {"preexec_fn": lambda: [prctl(drop, capability, 0, 0, 0) for capability in overrides]}


def kill_while_writing(path):
    """Leave behind what a movierec does that dies as it writes this file."""
    script = (
        "import os, pathlib, sys; from movierec.storage.atomic import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])): os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, path], cwd=ROOT, check=True)
    assert leftovers(path.parent)


def leftovers(folder):
    return list(folder.rglob("*.partial"))


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def liking(titles, stars=5):
    """An export as a table, from titles or IMDb ids."""
    import pandas as pd

    column = "imdb_id" if titles[0].startswith("tt") else "title"
    return pd.DataFrame({column: titles, "rating": stars})


def ids(rows):
    return [int(row["movie_id"]) for row in rows]


def measured(figure):
    """Prints a figure that has a floor, for `pytest -rP` to show."""
    print(f"measured {figure:.3f}")
    return figure


def hear_ctrl_c():
    """For a child process, since a suite that was started with `&` passes on its deafness."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
