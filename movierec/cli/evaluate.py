"""`movierec evaluate`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from msgspec.structs import asdict

from movierec.cli.options import (
    FormatOption,
    HomeOption,
    MaxRatingsOption,
    RatingsOption,
    ScaleOption,
    SeedOption,
    open_workspace,
)
from movierec.cli.output import Format, count, note, print_rows
from movierec.cli.person import read_person
from movierec.cli.progress import ctrl_c_deferred, progress_bars
from movierec.cli.scorecard import draw_results
from movierec.cli.train import training_data
from movierec.datasets.joining import join_catalog
from movierec.errors import MovierecError
from movierec.evaluation.comparison import REPLAYS, compare, learned_from
from movierec.evaluation.metrics import Result
from movierec.evaluation.trial import FEWEST_RATINGS, hold_out
from movierec.home import Home
from movierec.models.methods import Method
from movierec.training.cuts import Situation

TESTED_SHARE = 0.2


def evaluate(
    ratings: RatingsOption = None,
    scale: ScaleOption = None,
    against: Annotated[
        Method, typer.Option(case_sensitive=False, help="The method that differences are from.")
    ] = Method.BLEND,
    people: Annotated[
        int,
        typer.Option(min=1, metavar="N", help="Hold out a fifth of the people, up to this many."),
    ] = 500,
    max_ratings: MaxRatingsOption = None,
    seed: SeedOption = 0,
    form: FormatOption = Format.TABLE,
    home: HomeOption = None,
) -> None:
    """Compare the methods on held-out people, or on your own history.

    Without --ratings, this fits a model of its own and leaves yours as it is.

    \b
    Examples:
      movierec evaluate --against popular
      movierec evaluate --ratings letterboxd.zip
    """
    if ratings:
        results = _replay(home, ratings, scale, against, seed)
    else:
        results = _hold_out(Home(home), people, max_ratings, against, seed)
    if form is Format.TABLE:
        draw_results(results, "replays" if ratings else "people")
    else:
        print_rows(Result.__struct_fields__, map(asdict, results), form)


def _replay(
    home: Path | None, paths: list[Path], scale: float | None, against: Method, seed: int
) -> list[Result]:
    workspace = open_workspace(home)
    history = read_person(workspace, paths, scale)
    if history.rated.sum() < FEWEST_RATINGS:
        raise MovierecError(f"A replay needs at least {FEWEST_RATINGS} ratings of known films.")
    if learned_from(workspace.model, history):
        raise MovierecError(
            "The model was trained on this person, so a replay would flatter it. "
            "`movierec evaluate` without --ratings holds people out."
        )
    rng = np.random.default_rng(seed)
    situations = compare(workspace.model, [history], against, rng, replays=REPLAYS)
    return [result for results in situations for result in results if result.history == "all"]


def _hold_out(
    home: Home, most: int, max_ratings: int | None, against: Method, seed: int
) -> list[Result]:
    rng = np.random.default_rng(seed)
    dataset, people = hold_out(training_data(home, max_ratings, seed), TESTED_SHARE, most, rng)
    if not people:
        raise MovierecError(f"Too few people have {FEWEST_RATINGS} ratings to hold any out.")
    note(f"Fitting a new model without {count(len(people), 'person', 'people')}, to test on them.")
    details = join_catalog(home, dataset.listing)
    with ctrl_c_deferred():
        from movierec.evaluation.baselines import ask_surprise
        from movierec.training.pipeline import Training

    results: list[Result] = []
    with progress_bars() as report:
        model = Training(dataset, details, home.config, seed, report).extended(dataset)
        report("Comparing", 0)
        surprise = partial(ask_surprise, dataset, rng=rng)
        situations = compare(model, people, against, rng, surprise)
        for done, found in enumerate(situations, 1):
            results += found
            report("Comparing", done / len(Situation))
        report("Comparing", 1)
    return results
