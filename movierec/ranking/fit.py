"""How well films fit some words, and which have something that is not wanted."""

import re
from itertools import compress

import numpy as np

from movierec.arrays import Array, top_k, unit_rows
from movierec.errors import enumerated
from movierec.models.meanings import Meanings, audience_and_genres, meanings_of, words_of
from movierec.models.scorer import Scorer
from movierec.models.sentences import Encoder
from movierec.ranking.likeness import likeness

ANY_FILM = re.compile(r"(film|movie)s?|(some|any)thing|an?|the|and|of|by|about|with|i|want|please")

# What a film's fit gains for the very nearest tags, a label for every word, and a person named.
NEAREST_TAGS, SHARPNESS, EVERY_WORD, NAMED = 0.2, 6, 0.2, 0.8
# The same for what it shares with the leaders, which are the films that fit best without this.
AUDIENCE, TAGS, GENRES, SERIES = 0.06, 0.45, 0.06, 0.1
OFF_GENRE, USUAL_GENRE = 0.1, 0.7  # what it loses for lacking a genre that this share of them have
FAME, STARS = 0.03, 0.03  # and in a list, for being e times better known, and for a star
LEADERS = 20
FAMOUS_SPAN = 1.0  # of log audience, below the largest, at which fame stops counting
FITTING, CLOSE_FIT = 0.5, 0.85  # on a scale from the typical film, at 0, to the leaders, at 1
CHOICE = 40  # films that a person's taste may always choose among
# Cosines at which a text bears on another, is near it, and says much the same.
RELATED, NEAR, SAME = 0.3, 0.5, 0.7
TITLED = 0.6  # the cosine of a film that has the text as its title, at least
MOST_NAMED = 3

SUSPICION = 0.2  # the chance of having something unwanted at which a film without tags is left out
COMPANY = 0.07  # the Jaccard index at which two tags go together
ENOUGH_FILMS = 5  # to generalise from
PLAINLY_ABOUT = 0.3  # of cosine, above the typical film's


class _Nearness:
    """How near one text is to each label and each film."""

    def __init__(self, text: str, scorer: Scorer, encoder: Encoder, index: Meanings) -> None:
        self.text, self._scorer, self._encoder, self._index = text, scorer, encoder, index
        self._known = np.arange(scorer.catalog.known)
        self._is_tag = np.arange(len(index.labels.names)) >= len(scorer.catalog.genre_names)
        self._vector = encoder.encode([text])
        self._labels = self._to_labels(self._vector)[0]
        self._indexed = index.films.dot(self._vector, self._known)[0]

    def _to_labels(self, vectors: Array) -> Array:
        return self._index.label_vectors.dot(vectors, np.arange(len(self._is_tag)))

    def _name(self, label: int) -> str:
        """People write some tags as fields, such as "adapted from:book"."""
        return re.sub(r"(?<=\D):\s*", " ", self._index.labels.names[label].lower())

    def _tagged(self, films: Array) -> Array:
        return self._index.tagged.take(films, mode="clip")

    def _in_series(self, films: Array, others: Array) -> Array:
        series = self._scorer.descriptors.series.numbers
        return np.asarray((series[films] >= 0) & np.isin(series[films], series[others]))

    def _cosines(self, films: Array) -> Array:
        """The long tail is not in the index, and is worked out for the few of it that are named."""
        cosines, tail = self._indexed.take(films, mode="clip"), films >= len(self._known)
        if tail.any():
            rows = meanings_of(self._scorer, self._encoder, self._index, films[tail])
            cosines[tail] = rows @ self._vector[0]
        return np.asarray(cosines)

    def _best_label(self, values: Array, films: Array) -> Array:
        """For each film, the highest of the values that its genres and tags have, or 0."""
        rows, best = self._index.labels.rows, np.zeros(len(self._scorer.catalog), np.float32)
        entries = np.flatnonzero((values > 0)[rows.columns])
        np.maximum.at(
            best, rows.owners_of(entries), values[rows.columns[entries]].astype(np.float32)
        )
        tail = films[films >= len(self._known)]
        best[tail] = (self._scorer.catalog.genres[tail] * values[~self._is_tag]).max(1, initial=0)
        return np.asarray(best[films])


