"""Replay people's diaries against a home's model, and see whether its answers are related films.

    python benchmarks/diaries.py HOME DIARIES [--audiences MOVIELENS]

DIARIES is a CSV of person, date, imdb_id, title, year and rating. Each 1 January since 2023,
someone with 30 ratings asks for ten films, and a hit is one that they gave 4 stars in that year.
With --audiences, a large data set that HOME never saw says which films are related.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from movierec import Recommender
from movierec.arrays import top_columns, top_k
from movierec.catalog.films import imdb_id
from movierec.datasets.movielens import read_movielens
from movierec.evaluation.metrics import DISCOUNTS
from movierec.profiles.history import DISLIKE, LIKE

FIRST_YEAR, FEWEST_RATINGS, FEWEST_LIKES, RECENT_YEARS = 2023, 30, 5, 3
NEAREST, SEEDS, WELL_KNOWN = 50, 100, 1500


def replay(recommender: Recommender, diaries: pd.DataFrame) -> None:
    catalog, rows = recommender.workspace.catalog, []
    by_votes = top_k(catalog.votes[: catalog.known].astype(float), 5000)
    chart = pd.Series(catalog.years[by_votes], [*map(imdb_id, catalog.imdb_ids[by_votes])])
    chart = chart[catalog.offerable(by_votes, 9999)]
    for person, diary in diaries.groupby("person"):
        watched = diary.date.str[:4].astype(int)
        for year in range(FIRST_YEAR, watched.max() + 1):
            past = diary[watched < year].drop(columns="person")
            ahead = diary[(watched == year) & (diary.year < year)].dropna(subset="imdb_id")
            ahead = ahead[~ahead.imdb_id.isin(past.imdb_id)].groupby("imdb_id").rating.first()
            if len(past) < FEWEST_RATINGS or (likes := (ahead >= LIKE).sum()) < FEWEST_LIKES:
                continue
            picks = recommender.recommend(past, scale=5, top=10, as_of=f"{year}-01-01")
            lists = {
                "movierec": pd.Series({pick.imdb_id: pick.year for pick in picks}),
                "most voted": chart[(chart < year) & ~chart.index.isin(past.imdb_id)][:10],
            }
            for name, years in lists.items():
                stars = ahead.reindex(years.index).to_numpy()
                gain = (stars >= LIKE) @ DISCOUNTS[: len(stars)] / DISCOUNTS[:likes].sum()
                counts = (stars >= LIKE).sum(), (stars <= DISLIKE).sum()
                rows.append((name, person, gain, *counts, (years >= year - RECENT_YEARS).sum()))
    table = pd.DataFrame(rows, columns=["list", "person", "ndcg", "likes", "dislikes", "recent"])
    people = table.groupby(["list", "person"]).mean().groupby("list")
    print(people.mean().assign(error=people.ndcg.sem(), people=people.size()).round(3))


def relatedness(recommender: Recommender, diaries: pd.DataFrame, reference: Path) -> None:
    """Two films are related by a director, or if one is among the other's nearest by audience."""
    dataset, catalog = read_movielens(reference).dataset, recommender.workspace.catalog
    films = top_k(dataset.listing.counts, 8000)
    rated = dataset.ratings.stars.as_scipy()[:, films].sign()
    both = (rated.T @ rated).toarray()
    cosines = both / np.sqrt(np.outer(both.diagonal(), both.diagonal())) - np.eye(len(both))
    ids = np.array([*map(imdb_id, dataset.listing.imdb_ids[films])])
    nearest = dict(zip(ids, map(set, ids[top_columns(cosines, NEAREST)]), strict=True))
    known = [*map(imdb_id, catalog.imdb_ids[: catalog.known])]
    directors = {one: {*catalog.directors.names_of(film)} for film, one in enumerate(known)}

    def share(pairs: Iterable[tuple[str, str]]) -> str:
        related = [
            a in nearest[b] or b in nearest[a] or bool(directors[a] & directors.get(b, set()))
            for a, b in pairs
            if a in nearest and b in nearest
        ]
        return f"{np.mean(related):.2f} related"

    picks = [
        pick
        for _, diary in diaries.groupby("person")
        for pick in recommender.recommend(diary.drop(columns="person"), scale=5, top=10)
    ]
    named = share((pick.imdb_id, film) for pick in picks for film in pick.because_imdb_ids)
    print(f"reasons: {named}; {np.mean([bool(p.because_imdb_ids) for p in picks]):.0%} name a film")
    famous = [known[film] for film in top_k(catalog.counts, WELL_KNOWN) if known[film] in nearest]
    seeds = np.random.default_rng(0).choice(famous, SEEDS, replace=False).tolist()
    for name, ask in {
        "one --like": lambda seed: recommender.recommend(like=seed, top=10),
        "similar": recommender.similar,
    }.items():
        print(f"{name}: {share((row.imdb_id, seed) for seed in seeds for row in ask(seed))}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("home")
    parser.add_argument("diaries", type=pd.read_csv)
    parser.add_argument("--audiences", type=Path, metavar="MOVIELENS")
    options = parser.parse_args()
    replay(Recommender(options.home), options.diaries)
    if options.audiences:
        relatedness(Recommender(options.home), options.diaries, options.audiences)
