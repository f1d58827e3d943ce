"""What a ranker may be told about each candidate film."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from movierec.arrays import Array, unit_rows
from movierec.models.batch import overlap
from movierec.models.descriptors import FIRST_YEAR, film_profiles
from movierec.models.scores import WEIGHTINGS, BaseScores

YEAR_BLUR, YEAR_PRIOR, PROFILE_PRIOR = 1.5, 5, 10
RAREST_SHARE, TELLING_LINK = 0.02, 0.05
SHUNNED = 1.5  # the log of how much less than others someone watches the years that they shun
AT_HOME_SHARE = 0.2  # of a history, from one circle
NEW_YEARS, USUAL_NEW_SHARE = 3, 0.1
SECONDS_A_YEAR = 365.25 * 86_400


class Signals:
    """For some films: a row of them for each person of a batch, or one row for them all."""

    def __init__(self, scores: BaseScores, films: Array) -> None:
        self.scores, self.films, self.batch = scores, films, scores.batch
        self.catalog, self.stats = scores.scorer.catalog, scores.base.stats
        self.descriptors, self.features = scores.scorer.descriptors, scores.features

    def table(self, names: Sequence[str]) -> Array:
        """People × films × signals."""
        table = np.empty((len(names), self.batch.size, self.films.shape[1]), np.float32)
        for layer, name in zip(table, names, strict=True):
            layer[:] = SIGNALS[name](self)
        return np.moveaxis(table, 0, -1)

    def weighted_sum(self, weights: dict[str, float]) -> Array:
        total = np.zeros((self.batch.size, self.films.shape[1]), np.float32)
        for name, weight in weights.items():
            total += np.float32(weight) * SIGNALS[name](self)
        return total

    def own(self, values: Array) -> Array:
        """From one value for each film of the catalogue."""
        return values.take(self.films)

    def collaborative(self, scores: Array, otherwise: Array | float = 0) -> Array:
        """From scores of the model's films alone, with or without a row for each person."""
        if scores.ndim == 1:
            picked = scores.take(self.films, mode="clip")
        elif len(self.films) == 1:
            picked = scores.take(self.films[0], axis=1, mode="clip")
        else:
            picked = np.take_along_axis(scores, self.films * self.covered, axis=1)
        return picked if self.covered.all() else np.where(self.covered, picked, otherwise)

    @cached_property
    def covered(self) -> Array:
        return self.own(self.features.covered)

    @cached_property
    def years(self) -> Array:
        return self.own(self.descriptors.years)


def _linked(table: str, weighting: str, of: Signals) -> Array:
    """At length one over a person's unseen films, so that any history is on the same scale."""
    totals = of.scores.linked(table, weighting)
    lengths = np.sqrt(np.vecdot(totals, totals) + 1e-12)
    return np.asarray(of.collaborative(totals) / lengths[:, None])


def _rbm(of: Signals) -> Array:
    """The log of each film's share of the reconstruction."""
    logits = of.scores.rbm
    total = np.log(np.exp(logits).sum(axis=1, keepdims=True))
    return np.asarray(of.collaborative(logits, logits.min(axis=1, keepdims=True)) - total)


def _embedding(weighting: str, of: Signals) -> Array:
    """The cosine with the person's own films, of which some may be placed by their facts."""
    embeddings, weights = of.features.embeddings, of.scores.weights(weighting)
    tastes = unit_rows(of.batch.sum_rows(weights, embeddings.take(of.batch.films)))
    if len(of.films) == 1:
        return embeddings.dot(tastes, of.films[0])
    return _dots(embeddings.take(of.films), tastes)


def _genres(weighting: str, of: Signals) -> Array:
    genres, weights = of.scores.scorer.genres, of.scores.weights(weighting)
    return _dots(genres(of.films), unit_rows(of.batch.sum_rows(weights, genres(of.batch.films))))


def _profile(weighting: str, of: Signals) -> Array:
    """A linear discriminant between the person's films and what everyone watches."""
    described = partial(film_profiles, of.catalog, of.descriptors)
    usual, weights = of.features.usual_profile, of.scores.weights(weighting)
    leaning = of.batch.sum_rows(weights, described(of.batch.films) - usual)
    leaning /= of.batch.total(weights) + PROFILE_PRIOR
    return np.arcsinh(_dots(described(of.films) - usual, leaning @ of.features.profile_precision))


def _shared(kind: str, weighting: str, of: Signals) -> Array:
    """How much of the person's history has the same people, or is of the same series."""
    batch, terms, weights = of.batch, of.descriptors.terms[kind], of.scores.weights(weighting)
    return np.arcsinh(overlap(terms, batch.films, batch.people, weights, batch.size, of.films))


def _devotion(of: Signals) -> Array:
    """The share of the person's likes that are by the film's director."""
    directed = np.sinh(_shared("directors", "liked", of))
    return np.asarray(directed / (of.batch.total(of.batch.preference) + PROFILE_PRIOR))


