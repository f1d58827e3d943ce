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
    same_era,
    same_fans,
    same_genres,
    shared_names,
    shared_terms,
)

RELATED, VERY_CLOSE = 0.55, 0.85  # the likeness that a film needs to be named first, and second
# What two films may share, the most telling first. Only a film in whose vein
# the pick was sought is named without any of it.
TIES = {
    "series": "same series",
    "directors": "also by {}",
    "writers": "also written by {}",
    "actors": "also with {}",
    "genres": "also {}",
    "fans": "liked by the same people",
}
ROLES = {"directors": "by", "actors": "with", "writers": "written by"}
SAME_DIRECTOR = 0.2  # which a film lover accepts as a reason between films of any kind
WITHOUT_CREDITS = 0.19  # how much less likeness any two films have, where their makers are unknown
CONTEMPORARY = 0.1  # where no ratings show a pick's audience, its time is the best sign of it
ASKED_FOR = 0.25  # for a film whose vein the list follows, and half of it where they share nothing
KINDRED, ONE_KIND = 0.6, 0.9  # the cosine of genres that ties two films, and if they share only one
TELLING_GENRE, RARE_GENRE = 1.2, 1.75  # the weights of one that a quarter have, and a twentieth
FAVOURITE_RATIO = 1.25
FOND = 3.5  # stars, which are praise from someone who usually gives fewer
CONVINCING_SHARE = 0.25  # of the neighbours; a smaller count would argue against the pick
CONVINCING_LIKES, CONVINCING_RATING, CONVINCING_VOTES = 5, 7, 1000
CELLS_AT_ONCE = 2_000_000


class Reason(NamedTuple):
    text: str
    films: list[int]  # those of the person's that it names


