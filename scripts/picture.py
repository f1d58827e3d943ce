"""Write docs/recommend.svg, a picture of a real run: python scripts/picture.py IMDB_FOLDER"""

import io
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.text import Text

from movierec import Recommender

ROOT = Path(__file__).resolve().parent.parent
EXPORT = "tests/data/exports/letterboxd.zip"
ASKED = '--like "Get Out" --like "Lady Bird" --years 2021- --top 7'
COMMAND = f"movierec recommend --ratings {EXPORT} {ASKED}"
COLUMNS = 125


def run() -> str:
    """What the command shows in a terminal, with its home called ~/movierec."""
    with tempfile.TemporaryDirectory() as home:
        Recommender(home).ingest(imdb=sys.argv[1])
        settings = {
            "MOVIEREC_HOME": home,
            "COLUMNS": str(COLUMNS),
            "TERM": "xterm-256color",
            "FORCE_COLOR": "1",
            "NO_COLOR": "",
            "PYTHONIOENCODING": "utf-8",
        }
        shown = subprocess.check_output(
            [sys.executable, "-u", "-m", *shlex.split(COMMAND)],
            cwd=ROOT,
            env=os.environ | settings,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
    return shown.replace(home, "~/movierec")


def main() -> None:
    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    console.print(Text.assemble(("$ ", "green"), (COMMAND, "bold")))
    console.print(Text.from_ansi(run().rstrip()))
    svg = console.export_svg(title="movierec", unique_id="movierec")
    # Rich's template fetches a web font. The reader's own monospace font will do.
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    (ROOT / "docs" / "recommend.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()
