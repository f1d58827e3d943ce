"""Running movierec as users do."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXPORTS = ROOT / "tests" / "data" / "exports"
MINE = EXPORTS / "movielens-ratings.csv"
COMMAND = [sys.executable, "-m", "movierec"]


class Movierec:
    def __init__(self, home):
        self.home = home
        self.env = {
            **os.environ,
            "MOVIEREC_HOME": str(home),
            "PYTHONPATH": str(ROOT),
            "PYTHONIOENCODING": "utf-8",
            "COLUMNS": "80",
        }

    def write(self, name, text):
        """Put a file in the home."""
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def start(self, *args, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
        return subprocess.Popen([*COMMAND, *map(str, args)], env=self.env, **options)

    def run(self, *args, code=0, env=None, **options):
        """The finished process, which must have exited with `code` and without a traceback."""
        done = subprocess.run(
            [*COMMAND, *map(str, args)],
            env={**self.env, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
            **options,
        )
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def rows(self, *args):
        return list(csv.DictReader(io.StringIO(self.run(*args, "--format", "csv").stdout)))

    def json(self, *args):
        return json.loads(self.run(*args, "--format", "json").stdout)

    def error(self, *args, code=1, **options):
        """The message of a command that must fail."""
        done = self.run(*args, code=code, **options)
        assert not done.stdout
        return done.stderr


def full_disk(size):
    """Options for `run` under which no file can grow past `size` bytes."""
    resource = pytest.importorskip("resource")
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def ids(rows):
    return [int(row["movie_id"]) for row in rows]
