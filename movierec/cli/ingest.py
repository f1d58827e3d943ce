"""`ingest` and `update`."""

from pathlib import Path
from typing import Annotated

import typer

from movierec.api.ingesting import EDITIONS
from movierec.cli.options import HomeOption, open_recommender
from movierec.cli.output import progress_bars


def update(
    films_only: Annotated[
        bool, typer.Option("--films-only", help="Take IMDb's films alone, and do not train.")
    ] = False,
    no_cast: Annotated[
        bool, typer.Option("--no-cast", help="Leave out IMDb's largest file, which has the actors.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """Download today's films, the full MovieLens and the sentence model, and train.

    Redoes only what has changed.

    \b
    Examples:
      movierec update
      movierec update --films-only --no-cast
    """
    recommender = open_recommender(home, named=False)
    with progress_bars() as report:
        recommender.update(films_only=films_only, no_cast=no_cast, progress=report)


def ingest(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[PATH | EDITION | DIR]",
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
            help="Add films and facts: a folder of IMDb's TSV files, or an OMDb-style CSV.",
        ),
    ] = None,
    text_model: Annotated[
        bool,
        typer.Option(
            "--text-model", help="Fetch the sentence model for --about, or take it from DIR."
        ),
    ] = False,
    home: HomeOption = None,
) -> None:
    """Read a MovieLens data set for `train`, or add film metadata or the sentence model.

    \b
    Examples:
      movierec ingest --download
      movierec ingest Downloads/ml-32m.zip
      movierec ingest --imdb plots.csv
      movierec ingest --text-model
    """
    path, edition = (None, source or True) if download else (source, False)
    path, sentences = (None, path or True) if text_model else (path, False)
    recommender = open_recommender(home, named=False)
    with progress_bars() as report:
        recommender.ingest(path, download=edition, imdb=imdb, text_model=sentences, progress=report)
