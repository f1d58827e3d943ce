"""`movierec ingest`."""

from pathlib import Path
from typing import Annotated

import typer

from movierec.cli.options import HomeOption
from movierec.cli.output import count, note
from movierec.datasets.dataset import DATASET
from movierec.home import Home
from movierec.storage import mapped
from movierec.storage.atomic import exclusive


def ingest(
    path: Annotated[
        Path | None,
        typer.Argument(metavar="[PATH]", help="A MovieLens folder or zip; ml-latest/ by default."),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Read a MovieLens data set, for `train` to learn from.

    \b
    Example:
      movierec ingest ~/Downloads/ml-latest.zip
    """
    from movierec.cli.progress import progress_bars
    from movierec.datasets.movielens import read_movielens

    place = Home(home)
    with exclusive(place.models):
        with progress_bars() as report:
            reading = read_movielens(path or place.movielens, report)
        mapped.save(place.dataset, reading.dataset, DATASET)
    for (file, fault), rows in sorted((+reading.unusable).items()):
        note(f"{file}: {count(rows, 'row')} not used: {fault}.")
    note(f"Ingested {count(len(reading.dataset.ratings.times), 'rating')}.")