def _year_affinity(weighting: str, of: Signals) -> Array:
    """The log of how much more this person watches films of each year than others do."""
    everyone = of.features.watched_years[: max(of.scores.year - FIRST_YEAR, 0) + 1] + 1e-9
    calendar, weights = np.arange(len(everyone)), of.scores.weights(weighting)
    theirs = np.zeros((of.batch.size, len(calendar)), np.float32)
    seen = (of.descriptors.years[of.batch.films] - FIRST_YEAR).clip(max=calendar[-1])
    np.add.at(theirs, (of.batch.people, seen), weights)
    blur = np.exp(-np.abs(calendar[:, None] - calendar) / YEAR_BLUR)
    ratios = theirs @ blur / (everyone @ blur / everyone.sum())
    affinity = np.log((ratios + YEAR_PRIOR) / (of.batch.total(weights) + YEAR_PRIOR))
    asked = (of.years - FIRST_YEAR).clip(max=calendar[-1])
    return np.take_along_axis(affinity.astype(np.float32), asked, axis=1)


def _years_after(quantile: float, of: Signals) -> Array:
    """How much newer each film is than this quantile of the years of the person's films."""
    people, years = of.batch.people, of.descriptors.years[of.batch.films]
    starts = people.searchsorted(np.arange(of.batch.size + 1))
    ordered = np.append(years[np.lexsort((years, people))], np.int32(of.scores.year))
    sizes = np.diff(starts)
    places = np.where(sizes > 0, starts[:-1] + (quantile * (sizes - 1)).astype(int), -1)
    return np.asarray(of.years - ordered[places, None])


def _new_release_share(of: Signals) -> Array:
    """Of what the person watched lately, how much was new at the time."""
    batch, long_ago = of.batch, of.scores.year - NEW_YEARS - 1
    when = np.where(batch.dated, 1970 + batch.times / SECONDS_A_YEAR, long_ago)
    weights = np.where(batch.dated, batch.recency(100), 1)
    new = when - of.descriptors.years[batch.films] < NEW_YEARS
    watched_new = batch.total(weights * new) + 2 * USUAL_NEW_SHARE
    return np.asarray(watched_new / (batch.total(weights) + 2))


def _stars(of: Signals) -> Array:
    """Predicted, less the person's generosity."""
    rows = np.broadcast_to(of.films, (of.batch.size, of.films.shape[1]))
    stars = [of.scores.stars.predict(person, films) for person, films in enumerate(rows)]
    return np.asarray(np.array(stars) - of.scores.generosity)


def _above_usual(of: Signals) -> Array:
    popularity = of.features.popularity
    return of.own(popularity) - of.batch.mean(popularity[of.batch.films])


def _reach(of: Signals) -> Array:
    """How far a film's circle lies outside most people's world, unless it is this person's."""
    reach = of.features.reach
    return np.minimum(of.own(reach) - of.batch.mean(reach[of.batch.films]) / AT_HOME_SHARE, 0)


def _dots(rows: Array, vectors: Array) -> Array:
    """Each person's rows with their own vector."""
    dots: Array = (rows @ vectors[:, :, None])[:, :, 0]
    return dots


# Each of these compares a film with the person's own, under any of the weightings.
COMPARISONS: dict[str, Callable[[str, Signals], Array]] = {
    **{table: partial(_linked, table) for table in ("ease", "transitions", "content")},
    **{kind: partial(_shared, kind) for kind in ("directors", "writers", "actors", "series")},
    "embedding": _embedding,
    "genres": _genres,
    "profile": _profile,
    "years": _year_affinity,
}

# A stored ranker lists its signals by these names, so a name never changes its meaning.
SIGNALS: dict[str, Callable[[Signals], Array]] = {
    **{
        f"{name}:{weighting}": partial(comparison, weighting)
        for name, comparison in COMPARISONS.items()
        for weighting in WEIGHTINGS
    },
    "rbm": _rbm,
    "neighbours": lambda of: np.log(of.collaborative(of.scores.neighbours) + RAREST_SHARE),
    "stars": _stars,
    "ease_total": lambda of: np.arcsinh(
        of.collaborative(of.scores.linked("ease", "liked")) / TELLING_LINK
    ),
    "strongest_link": lambda of: np.sqrt(of.collaborative(of.scores.strongest_link)),
    "popularity_above_usual": _above_usual,
    "reach": _reach,
    "shunned_years": lambda of: np.minimum(_year_affinity("watched", of) + SHUNNED, 0),
    "devotion": _devotion,
    "year_distance": lambda of: np.log1p(np.abs(_years_after(0.5, of))),
    "newer_than_seen": lambda of: np.tanh(_years_after(1, of) / NEW_YEARS),
    # The film alone.
    "baseline": lambda of: of.own(of.features.baselines),
    "like_rate": lambda of: of.collaborative(of.stats.like_rates, 0.5),
    "timely_average": lambda of: of.collaborative(
        of.stats.timely_averages, of.own(of.features.baselines)
    ),
    "popularity": lambda of: of.collaborative(of.stats.popularity, of.stats.popularity.min()),
    "expected_popularity": lambda of: of.own(of.features.popularity),
    "trust": lambda of: of.own(of.features.trust),
    "sequel": lambda of: of.own(of.descriptors.series.places) > 0,
    "age": lambda of: np.log((of.scores.year - of.years).clip(min=1), dtype=np.float32),
    "relative_votes": lambda of: of.own(of.descriptors.relative_votes),
    "imdb_rating": lambda of: of.own(of.descriptors.ratings),
    # The person alone.
    "history_length": lambda of: np.log1p(of.batch.total(of.scores.weights("watched"))),
    "generosity": lambda of: of.scores.generosity,
    "dated": lambda of: of.batch.total(of.batch.dated) > 0,
    "new_release_share": _new_release_share,
}