class Fit(_Nearness):
    """How well films fit what is wanted."""

    def __init__(
        self, text: str, scorer: Scorer, encoder: Encoder, index: Meanings, people: dict[str, Array]
    ) -> None:
        """`people` holds the films of each director or actor whom the text names."""
        super().__init__(text, scorer, encoder, index)
        self._people = people
        # The vector of a whole request follows its strongest word, so each is also matched alone.
        words = telling_words(text)
        cosines = self._to_labels(encoder.encode(words))
        labelled = cosines.max(axis=1) >= SAME
        self._words = ((cosines - NEAR) / (SAME - NEAR)).clip(0, 1)[labelled]
        self._labelled_words = [*compress(words, labelled)]

        direct = self._direct(self._known)
        self._leaders = top_k(direct + self._appeal(self._known), LEADERS)
        self._fits = direct + self._like_leaders(self._known)
        self._typical = self._fits.mean()
        self._span = max(float(self._fits[self._leaders].mean() - self._typical), 1e-6)

    @property
    def finds_nothing(self) -> bool:
        return bool(not self._people and self._labels.max() < NEAR and self._indexed.max() < TITLED)

    @property
    def note(self) -> str:
        """What the list cannot follow, if anything."""
        if not (self._people or len(self._words) or self._labels.max() >= SAME):
            return f'No genre, tag or full name matches "{self.text}", so the list may fit loosely.'
        lacking = [not self._best_label(word, self._leaders).any() for word in self._words]
        unmet = [f'"{word}"' for word in compress(self._labelled_words, lacking)]
        return f"The best fits have no genre or tag for {enumerated(unmet)}." if unmet else ""

    def is_label(self, text: str) -> bool:
        """Whether a genre or tag says the same, as one may of a studio."""
        return bool(self._to_labels(self._encoder.encode([text])).max() >= SAME)

    def fitting(self, films: Array) -> Array:
        """A label near the words is enough. A film without tags is held to others like it."""
        untagged = self._scaled(self._known[~self._tagged(self._known)])
        best = untagged[top_k(untagged, CHOICE)[-1:]].clip(min=FITTING).min(initial=1)
        close = self._scaled(films) >= FITTING * np.where(self._tagged(films), 1, best)
        return np.asarray(close | (self._best_label(self._labels, films) >= NEAR))

    def scores(self, films: Array, tastes: Array | None = None) -> Array:
        """By fit alone, or else by taste within bands of fit, each twice as wide as the last."""
        scaled = self._scaled(films)
        fits = scaled + self._appeal(films) / self._span
        if tastes is None:
            return np.asarray(fits)
        width = max(CHOICE, int(np.count_nonzero(scaled >= CLOSE_FIT)))
        bands = np.floor(np.log2(1 + np.argsort(top_k(fits)) / width))
        return np.asarray(tastes - bands * (np.ptp(tastes) + 1))

    def reason(self, film: int) -> str:
        if evidence := self._evidence(film):
            return f"Fits: {', '.join(evidence[:MOST_NAMED])}"
        others = np.array([one for one in self._leaders if self._evidence(one)], int)
        if not len(others):
            return "A loose fit, since nothing known of any film is close"
        nearest = others[likeness(self._scorer, np.array([film]), others).argmax()]
        return f"Near {self._scorer.catalog.titles[nearest]}, which fits"

    def _evidence(self, film: int) -> list[str]:
        catalog = self._scorer.catalog
        found = [name for name, films in self._people.items() if film in films]
        found += [label for label in self._fitting_labels(film) if label.title() not in found]
        plot, title = self._encoder.encode([catalog.plots[film], catalog.titles[film]])
        found += ["its plot"] * bool(self._vector @ plot >= RELATED)
        return found + ["its title"] * bool(self._vector @ title >= NEAR)

    def _fitting_labels(self, film: int) -> list[str]:
        """The nearest first, and none that says the same as an earlier one."""
        labels, genres = self._index.labels, self._scorer.catalog.genres[film]
        own = labels.rows.row(film)[0] if film < len(self._known) else np.flatnonzero(genres)
        nearness = self._labels[own] + RELATED * self._words[:, own].max(axis=0, initial=0)
        least = max(RELATED, nearness.max(initial=0) / 2, self._labels.max() / 2)
        own = own[top_k(nearness)][: np.count_nonzero(nearness >= least)]
        vectors = self._index.label_vectors.take(own)
        repeats = np.tril(vectors @ vectors.T >= SAME, -1).any(axis=1)
        return [*map(self._name, own[~repeats])]

    def _scaled(self, films: Array) -> Array:
        fits, tail = self._fits.take(films, mode="clip"), films >= len(self._known)
        if tail.any():
            fits[tail] = self._direct(films[tail]) + self._like_leaders(films[tail])
        return np.asarray((fits - self._typical) / self._span)

    def _direct(self, films: Array) -> Array:
        nearest = (self._labels / self._labels.max(initial=RELATED)).clip(min=0) ** SHARPNESS
        by_tags = np.append(self._index.labels.rows.dot(nearest * self._is_tag), 0)
        fits: Array = self._cosines(films) + NEAREST_TAGS * by_tags.take(films, mode="clip")
        if len(self._words) > 1:
            met = np.mean([self._best_label(word, films) for word in self._words], axis=0)
            fits += EVERY_WORD * met**2
        for credited in self._people.values():
            fits += NAMED * np.isin(films, credited)
        return fits

    def _like_leaders(self, films: Array) -> Array:
        """By audience, and by tags or, for a film that has none, by genres and series."""
        scorer, rows = self._scorer, self._index.labels.rows
        usual = rows.take(self._leaders).total() / LEADERS
        by_tags = rows.dot(usual * self._is_tag).take(films, mode="clip")
        related = self._in_series(films, self._leaders)
        by_facts = GENRES * scorer.genres(films) @ usual[~self._is_tag] + SERIES * related
        expected = scorer.catalog.genres[self._leaders].mean(axis=0) >= USUAL_GENRE
        by_facts -= OFF_GENRE * ~scorer.catalog.genres[films][:, expected].all(axis=1)
        embeddings = scorer.features.embeddings
        centre = unit_rows(embeddings.take(self._leaders).mean(axis=0, keepdims=True))
        shared = np.where(self._tagged(films), TAGS * by_tags, by_facts)
        return np.asarray(shared + AUDIENCE * embeddings.dot(centre, films)[0])

    def _appeal(self, films: Array) -> Array:
        scorer = self._scorer
        audiences = scorer.descriptors.votes if scorer.has_votes else scorer.features.popularity
        fame = audiences[films].clip(max=audiences[self._known].max() - FAMOUS_SPAN)
        return np.asarray(FAME * fame + STARS * scorer.features.baselines[films])


