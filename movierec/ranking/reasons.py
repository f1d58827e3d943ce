"""Why a film was picked: the person's well-liked films that are most closely related to it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from movierec.arrays import Array, blocks, top_k
from movierec.errors import count
from movierec.models.blend import Method
from movierec.models.scorer import Scorer
from movierec.models.scores import BaseScores
from movierec.models.signals import Signals
from movierec.profiles.history import LIKE
from movierec.ranking.likeness import likeness, links_between, same_audience, shared_names

# The likeness that a film needs to be named first, and second.
RELATED = 0.54, 0.82
WITHOUT_CREDITS = 0.14  # how much less likeness any two films have, where their makers are unknown

FOND = 3.5  # stars, which are praise from someone who usually gives fewer
CONVINCING_SHARE = 0.25  # of the neighbours; a smaller count would argue against the pick
CONVINCING_LIKES, CONVINCING_RATING, CONVINCING_VOTES = 10, 7, 1000
TELLING_GENRE = 1.2  # the weight of one that a quarter of all films have
CELLS_AT_ONCE = 2_000_000
SHARED = {"directors": "also by", "writers": "also written by", "actors": "also with"}


class Reason(NamedTuple):
    text: str
    films: list[int]  # those of the person's that it names


def reasons(scores: BaseScores, method: Method, shown: Sequence[Array]) -> list[list[Reason]]:
    """A reason for each film shown to each of the batch's first people."""
    scorer, near = scores.scorer, scores.neighbourhood
    fans = near.fans() * (method is not Method.POPULAR)
    found = []
    for person, (films, named) in enumerate(
        zip(shown, _sources(scores, method, shown), strict=True)
    ):
        counts = Signals(scores, films[None]).collaborative(fans[person])[0].astype(int).tolist()
        neighbours = int(near.sizes[person])
        found.append(
            [
                Reason(_worded(scorer, film, sources, loved, neighbours), sources)
                for film, sources, loved in zip(films.tolist(), named, counts, strict=True)
            ]
        )
    return found


def _sources(scores: BaseScores, method: Method, shown: Sequence[Array]) -> list[list[list[int]]]:
    """For each person and film shown, the films to name. Only two methods score film by film."""
    batch = scores.batch
    named: list[list[list[int]]] = [[[] for _ in range(len(films))] for films in shown]
    # A film that was only seen speaks for others where there are no ratings to go by.
    unrated = (batch.total(batch.rated) == 0)[batch.people, 0]
    liked = batch.only(
        (batch.stars >= LIKE) | ((batch.stars >= FOND) & (batch.centred > 0)) | unrated
    )
    if method not in (Method.BLEND, Method.CONTENT) or not len(liked.films):
        return named
    sources, columns = np.unique(liked.films, return_inverse=True)
    needed = np.array(RELATED) - WITHOUT_CREDITS * (
        not scores.scorer.descriptors.circles.steps.size
    )
    picks = np.flatnonzero(np.bincount(np.concatenate(shown)))  # `unique` would import numpy.ma
    for block in blocks(
        len(picks), max(CELLS_AT_ONCE // max(len(sources), scores.scorer.catalog.covered), 1)
    ):
        some = picks[block]
        related = likeness(scores.scorer, some, sources) * _raises(
            scores.scorer, method, some, sources
        )
        for person, films in enumerate(shown):
            own, places = (
                columns[liked.entries(person)],
                np.flatnonzero((films >= some[0]) & (films <= some[-1])),
            )
            theirs = related[some.searchsorted(films[places])[:, None], own]
            best = np.argsort(-theirs, axis=1, kind="stable")[:, : len(RELATED)]
            close = np.take_along_axis(theirs, best, axis=1) >= needed[: best.shape[1]]
            # A second film of the same series adds nothing but length.
            numbers = scores.scorer.descriptors.series.numbers[sources[own[best]]]
            close[:, 1:] &= (numbers[:, 1:] < 0) | (numbers[:, 1:] != numbers[:, :1])
            for row, rank in np.argwhere(close).tolist():
                named[person][places[row]].append(int(sources[own[best[row, rank]]]))
    return named


def _raises(scorer: Scorer, method: Method, picks: Array, sources: Array) -> Array:
    """Picks × sources: whether liking the source adds to the signals that the pick is scored by."""
    if method is Method.CONTENT:
        return links_between(scorer, "content", picks, sources) > 0
    ease = links_between(scorer, "ease", picks, sources)
    return np.asarray((ease > 0) | ((ease == 0) & (same_audience(scorer, picks, sources) > 0)))


def _worded(scorer: Scorer, film: int, sources: list[int], fans: int, neighbours: int) -> str:
    parts = [f"Because of {_named(scorer, film, sources)}"] if sources else []
    if fans and fans >= CONVINCING_SHARE * neighbours:
        parts.append(f"{fans} of {neighbours} like-minded people loved it")
    return "; ".join(parts) or _reputation(scorer, film)


def _named(scorer: Scorer, film: int, sources: list[int]) -> str:
    titles = [scorer.catalog.titles[source] for source in sources]
    asides = [_shared(scorer, film, source) for source in sources]
    if len(set(asides)) == 1:
        return " and ".join(titles) + asides[0]
    return " and ".join(map(str.__add__, titles, asides))


def _shared(scorer: Scorer, film: int, source: int) -> str:
    numbers = scorer.descriptors.series.numbers
    if numbers[film] >= 0 and numbers[film] == numbers[source]:
        return " (same series)"
    for role, words in SHARED.items():
        if names := shared_names(scorer, role, film, source):
            return f" ({words} {' and '.join(names[: 2 if role == 'directors' else 1])})"
    catalog, weights = scorer.catalog, scorer.descriptors.genre_weights
    both = np.flatnonzero(
        catalog.genres[film] & catalog.genres[source] & (weights >= TELLING_GENRE)
    )
    genres = [catalog.genre_names[genre].lower() for genre in both[top_k(weights[both], 2)]]
    return f" (also {' and '.join(genres)})" if genres else ""


def _reputation(scorer: Scorer, film: int) -> str:
    catalog, stats = scorer.catalog, scorer.model.base.stats
    if (
        catalog.votes[film] >= CONVINCING_VOTES
        and scorer.descriptors.ratings[film] >= CONVINCING_RATING
    ):
        return f"Rated {catalog.imdb_ratings[film]:.1f} on IMDb by {catalog.votes[film]:,} people"
    if film < catalog.covered and stats.likes[film] >= CONVINCING_LIKES:
        return f"Loved by {count(int(stats.likes[film]), 'person', 'people')} on MovieLens"
    return "No one film of yours speaks for it"