class Reasons:
    def __init__(
        self, scores: BaseScores, method: Method, steering: Array, genres: Sequence[str]
    ) -> None:
        """`genres` were asked for, so that having them says nothing of a pick."""
        self._scores, self._scorer = scores, scores.scorer
        self._method, self._steering, self._liked = method, steering, _well_liked(scores.batch)
        self._by_makers = method is Method.BLEND and self._scorer.has_votes
        unasked = [name not in genres for name in self._scorer.catalog.genre_names]
        self._genre_weights = self._scorer.descriptors.genre_weights * unasked

    def of(self, shown: Sequence[Array]) -> list[list[Reason]]:
        """A reason for each film shown to each of the batch's first people."""
        catalog, near = self._scorer.catalog, self._scores.neighbourhood
        sources = self._sources(shown)
        fans = near.fans() * (self._method is not Method.POPULAR)
        favourites = _favourite_genres(self._scores) & (self._method is Method.BLEND)
        makers = [*map(self._known_makers, range(len(shown)))]

        def explained(person: int, film: int) -> Reason:
            named = sources.get((person, film), {})
            parts = [f"Because of {self._named(film, named)}"] if named else []
            loved = int(fans[person, film]) if film < catalog.covered else 0
            if loved and loved >= CONVINCING_SHARE * near.sizes[person]:
                parts.append(f"{loved} of {near.sizes[person]} like-minded people loved it")
            if not parts:
                genres = self._genres(catalog.genres[film] & favourites[person])
                taste = f"you like more {genres} films than most" if genres else ""
                parts = [
                    self._makers(film, makers[person]) or taste,
                    _reputation(self._scorer, film),
                ]
            text = "; ".join(filter(None, parts)) or "a long shot, on little evidence"
            return Reason(text[0].upper() + text[1:], [*named])

        return [[explained(at, film) for film in films.tolist()] for at, films in enumerate(shown)]

    def _sources(self, shown: Sequence[Array]) -> dict[tuple[int, int], dict[int, str]]:
        """The films to name and their ties, by person and pick."""
        scorer, liked = self._scorer, self._liked
        named: dict[tuple[int, int], dict[int, str]] = {}
        # Only these two score film by film.
        if self._method not in (Method.BLEND, Method.CONTENT) or not len(liked.films):
            return named
        sources, columns = np.unique(liked.films, return_inverse=True)
        picks = np.flatnonzero(np.bincount(np.concatenate(shown)))  # `unique` imports numpy.ma
        kinds, step = [*TIES, ""], CELLS_AT_ONCE // max(len(sources), scorer.catalog.covered) + 1
        for block in blocks(len(picks), step):
            some = picks[block]
            related, ties = self._relatedness(some, sources)
            for person, films in enumerate(shown):
                own, rows = columns[liked.entries(person)], lookup(some, films)
                rows = rows[rows >= 0, None]
                best = own[np.argsort(-related[rows, own], axis=1, kind="stable")[:, :2]]
                close = related[rows, best] > (0, VERY_CLOSE)[: best.shape[1]]
                # A second film of the same series adds nothing but length.
                series = scorer.descriptors.series.numbers[sources[best]]
                close[:, 1:] &= (series[:, 1:] < 0) | (series[:, 1:] != series[:, :1])
                for row, column in zip(rows[close.nonzero()[0], 0], best[close], strict=True):
                    its = named.setdefault((person, int(some[row])), {})
                    its[int(sources[column])] = kinds[ties[row, column]]
        return named

    def _relatedness(self, picks: Array, sources: Array) -> tuple[Array, Array]:
        """Picks × sources, twice: how closely they are related, and their place in `TIES`.

        The first is 0 unless they are close, and liking the source adds to the pick's score.
        """
        scorer = self._scorer
        shared = {
            kind: shared_terms(scorer.terms(kind), picks, sources) > 0
            for kind in TIES.keys() & scorer.descriptors.terms.keys()
        }
        shared |= {
            "genres": self._kindred(picks, sources),
            "fans": same_fans(scorer, picks, sources),
        }
        ties = np.select([shared[kind] for kind in TIES], list(range(len(TIES))), len(TIES))
        if self._method is Method.CONTENT:
            raises = links_between(scorer, "content", picks, sources) > 0
        else:
            ease = links_between(scorer, "ease", picks, sources)
            near = same_audience(scorer, picks, sources) > 0
            near |= shared["directors"] & self._by_makers
            raises = (ease > 0) | ((ease == 0) & near)
        alike, unrated = likeness(scorer, picks, sources), ~scorer.features.covered[picks, None]
        related = alike + WITHOUT_CREDITS * (not scorer.descriptors.circles.steps.size)
        related += CONTEMPORARY * unrated * same_era(scorer, picks, sources)
        tied = ties < len(TIES)
        related *= raises & tied
        asked = np.isin(sources, self._steering) & (self._method is Method.BLEND)
        related = np.where(asked, alike + np.where(tied, ASKED_FOR, ASKED_FOR / 2), related)
        return related * (related + SAME_DIRECTOR * shared["directors"] >= RELATED), ties

    def _kindred(self, picks: Array, sources: Array) -> Array:
        """Whether their genres are much the same, and more than one broad genre."""
        weights, genres = self._genre_weights, self._scorer.catalog.genres
        cosines = same_genres(self._scorer, picks, sources, weights)
        telling, rare = (
            genres[picks] * (weights >= least).astype(np.float32) @ genres[sources].T
            for least in (TELLING_GENRE, RARE_GENRE)
        )
        return np.asarray((telling > 1) & (cosines >= KINDRED) | (rare > 0) & (cosines >= ONE_KIND))

    def _named(self, film: int, sources: dict[int, str]) -> str:
        catalog = self._scorer.catalog
        titles = [catalog.titles[source] for source in sources]
        if catalog.titles[film] in titles or len(set(titles)) < len(titles):  # a remake
            titles = [*map(catalog.label, sources)]
        asides = [self._aside(film, source, tie) if tie else "" for source, tie in sources.items()]
        if len(set(asides)) == 1:
            return " and ".join(titles) + asides[0]
        return " and ".join(map(str.__add__, titles, asides, strict=True))

    def _aside(self, film: int, source: int, tie: str) -> str:
        genres, names = self._scorer.catalog.genres, []
        if tie == "genres":
            names = [self._genres(genres[film] & genres[source])]
        elif tie in ROLES:
            theirs, _ = self._scorer.terms(tie).row(source)
            names = shared_names(self._scorer, tie, film, theirs)[:2]
        return f" ({TIES[tie].format(' and '.join(names))})"

    def _makers(self, film: int, known: dict[str, set[int]]) -> str:
        for role, people in known.items():
            if names := shared_names(self._scorer, role, film, people)[:2]:
                return f"{ROLES[role]} {' and '.join(names)}, whom you have liked before"
        return ""

    def _known_makers(self, person: int) -> dict[str, set[int]]:
        """Those of the person's well-liked films, by role, where the ranker goes by them."""
        films, roles = self._liked.films[self._liked.entries(person)], [*ROLES] * self._by_makers
        return {role: {*self._scorer.terms(role).take(films).columns.tolist()} for role in roles}

    def _genres(self, chosen: Array) -> str:
        """The two most telling of those in a mask."""
        weights, names = self._genre_weights * chosen, self._scorer.catalog.genre_names
        telling = [genre for genre in top_k(weights, 2) if weights[genre] >= TELLING_GENRE]
        return " and ".join(names[genre].lower().replace("children", "family") for genre in telling)


def _well_liked(batch: UserBatch) -> UserBatch:
    """A film that was only seen speaks for others where there are no ratings to go by."""
    unrated = (batch.total(batch.rated) == 0)[batch.people, 0]
    fond = (batch.stars >= FOND) & (batch.centred > 0)
    return batch.only((batch.stars >= LIKE) | fond | unrated)


def _favourite_genres(scores: BaseScores) -> Array:
    """People × genres: those of which a person likes clearly more films than others watch."""
    batch, genres = scores.batch, scores.scorer.catalog.genres
    liked = batch.sum_rows(batch.preference, genres[batch.films])
    expected = batch.total(batch.preference) * scores.features.usual_profile[: genres.shape[1]]
    return np.asarray(liked > FAVOURITE_RATIO * expected + 1)


def _reputation(scorer: Scorer, film: int) -> str:
    catalog, facts, likes = scorer.catalog, scorer.descriptors, scorer.model.base.stats.likes
    voted = catalog.votes[film] >= CONVINCING_VOTES
    acclaimed = bool(voted and facts.ratings[film] >= CONVINCING_RATING)
    rated = f"rated {catalog.imdb_ratings[film]:.1f} on IMDb"
    if voted and facts.relative_votes[film] >= 0 and catalog.years[film]:
        return f"one of the best-known films of {catalog.years[film]}" + f", {rated}" * acclaimed
    if acclaimed:
        return f"{rated} by {catalog.votes[film]:,} people"
    if film < catalog.covered and likes[film] >= CONVINCING_LIKES:
        return f"loved by {int(likes[film]):,} people on MovieLens"
    return ""
