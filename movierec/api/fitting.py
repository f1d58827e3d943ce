"""Training and evaluation, whose heavy packages are imported only once they are needed."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial

import numpy as np
from msgspec.structs import replace

from movierec.api.ingesting import warm_caches
from movierec.api.rows import Notes
from movierec.datasets.dataset import Dataset
from movierec.datasets.joining import join_catalog
from movierec.datasets.tally import Report
from movierec.errors import MovierecError, count
from movierec.evaluation.comparison import REPLAYS, compare, learned_from
from movierec.evaluation.metrics import Result
from movierec.evaluation.trial import FEWEST_RATINGS, hold_out, may_borrow
from movierec.home import Home
from movierec.models.blend import Method
from movierec.optional import require
from movierec.profiles.history import History
from movierec.ranking.filters import parse_choice
from movierec.storage.atomic import exclusive
from movierec.storage.paths import exists
from movierec.training.splits import Situation
from movierec.workspace import Workspace

TESTED_SHARE = 0.2
# What differences may be taken from. The last two are fitted along with a new model.
REPLAYED = (*Method, "bayesian")
COMPARED = (*REPLAYED, "ease", "surprise-svd")


def train(home: Home, max_ratings: int | None, seed: int, notes: Notes, report: Report) -> None:
    require("tensorflow", "Training")
    with exclusive(home.models):
        dataset = _training_data(home, max_ratings, seed, notes)
        catalog = join_catalog(home, dataset.listing)
        with _ctrl_c_deferred():
            from movierec.evaluation.checked import train_and_check

        model, people, ndcg, most_liked = train_and_check(
            dataset, catalog, home.config, seed, report
        )
        report("Saving", 0)
        workspace = Workspace(home)
        workspace.save(replace(model, origin=replace(model.origin, data_key=workspace.data_key)))
        del model, dataset, catalog
        report("Saving", 1)
        warm_caches(home, report)
    notes.add(f"Saved {home.model}")
    if ndcg is None:
        notes.add("There are too few people to hold any out and test the model on them.")
    else:
        notes.add(
            f"For {count(people, 'held-out person', 'held-out people')}, nDCG@10 was {ndcg:.3f}, "
            f"against {most_liked:.3f} for the most-liked list."
        )


def replay(workspace: Workspace, history: History, against: str, seed: int) -> list[Result]:
    """The methods compared on one person's own history."""
    against = str(parse_choice("against", against, REPLAYED))
    if history.rated.sum() < FEWEST_RATINGS:
        raise MovierecError(f"A replay needs at least {FEWEST_RATINGS} ratings of known films.")
    if learned_from(workspace.scorer, history) or not may_borrow(workspace.catalog, [history]):
        raise MovierecError(
            "The model was trained on this person, so a replay would flatter it. "
            "`evaluate()` without `ratings=` holds people out."
        )
    rng = np.random.default_rng(seed)
    situations = compare(workspace.scorer, [history], against, rng, replays=REPLAYS)
    return [result for results in situations for result in results if result.history == "all"]


def compare_on_held_out(
    home: Home,
    most: int,
    max_ratings: int | None,
    against: str,
    seed: int,
    notes: Notes,
    report: Report,
) -> list[Result]:
    """The methods compared on people that a new model is fitted without."""
    against = str(parse_choice("against", against, COMPARED))
    require("tensorflow", "Fitting a model to evaluate")
    require("surprise", "Comparing with SVD and KNN")
    rng = np.random.default_rng(seed)
    everyone = _training_data(home, max_ratings, seed, notes)
    dataset, people = hold_out(everyone, TESTED_SHARE, most, rng)
    del everyone
    if not people:
        raise MovierecError(f"Too few people have {FEWEST_RATINGS} ratings to hold any out.")
    notes.add(
        f"Fitting a new model without {count(len(people), 'person', 'people')}, to test on them."
    )
    catalog = join_catalog(home, dataset.listing)
    with _ctrl_c_deferred():
        from movierec.evaluation.baselines import TunedEase, ask_surprise
        from movierec.training.pipeline import Training

    borrow = may_borrow(dataset.listing, people)
    training = Training(dataset, catalog, home.config, seed, report, borrow)
    scorer = training.scorer(training.extended(dataset))
    report("Comparing", 0)
    results: list[Result] = []
    baselines = TunedEase(dataset, catalog), partial(ask_surprise, dataset, catalog, rng)
    situations = compare(scorer, people, against, rng, baselines)
    for done, found in enumerate(situations, 1):
        results += found
        report("Comparing", done / len(Situation))
    report("Comparing", 1)
    return results


def _training_data(home: Home, max_ratings: int | None, seed: int, notes: Notes) -> Dataset:
    """The data set, or a sample of its people, after saying which it is."""
    if not exists(home.dataset):
        notes.add("Nothing has been ingested, so this uses the starter data.")
    dataset = Workspace(home).dataset
    if max_ratings and max_ratings < len(dataset.ratings.times):
        people = dataset.ratings.sample(max_ratings, np.random.default_rng(seed))
        # A copy lets go of the mapped file, all of which sampling has drawn into memory.
        dataset = deepcopy(dataset.of(people))
    notes.add(
        f"Using {count(len(dataset.ratings.times), 'rating')} "
        f"by {count(len(dataset.ratings), 'person', 'people')} of {dataset.name}."
    )
    return dataset


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """For importing TensorFlow and its like, parts of which swallow an interruption."""
    if threading.current_thread() is not threading.main_thread():  # which alone gets signals
        yield
        return
    pressed = []
    usual = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed:
        signal.raise_signal(signal.SIGINT)
