"""A path as people paste it, or as a terminal writes it when a file is dragged in."""

import os
import shlex
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from movierec.errors import MovierecError

QUOTES = "'\"‘’“”"


def pasted_path(text: str) -> Path:
    """The first reading of the text that names a file or folder."""
    bare = text.removeprefix("& ").strip(QUOTES)  # PowerShell puts "& " before a dragged path
    readings = [text, bare]
    with suppress(ValueError):
        if bare.startswith("file:"):
            readings.append(url2pathname(urlsplit(bare).path))
        readings.append(" ".join(shlex.split(text)))
    for reading in filter(os.path.exists, map(os.path.expanduser, readings)):
        return Path(reading)
    raise MovierecError(f"There is no file or folder at {text}")
