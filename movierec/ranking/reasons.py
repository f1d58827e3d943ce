"""Why a film was picked: the person's well-liked films that are most closely related to it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from movierec.arrays import Array, blocks, lookup, top_k
from movierec.models.batch import UserBatch
from movierec.models.blend import Method
from movierec.models.scorer import Scorer
from movierec.models.scores import BaseScores
from movierec.profiles.history import LIKE
from movierec.ranking.likeness import (
    likeness,
    links_between,
    same_audience,
    shared_names,
    shared_terms,
)

# The likeness that a film needs to be named first, and second.
RELATED = 0.55, 0.88
WITHOUT_CREDITS = 0.14  # how much less likeness any two films have, where their makers are unknown
SAME_DIRECTOR = 0.08  # which a film lover accepts as a reason between films of any kind
ASKED_FOR = 0.25  # for a film whose vein the list follows, which raises any pick by its likeness
FAVOURITE_RATIO = 1.25
FOND = 3.5  # stars, which are praise from someone who usually gives fewer
CONVINCING_SHARE = 0.25  # of the neighbours; a smaller count would argue against the pick
CONVINCING_LIKES, CONVINCING_RATING, CONVINCING_VOTES = 10, 7, 1000
TELLING_GENRE = 1.2  # the weight of one that a quarter of all films have
CELLS_AT_ONCE = 2_000_000
SHARED = {"directors": "also by", "writers": "also written by", "actors": "also with"}


class Reason(NamedTuple):
    text: str
    films: list[int]  # those of the person's that it names


def reasons(
    scores: BaseScores, method: Method, shown: Sequence[Array], steering: Array
) -> list[list[Reason]]:
    """A reason for each film shown to each of the batch's first people."""
    scorer, near = scores.scorer, scores.neighbourhood
    sources = _sources(scores, method, shown, steering)
    fans = near.fans() * (method is not Method.POPULAR)
    favourites = _favourite_genres(scores) & (method is Method.BLEND)

    def explained(person: int, film: int) -> Reason:
        named = sources.get((person, film), [])
        parts = [f"Because of {_named(scorer, film, named)}"] if named else []
        loved = int(fans[person, film]) if film < scorer.catalog.covered else 0
        if loved and loved >= CONVINCING_SHARE * near.sizes[person]:
            parts.append(f"{loved} of {near.sizes[person]} like-minded people loved it")
        if not parts:
            genres = _genres(scorer, scorer.catalog.genres[film] & favourites[person])
            parts = [f"You watch more {genres} than most"] if genres else []
            parts += _reputation(scorer, film)
        text = "; ".join(parts) or "no one film of yours speaks for it"
        return Reason(text[0].upper() + text[1:], named)

    return [[explained(one, film) for film in films.tolist()] for one, films in enumerate(shown)]


def _sources(
    scores: BaseScores, method: Method, shown: Sequence[Array], steering: Array
) -> dict[tuple[int, int], list[int]]:
    """The films to name, by person and pick. Only two methods score film by film."""
    scorer, liked = scores.scorer, _well_liked(scores.batch)
    named: dict[tuple[int, int], list[int]] = {}
    if method not in (Method.BLEND, Method.CONTENT) or not len(liked.films):
        return named
    sources, columns = np.unique(liked.films, return_inverse=True)
    picks = np.flatnonzero(np.bincount(np.concatenate(shown)))  # `unique` would import numpy.ma
    for block in blocks(len(picks), CELLS_AT_ONCE // max(len(sources), scorer.catalog.covered) + 1):
        some = picks[block]
        related = _relatedness(scorer, method, some, sources)
        if method is Method.BLEND and (asked := np.isin(sources, steering)).any():
            related[:, asked] = likeness(scorer, some, sources[asked]) + ASKED_FOR
        for person, films in enumerate(shown):
            own, theirs = columns[liked.entries(person)], films[lookup(some, films) >= 0]
            closeness = related[some.searchsorted(theirs)[:, None], own]
            best = np.argsort(-closeness, axis=1, kind="stable")[:, : len(RELATED)]
            close = np.take_along_axis(closeness, best, axis=1) >= RELATED[: best.shape[1]]
            # A second film of the same series adds nothing but length.
            series = scorer.descriptors.series.numbers[sources[own[best]]]
            close[:, 1:] &= (series[:, 1:] < 0) | (series[:, 1:] != series[:, :1])
            picked, because = theirs[close.nonzero()[0]], sources[own[best[close]]]
            for pick, source in zip(picked, because, strict=True):
                named.setdefault((person, int(pick)), []).append(int(source))
    return named


def _well_liked(batch: UserBatch) -> UserBatch:
    """A film that was only seen speaks for others where there are no ratings to go by."""
    unrated = (batch.total(batch.rated) == 0)[batch.people, 0]
    fond = (batch.stars >= FOND) & (batch.centred > 0)
    return batch.only((batch.stars >= LIKE) | fond | unrated)


def _relatedness(scorer: Scorer, method: Method, picks: Array, sources: Array) -> Array:
    """Picks × sources. It is 0 unless liking the source adds to what the pick is scored by."""
    directed = shared_terms(scorer.terms("directors"), picks, sources) > 0
    if method is Method.CONTENT:
        raises = links_between(scorer, "content", picks, sources) > 0
    else:
        ease = links_between(scorer, "ease", picks, sources)
        near = (same_audience(scorer, picks, sources) > 0) | (directed & scorer.has_votes)
        raises = (ease > 0) | ((ease == 0) & near)
    uncredited = not scorer.descriptors.circles.steps.size
    allowance = SAME_DIRECTOR * directed + WITHOUT_CREDITS * uncredited
    return np.asarray((likeness(scorer, picks, sources) + allowance) * raises)


def _favourite_genres(scores: BaseScores) -> Array:
    """People × genres: those of which a person likes clearly more films than others watch."""
    batch, genres = scores.batch, scores.scorer.catalog.genres
    liked = batch.sum_rows(batch.preference, genres[batch.films])
    expected = batch.total(batch.preference) * scores.features.usual_profile[: genres.shape[1]]
    return np.asarray(liked > FAVOURITE_RATIO * expected + 1)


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
    genres = _genres(scorer, scorer.catalog.genres[film] & scorer.catalog.genres[source])
    return f" (also {genres})" if genres else ""


def _genres(scorer: Scorer, chosen: Array) -> str:
    """The two most telling of those in a mask."""
    weights = scorer.descriptors.genre_weights * chosen
    telling = [genre for genre in top_k(weights, 2) if weights[genre] >= TELLING_GENRE]
    return " and ".join(scorer.catalog.genre_names[genre].lower() for genre in telling)


def _reputation(scorer: Scorer, film: int) -> list[str]:
    catalog, likes = scorer.catalog, scorer.model.base.stats.likes
    believed = scorer.descriptors.ratings[film] if catalog.votes[film] >= CONVINCING_VOTES else 0
    if believed >= CONVINCING_RATING:
        return [f"rated {catalog.imdb_ratings[film]:.1f} on IMDb by {catalog.votes[film]:,} people"]
    if film < catalog.covered and likes[film] >= CONVINCING_LIKES:
        return [f"loved by {int(likes[film]):,} people on MovieLens"]
    return []
