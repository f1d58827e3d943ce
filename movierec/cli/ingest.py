"""`movierec ingest`."""

from pathlib import Path
from typing import Annotated

import typer

from movierec import ingesting
from movierec.cli.options import HomeOption
from movierec.cli.output import note
from movierec.cli.progress import progress_bars
from movierec.home import Home
from movierec.ingesting import DEFAULT_EDITION, EDITIONS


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
            help="Add films and facts: a folder of IMDb's TSV files, or an OMDb-style CSV.",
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
    path, edition = (None, source or DEFAULT_EDITION) if download else (source, None)
    if edition:
        note("\n".join(ingesting.edition_notice(edition)))
    with progress_bars() as report:
        notes = ingesting.ingest(Home(home), path, edition, imdb, report)
    note("\n".join(notes))
