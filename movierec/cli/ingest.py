"""`movierec ingest`. pandas is imported late, so that help and the menu do not wait for it."""

import shutil
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from movierec.cli.options import HomeOption
from movierec.cli.output import count, note
from movierec.cli.progress import progress_bars
from movierec.datasets.dataset import DATASET
from movierec.datasets.metadata import IMDB, OMDB, imdb_path, omdb_path, stored_omdb
from movierec.datasets.tally import Tally
from movierec.errors import MovierecError, UsageError
from movierec.home import STAGING, Home, expanded
from movierec.storage import mapped
from movierec.storage.atomic import exclusive

EDITIONS = {
    "ml-latest": "about 335 MB: 34 million ratings of 87,000 films, with the tag genome",
    "ml-32m": "about 240 MB: 32 million ratings of 88,000 films",
    "ml-25m": "about 262 MB: 25 million ratings of 62,000 films, with the tag genome",
    "ml-latest-small": "about 1 MB: 100,000 ratings of 9,700 films",
}
TERMS = (
    "MovieLens belongs to GroupLens, University of Minnesota. It is for research and other\n"
    "non-commercial use, with credit. README.txt in the zip gives the terms in full."
)
IN_USE = "`similar` and `stats` use it now, and `recommend` after the next `movierec train`."


def ingest(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[PATH | EDITION]",
            help="A MovieLens folder or zip; by default, the one in the home's ml-latest/.",
        ),
    ] = None,
    download: Annotated[
        bool,
        typer.Option(
            "--download", help=f"Fetch EDITION first: {', '.join(EDITIONS)}. The first by default."
        ),
    ] = False,
    imdb: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            readable=False,
            help="Add metadata: an OMDb-style CSV, or a folder of IMDb's TSV files.",
        ),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Read a MovieLens data set for `train`, or add film metadata.

    \b
    Examples:
      movierec ingest --download
      movierec ingest Downloads/ml-32m.zip
      movierec ingest --imdb plots.csv
    """
    if download and source and source not in EDITIONS:
        raise UsageError(f"--download takes one of {', '.join(EDITIONS)}, not {source!r}.")
    if not download and source in EDITIONS and not Path(source).exists():
        raise MovierecError(f"{source} does not exist. Run `movierec ingest --download {source}`.")
    if imdb and not (imdb := expanded(imdb)).exists():
        raise MovierecError(f"{imdb} does not exist.")
    place = Home(home)
    with exclusive(place.models):
        shutil.rmtree(place.movielens / STAGING, ignore_errors=True)  # left by a killed download
        if download:
            _add_ratings(place, _download(place, source or "ml-latest"))
        elif source or not imdb:
            _add_ratings(place, expanded(source or place.movielens))
        if imdb:
            add_metadata = _add_imdb if imdb.is_dir() else _add_omdb
            add_metadata(place, imdb)


def _download(home: Home, edition: str) -> Path:
    from movierec.datasets.download import download

    note(f"{edition} is {EDITIONS[edition]}.\n{TERMS}")
    with progress_bars() as report:
        progress = partial(report, f"Downloading {edition}")
        return download(edition, home.config.download_url, home.movielens, progress)


def _add_ratings(home: Home, path: Path) -> None:
    from movierec.datasets.movielens import read_movielens

    with progress_bars() as report:
        reading = read_movielens(path, report)
    dataset = reading.dataset
    mapped.save(home.dataset, dataset, DATASET)
    _note_faults(reading.unusable)
    note(
        f"Ingested {dataset.name}: {count(len(dataset.ratings.times), 'rating')} "
        f"by {count(len(dataset.ratings), 'person', 'people')}, "
        f"{count(len(dataset.listing), 'film')}, {count(len(dataset.tags.films), 'tag')}, "
        f"genome scores for {count(len(dataset.genome.films), 'film')}.\n"
        "Next, run `movierec train`."
    )


def _add_omdb(home: Home, path: Path) -> None:
    from movierec.datasets.omdb import read_omdb

    tally = Tally()
    with progress_bars() as report:
        films = read_omdb(path, tally, partial(report, "Finding plot keywords"))
    mapped.save(omdb_path(home), stored_omdb(home).adding(films), OMDB)
    _note_faults(tally)
    plots = sum(bool(film.keywords) for film in films)
    note(f"Added metadata for {count(len(films), 'film')}, with {count(plots, 'plot')}.\n{IN_USE}")


def _add_imdb(home: Home, folder: Path) -> None:
    from movierec.datasets.imdb import read_imdb

    tally = Tally()
    with progress_bars() as report:
        titles = read_imdb(folder, tally, report)
    mapped.save(imdb_path(home), titles, IMDB)
    _note_faults(tally)
    note(
        f"Added metadata for {count(len(titles.imdb_ids), 'IMDb title')}: "
        f"{np.count_nonzero(titles.runtimes):,} with a runtime, "
        f"{np.count_nonzero(titles.directors.rows.sizes):,} with directors, "
        f"{np.count_nonzero(titles.actors.rows.sizes):,} with a cast.\n{IN_USE}"
    )


def _note_faults(tally: Tally) -> None:
    for (file, fault), rows in sorted(tally.items()):
        note(f"{file}: {count(rows, 'row')} {fault}.")
