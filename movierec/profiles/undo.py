"""Taking back an answer. A later row could not, since a rating outranks whatever follows it."""

import csv
from pathlib import Path

from movierec.catalog.films import Catalog
from movierec.errors import MovierecError
from movierec.profiles.answers import PATIENCE
from movierec.storage.atomic import exclusive, replacing
from movierec.text import inert


def take_back(path: Path, catalog: Catalog, film: int) -> None:
    """Remove the file's last row, which `save_answer` must have written for this film."""
    with exclusive(path.parent, PATIENCE):
        lines = path.read_bytes().splitlines(keepends=True)
        cells = next(csv.reader(line.decode(errors="replace") for line in lines[-1:]), [])
        if not {str(catalog.movie_ids[film]), inert(catalog.titles[film])} <= {*cells}:
            raise MovierecError(f"{path} has changed since that answer. Correct it in the file.")
        with replacing(path) as file:
            file.writelines(lines[:-1])
