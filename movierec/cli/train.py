"""`movierec train`. TensorFlow is imported late, so that help and the menu do not wait for it."""

from copy import deepcopy

import numpy as np
from msgspec.structs import replace

from movierec.cli.options import HomeOption, MaxRatingsOption, SeedOption
from movierec.cli.output import count, note
from movierec.cli.progress import ctrl_c_deferred, progress_bars
from movierec.cli.saving import film_descriptions
from movierec.datasets.dataset import Dataset
from movierec.datasets.joining import join_catalog
from movierec.home import Home
from movierec.storage.atomic import exclusive
from movierec.workspace import Workspace


def train(
    max_ratings: MaxRatingsOption = None, seed: SeedOption = 0, home: HomeOption = None
) -> None:
    """Fit the model to the ingested data, and save it.

    \b
    Examples:
      movierec train
      movierec train --max-ratings 3000000 --seed 7
    """
    place = Home(home)
    with exclusive(place.models):
        dataset = training_data(place, max_ratings, seed)
        details = join_catalog(place, dataset.listing)
        with ctrl_c_deferred():
            from movierec.evaluation.checked import train_and_check

        with progress_bars() as report:
            model, people, ndcg, most_liked = train_and_check(
                dataset, details, place.config, seed, report
            )
            report("Saving", 0)
            workspace = Workspace(place)
            origin = replace(model.origin, data_key=workspace.data_key)
            workspace.save(replace(model, origin=origin))
            del model, dataset
            report("Saving", 0.5)
            _warm_caches(workspace)
            report("Saving", 1)
    note(f"Saved {place.model}")
    if ndcg is None:
        note("There are too few people to hold any out and test the model on them.")
    else:
        note(
            f"For {count(people, 'held-out person', 'held-out people')}, nDCG@10 was {ndcg:.3f}, "
            f"against {most_liked:.3f} for the most-liked list."
        )


def training_data(home: Home, max_ratings: int | None, seed: int) -> Dataset:
    """The data set, or a sample of its people, after saying which it is."""
    if not home.dataset.exists():
        note("Nothing has been ingested, so this uses the starter data.")
    dataset = Workspace(home).dataset
    if max_ratings and max_ratings < len(dataset.ratings.times):
        people = dataset.ratings.sample(max_ratings, np.random.default_rng(seed))
        # A copy lets go of the mapped file, all of which sampling has drawn into memory.
        dataset = deepcopy(dataset.of(people))
    note(
        f"Using {count(len(dataset.ratings.times), 'rating')} "
        f"by {count(len(dataset.ratings), 'person', 'people')} of {dataset.name}."
    )
    return dataset


def _warm_caches(workspace: Workspace) -> None:
    """So that the first answer is as quick as the rest."""
    _ = workspace.scorer, workspace.matcher.index, film_descriptions(workspace)
