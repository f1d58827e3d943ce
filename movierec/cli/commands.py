"""The commands that list no films. What only one needs is imported late."""

from pathlib import Path
from typing import Annotated, Any

import typer

from movierec.api.ingesting import EDITIONS
from movierec.api.recommender import Recommender
from movierec.cli.options import (
    FormatOption,
    HomeOption,
    MaxRatingsOption,
    ProfileOption,
    QuietOption,
    RatingsOption,
    ScaleOption,
    SeedOption,
    export,
    open_recommender,
    which_profile,
)
from movierec.cli.output import Format, interactive, note, progress_bars
from movierec.cli.tables import show_checked
from movierec.errors import MovierecError


def rate(home: HomeOption = None) -> None:
    """Rate well-known films, one key each. Needs no export.

    Each answer is saved at once in the home's MyRatings/, and counts beside any exports there.

    \b
    Example:
      movierec rate
    """
    if not interactive():
        raise MovierecError(
            "`movierec rate` needs a terminal. In a script, use `movierec recommend --like TITLE`."
        )
    from movierec.cli.interview import Interview

    interview = Interview(open_recommender(home))
    try:
        interview.run()
    finally:
        command = "recommend" if interview.seen else "recommend --like TITLE"
        where = f' --home "{home}"' if home else ""
        note(f"For your list, run: movierec {command}{where}")


def check(
    files: Annotated[
        list[Any],
        typer.Argument(metavar="FILE", parser=export, help="An export: a file, zip or folder."),
    ],
    scale: ScaleOption = None,
    profile: ProfileOption = None,
    form: FormatOption = Format.TABLE,
    quiet: QuietOption = False,
    home: HomeOption = None,
) -> None:
    """Show how each row of an export was read and matched.

    \b
    Example:
      movierec check letterboxd.zip
    """
    recommender = Recommender(home, profile=profile or which_profile)
    note(recommender.provenance)
    rows = recommender.check(files, scale=scale)
    show_checked(rows, form)
    note(*rows.notes)


def stats(
    ratings: RatingsOption = None,
    scale: ScaleOption = None,
    profile: ProfileOption = None,
    form: FormatOption = Format.TABLE,
    quiet: QuietOption = False,
    home: HomeOption = None,
) -> None:
    """Describe the data set or, with --ratings, your own taste.

    \b
    Examples:
      movierec stats
      movierec stats --ratings ratings.csv
    """
    from movierec.cli.charts import show_summary

    show_summary(open_recommender(home, bool(ratings), profile).stats(ratings, scale=scale), form)


def train(
    max_ratings: MaxRatingsOption = None, seed: SeedOption = 0, home: HomeOption = None
) -> None:
    """Fit the model to the ingested data, and save it.

    \b
    Examples:
      movierec train
      movierec train --max-ratings 3000000 --seed 7
    """
    recommender = open_recommender(home, named=False)
    with progress_bars() as report:
        recommender.train(max_ratings=max_ratings, seed=seed, progress=report)


def evaluate(
    ratings: RatingsOption = None,
    scale: ScaleOption = None,
    profile: ProfileOption = None,
    against: Annotated[
        str,
        typer.Option(
            metavar="METHOD", help="What differences are from: a method, or a baseline like ease."
        ),
    ] = "blend",
    details: Annotated[
        bool, typer.Option("--details", help="With --ratings, show every situation and measure.")
    ] = False,
    people: Annotated[
        int,
        typer.Option(min=1, metavar="N", help="Hold out a fifth of the people, up to this many."),
    ] = 500,
    max_ratings: MaxRatingsOption = None,
    seed: SeedOption = 0,
    form: FormatOption = Format.TABLE,
    quiet: QuietOption = False,
    home: HomeOption = None,
) -> None:
    """Compare the methods on held-out people, or on your own history.

    Without --ratings, this fits a model of its own and leaves yours as it is.

    \b
    Examples:
      movierec evaluate --against popular
      movierec evaluate --ratings letterboxd.zip
    """
    from movierec.cli.charts import draw_verdict, show_results

    with progress_bars() as report:
        results = open_recommender(home, bool(ratings), profile).evaluate(
            ratings,
            scale=scale,
            against=against,
            people=people,
            max_ratings=max_ratings,
            seed=seed,
            progress=report,
        )
    if ratings and form is Format.TABLE and not details:
        draw_verdict(results)
        note("For the other situations and measures, add `details=True`.")
    else:
        show_results(results, form, "replays" if ratings else "people")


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
