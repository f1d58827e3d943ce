"""How well are stars predicted for films that the model has never seen rated?

    python benchmarks/new_films.py MOVIELENS IMDB_FOLDER

Every rating and tag of the films of the last five years is removed from training, and those films
are left for IMDb's files to add. Each fifth of the people is held out in turn. They show their
older films, or those and half of their new ones, and the rest of their new ones are predicted.
The rival is IMDb's rating, halved and shifted by how far above it the person rates.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from movierec.arrays import Array, SparseRows, Texts, lookup
from movierec.config import Config
from movierec.datasets.dataset import Dataset, Genome, Ratings, Tags
from movierec.datasets.imdb import read_imdb
from movierec.datasets.joining import join
from movierec.datasets.movielens import read_movielens
from movierec.datasets.tally import Tally, quietly
from movierec.evaluation.metrics import interval
from movierec.evaluation.trial import predicted
from movierec.models.blend import Method
from movierec.models.descriptors import describe
from movierec.models.placement import item_features
from movierec.models.scorer import Scorer
from movierec.profiles.history import HIGHEST, LOWEST, History, histories_of
from movierec.ranking.lists import Lists, Ordering
from movierec.training.pipeline import Training
from movierec.training.splits import Split

HIDDEN_YEARS, FOLDS, MOST_PEOPLE, FEWEST_SHOWN = 5, 5, 2000, 5


class Errors(NamedTuple):
    """One entry for each predicted rating of one person."""

    ours: Array
    rivals: Array
    inside: Array  # the 80% range


def new_film_splits(
    people: list[History], is_new: Array, shown_share: float, rng: np.random.Generator
) -> list[Split]:
    hidden = [is_new[one.films] & (rng.random(len(one)) >= shown_share) for one in people]
    splits = [Split(one.only(~its), one.only(its)) for one, its in zip(people, hidden, strict=True)]
    return [one for one in splits if len(one.shown) >= FEWEST_SHOWN and len(one.hidden)]


def errors(scorer: Scorer, split: Split) -> Errors:
    shown, asked, halved = split.shown, predicted(split), scorer.catalog.imdb_ratings / 2
    allowed = np.ones((1, len(asked)), bool)
    lists = Lists(scorer, [shown], asked.films, allowed, Ordering(Method.POPULAR))
    low, high = lists.star_range(0, asked.films)
    shifted = halved[asked.films] + np.mean(shown.stars - halved[shown.films])
    return Errors(
        lists.stars(0, asked.films) - asked.stars,
        shifted.clip(LOWEST, HIGHEST) - asked.stars,
        (low <= asked.stars) & (asked.stars <= high),
    )


def figures(people: list[Errors]) -> tuple[float, float, float]:
    """Our RMSE, the rival's, and the share of ratings inside the range."""
    ours, rivals, inside = map(np.concatenate, zip(*people, strict=True))
    return np.sqrt(np.mean(ours**2)), np.sqrt(np.mean(rivals**2)), inside.mean()


def up_to(dataset: Dataset, year: int) -> Dataset:
    """The data set with no trace of any later film."""
    listing, ratings, tags, genome = dataset.listing, dataset.ratings, dataset.tags, dataset.genome
    films = np.flatnonzero(listing.years[listing.originals] <= year)
    numbers = ("movie_ids", "years", "imdb_ids", "tmdb_ids", "genres", "counts")
    older = replace(
        listing,
        **{name: getattr(listing, name)[films] for name in numbers},
        titles=Texts.of([listing.titles[film] for film in films]),
        listed_titles=Texts.of([listing.listed_titles[film] for film in films]),
        originals=lookup(films, listing.originals[films]),
    )
    rated, tagged, scored = (
        lookup(films, some) for some in (ratings.stars.columns, tags.films, genome.films)
    )
    kept = rated >= 0
    starts = np.append(0, kept.cumsum())[ratings.stars.starts]
    stars = SparseRows(starts, rated[kept], ratings.stars.values[kept], len(films))
    return Dataset(
        dataset.name,
        older,
        Ratings(ratings.user_ids, stars, ratings.times[kept]),
        Tags(*(part[tagged >= 0] for part in (tags.user_ids, tagged, tags.tags)), tags.names),
        Genome(scored[scored >= 0], genome.relevance[scored >= 0], genome.names),
    )


def placed(history: History, places: Array) -> History:
    """In another catalogue's positions, less any film that has none."""
    films, firsts = np.unique(places[history.films], return_index=True)
    return History(films, history.stars[firsts], history.times[firsts]).only(films >= 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("movielens", type=Path, help="a MovieLens folder or zip")
    parser.add_argument("imdb", type=Path, help="a folder of IMDb's files")
    parser.add_argument("--folds", type=int, default=FOLDS, help="how many fifths to test")
    options = parser.parse_args()

    everyone, rng = read_movielens(options.movielens).dataset, np.random.default_rng(0)
    imdb = read_imdb(options.imdb, Tally(), quietly)
    horizon = int(everyone.listing.years[everyone.listing.counts > 0].max()) - HIDDEN_YEARS
    older, people = up_to(everyone, horizon), rng.permutation(len(everyone.ratings))
    found = defaultdict(list)
    for fold in range(options.folds):
        tested = people[fold::FOLDS][:MOST_PEOPLE]
        dataset = older.of(np.setdiff1d(np.flatnonzero(older.ratings.stars.sizes), tested))
        catalog = join(dataset.listing, imdb, [])
        # No ranker has a say in stars, and without votes none is learnt for returning people.
        unvoted = replace(catalog, votes=np.zeros_like(catalog.votes))
        model = Training(dataset, unvoted, Config(), seed=0, borrow=True).extended(dataset)
        descriptors = describe(catalog)
        scorer = Scorer(model, catalog, descriptors, item_features(model, catalog, descriptors), {})
        voted = {catalog.imdb_ids[film]: film for film in np.flatnonzero(catalog.votes)}
        places = np.array([voted.get(number, -1) for number in everyone.listing.imdb_ids])
        histories = [placed(one, places) for one in histories_of(everyone.ratings, tested)]
        is_new = np.arange(len(catalog)) >= catalog.covered
        for name, share in (("Older films", 0), ("And half of the new", 0.5)):
            splits = new_film_splits(histories, is_new, share, rng)
            found[name] += [errors(scorer, split) for split in splits]

    print(f"{everyone.name}, films after {horizon}\n")
    print("| Shown | People | Ratings | RMSE | IMDb's, shifted | Gain a person (95%) | In range |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, some in found.items():
        gains = np.array([np.subtract(*figures([one])[1::-1]) for one in some])
        ours, rivals, inside = figures(some)
        print(
            f"| {name} | {len(some)} | {sum(len(one.ours) for one in some):,} | {ours:.3f} "
            f"| {rivals:.3f} | {'{} ({} to {})'.format(*interval(gains))} | {inside:.1%} |"
        )


if __name__ == "__main__":
    main()
