"""How good each system's answers were."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import SupportsFloat

import numpy as np

from movierec.arrays import Array, lookup
from movierec.evaluation.trial import TOP, Answer, predicted
from movierec.models.scorer import Scorer
from movierec.profiles.history import DISLIKE, LIKE
from movierec.training.splits import Split

DISCOUNTS = 1 / np.log2(np.arange(2, TOP + 2))
NORMAL_95 = 1.96
LENGTHS = {"1-19": (1, 19), "20-49": (20, 49), "50-149": (50, 149), "150+": (150, np.inf)}


@dataclass(frozen=True)
class Result:
    """One system, in one situation, for people with some length of history."""

    situation: str
    history: str
    method: str
    people: int
    ndcg: float | None
    ndcg_low: float | None
    ndcg_high: float | None
    against: str
    difference: float | None  # in nDCG from `against`, person by person
    difference_low: float | None
    difference_high: float | None
    recall: float | None
    dislikes_per_like: float | None
    coverage: float | None
    novelty: float | None
    rmse: float | None
    mae: float | None
    liked: float | None  # how many of the ten picks


class Marks:
    """One system's marks for each person. NaN where a person has no hidden like, or no list."""

    def __init__(self, splits: list[Split], answers: list[Answer]) -> None:
        self.lists = [answer.films for answer in answers]
        self.errors = [
            np.empty(0) if answer.stars is None else answer.stars - predicted(split).stars
            for split, answer in zip(splits, answers, strict=True)
        ]
        # People × places: the hidden rating of each film offered.
        self.offered = np.full((len(splits), TOP), np.nan)
        likes = np.full(len(splits), np.nan)
        for person, (films, (_, hidden, _)) in enumerate(zip(self.lists, splits, strict=True)):
            if films is not None:
                stars = np.concatenate([hidden.stars, [np.nan]])[lookup(hidden.films, films)]
                self.offered[person, : len(films)] = stars
                likes[person] = np.count_nonzero(hidden.stars >= LIKE) or np.nan
        hits = self.offered >= LIKE
        self.ndcg = hits @ DISCOUNTS / np.interp(likes, np.arange(1, TOP + 1), DISCOUNTS.cumsum())
        self.liked = np.where(np.isnan(likes), np.nan, hits.sum(axis=1))
        self.recall = hits.sum(axis=1) / likes


def results(
    situation: str,
    splits: list[Split],
    owners: Array,
    answers: dict[str, list[Answer]],
    against: str,
    scorer: Scorer,
) -> Iterator[Result]:
    """For everyone, and then by the length of the history that was shown."""
    marks = {name: Marks(splits, given) for name, given in answers.items()}
    own = scorer.model.base.stats.popularity
    popularity = np.append(own, scorer.features.popularity[len(own) : scorer.catalog.known])
    lengths = np.array([len(split.shown) for split in splits])
    for history, (least, most) in {"all": (1, np.inf), **LENGTHS}.items():
        people = np.flatnonzero((lengths >= least) & (lengths <= most))
        for name, mine in marks.items() if len(people) else ():
            lists = [films for person in people if (films := mine.lists[person]) is not None]
            films = np.concatenate([np.empty(0, int), *lists])
            errors, offered = np.concatenate([mine.errors[p] for p in people]), mine.offered[people]
            likes = np.count_nonzero(offered >= LIKE)
            yield Result(
                situation,
                history,
                name,
                len(np.unique(owners[people])),
                *interval(_by_owner(mine.ndcg[people], owners[people])),
                against,
                *interval(_by_owner((mine.ndcg - marks[against].ndcg)[people], owners[people])),
                recall=_mean(mine.recall[people]),
                dislikes_per_like=_rounded((offered <= DISLIKE).sum() / likes) if likes else None,
                coverage=_rounded(len(np.unique(films)) / scorer.catalog.known) if lists else None,
                novelty=_mean(-popularity[films] / np.log(2)),
                rmse=_rounded(np.sqrt(np.mean(errors**2))) if len(errors) else None,
                mae=_mean(np.abs(errors)),
                liked=_mean(mine.liked[people]),
            )


def interval(values: Array) -> tuple[float | None, float | None, float | None]:
    """The mean of the values that are not NaN, and the ends of its 95% interval."""
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return _mean(values), None, None
    margin = NORMAL_95 * values.std(ddof=1) / np.sqrt(len(values))
    return _mean(values), _rounded(values.mean() - margin), _rounded(values.mean() + margin)


def _by_owner(values: Array, owners: Array) -> Array:
    """Each person's mean over their splits."""
    known = ~np.isnan(values)
    which = np.unique(owners[known], return_inverse=True)[1]
    return np.bincount(which, values[known]) / np.bincount(which)


def _mean(values: Array) -> float | None:
    return None if np.isnan(values).all() else _rounded(np.nanmean(values))


def _rounded(value: SupportsFloat) -> float:
    return round(float(value), 4)