class Aversion(_Nearness):
    """Which films have something that is not wanted. It errs toward leaving a film out."""

    def __init__(self, text: str, scorer: Scorer, encoder: Encoder, index: Meanings) -> None:
        super().__init__(text, scorer, encoder, index)
        self._named = self._labels >= SAME
        self._labelled = self._best_label(self._named, self._known) > 0
        # Tags that go with those, as "splatter" does with "gore". The genome scores every tag for
        # its films, so only other films need them.
        rows, scored = index.labels.rows, scorer.model.tagging.genome.films
        some = np.setdiff1d(np.flatnonzero(self._labelled), scored, assume_unique=True)
        both = rows.take(some).counts()
        either = len(some) + rows.counts() - rows.take(scored).counts() - both
        self._company = self._is_tag & (both >= ENOUGH_FILMS) & (both >= COMPANY * either)

    @property
    def note(self) -> str:
        if np.count_nonzero(self._labelled) < ENOUGH_FILMS:
            return (
                f'Few tags speak of "{self.text}", so films that have it may still be listed. '
                "`update()` brings many more tags."
            )
        labels = np.flatnonzero(self._named | self._company)
        names = map(self._name, labels[top_k(self._labels[labels])])
        return f'Avoiding "{self.text}" by the labels {enumerated([*dict.fromkeys(names)])}.'

    def avoided(self, films: Array) -> Array:
        avoided: Array = self._best_label(self._named, films) > 0
        avoided |= self._cosines(films) >= self._indexed.mean() + PLAINLY_ABOUT
        unscored = ~np.isin(films, self._scorer.model.tagging.genome.films)
        avoided |= unscored & (self._best_label(self._company, films) > 0)
        untagged = ~self._tagged(films)
        avoided[untagged] |= self._suspected(films[untagged])
        avoided |= untagged & self._in_series(films, np.flatnonzero(self._labelled))
        return avoided

    def _suspected(self, films: Array) -> Array:
        """By audience and genres, as far as they also find it among the films that have tags."""
        tagged = np.flatnonzero(self._index.tagged)
        having = self._labelled[tagged] | (self._best_label(self._company, tagged) > 0)
        if np.count_nonzero(having) < ENOUGH_FILMS or having.all():
            return np.zeros(len(films), bool)
        facts = audience_and_genres(self._scorer, tagged)
        direction = facts[having].mean(axis=0) - facts.mean(axis=0)
        nearness = facts @ direction
        order = top_k(nearness)
        gains = np.cumsum(having[order] - SUSPICION)
        least = nearness[order[gains.argmax()]] if gains.max() >= ENOUGH_FILMS else np.inf
        return np.asarray(audience_and_genres(self._scorer, films) @ direction >= least)


def telling_words(text: str) -> list[str]:
    """Those that do not hold for every film."""
    return [word for word in dict.fromkeys(words_of(text)) if not ANY_FILM.fullmatch(word)]
