"""What the final adjustment is told about each candidate film."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from movierec.arrays import Array, unit_rows
from movierec.models.opinions import SPREADS, Opinions
from movierec.models.ranker import Ranker

ADJUSTMENTS = ("timely_average", "favourite_genres", "fame", "year_distance")
PARTS = {
    "RBM": ("rbm",),
    "user KNN": ("neighbours",),
    "content KNN": ("content",),
    "title words": ("titles", "title_match"),
    "ridge": ("ridge", "ridge_raw"),
    "low ratings": ("ridge_verdicts",),
    "order": ("ridge_last_5", "ridge_last_25", "follows_last_2", "follows_last_15", "dated"),
    "stars": ("stars", "stars_above_usual"),
    "adjustments": ADJUSTMENTS,
    "era": ("year_gap", "newer_than_seen", "year_affinity", "recent_year_affinity"),
    "the person": ("history_length", "generosity", "usual_fame", "fame_gap"),
}
BLEND_SIGNALS = tuple(name for names in PARTS.values() for name in names)
RBM_SIGNALS = ("rbm", *ADJUSTMENTS)
YEAR_BLUR, YEAR_PRIOR = 1.5, 5


class Signals:
    """Each public method is one signal, and broadcasts to the people × candidates of `films`."""

    def __init__(self, opinions: Opinions, films: Array) -> None:
        self._opinions, self._crowd, self._tastes = opinions, opinions.crowd, opinions.tastes
        self._films = films
        self._cells = films + len(self._crowd.fame) * np.arange(len(films))[:, None]

    def table(self, names: Sequence[str]) -> Array:
        """People × candidates × signals."""
        table = np.empty((len(names), *self._films.shape), np.float32)
        for layer, name in zip(table, names, strict=True):
            layer[:] = self._spread(name) if name in SPREADS else getattr(self, name)()
        return np.moveaxis(table, 0, -1)

    def score(self, ranker: Ranker) -> Array:
        rows = self.table(ranker.signals).reshape(-1, len(ranker.signals))
        scores: Array = ranker.forward(rows).reshape(self._films.shape)
        return scores

    def rbm(self) -> Array:
        return self._pick(self._opinions.rbm)

    def neighbours(self) -> Array:
        return np.log(self._pick(self._opinions.neighbours) + 0.02)

    def ridge_raw(self) -> Array:
        return self._pick(self._opinions.spread("ridge"))

    def title_match(self) -> Array:
        return self._pick(self._opinions.spread("titles")).clip(max=1.5)

    def stars(self) -> Array:
        return self._stars

    def stars_above_usual(self) -> Array:
        return np.subtract(self._stars, self._tastes.generosity)

    def timely_average(self) -> Array:
        return self._crowd.timely_averages.take(self._films)

    def favourite_genres(self) -> Array:
        tastes, genres = self._tastes, self._crowd.genres
        liked = genres[tastes.films] * tastes.preference[:, None]
        favourites = [liked[tastes.of(person)].sum(axis=0) for person in range(len(tastes))]
        return self._pick(unit_rows(np.array(favourites)) @ genres.T)

    def fame(self) -> Array:
        return self._crowd.fame.take(self._films)

    def usual_fame(self) -> Array:
        return self._tastes.mean(self._crowd.fame[self._tastes.films])

    def fame_gap(self) -> Array:
        return np.subtract(self.fame(), self.usual_fame())

    def year_gap(self) -> Array:
        return np.subtract(self._years, self._year_quantile(0.5))

    def year_distance(self) -> Array:
        return np.log1p(np.abs(self.year_gap()))

    def newer_than_seen(self) -> Array:
        return np.asarray(np.tanh((self._years - self._year_quantile(1)) / 3))

    def year_affinity(self) -> Array:
        return self._year_affinity(np.ones(len(self._tastes.films)))

    def recent_year_affinity(self) -> Array:
        return self._year_affinity(self._tastes.recency(25))

    def history_length(self) -> Array:
        return np.asarray(np.log1p(self._tastes.sizes)[:, None])

    def generosity(self) -> Array:
        return self._tastes.generosity

    def dated(self) -> Array:
        return self._tastes.dated

    def _pick(self, scores: Array) -> Array:
        return scores.take(self._cells)

    def _spread(self, name: str) -> Array:
        scores = self._opinions.spread(name)
        return np.multiply(self._pick(scores), self._opinions.unit(scores))

    @cached_property
    def _stars(self) -> Array:
        predict = self._opinions.stars.predict
        return np.array([predict(person, films) for person, films in enumerate(self._films)])

    @cached_property
    def _years(self) -> Array:
        return self._crowd.years.take(self._films)

    def _year_quantile(self, share: float) -> Array:
        tastes = self._tastes
        years = self._crowd.years[tastes.films]
        ordered = np.append(years[np.lexsort((years, tastes.people))], 0)
        places = tastes.starts[:-1] + (share * (tastes.sizes - 1)).astype(int)
        return ordered[places, None]

    def _year_affinity(self, weights: Array) -> Array:
        """The log of how much more this person watches films of each year than others do."""
        tastes, first = self._tastes, self._crowd.years.min()
        years = self._crowd.years - first
        everyone = np.bincount(years, np.exp(self._crowd.fame))
        theirs = np.zeros((len(tastes), len(everyone)))
        np.add.at(theirs, (tastes.people, years[tastes.films]), weights)
        calendar = np.arange(len(everyone))
        blur = np.exp(-np.abs(calendar[:, None] - calendar) / YEAR_BLUR)
        ratios = theirs @ blur / (everyone @ blur / everyone.sum() + 1e-9)
        affinity = np.log((ratios + YEAR_PRIOR) / (tastes.total(weights) + YEAR_PRIOR))
        return np.take_along_axis(affinity, self._years - first, axis=1)
