"""Requests in words: which films fit one, which are to be avoided, and what fitted."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from movierec.arrays import Array, top_k, unit_rows
from movierec.errors import UsageError
from movierec.models.blend import Method
from movierec.models.meanings import Meanings, meanings_of, words_of
from movierec.models.scorer import Scorer
from movierec.models.sentences import Encoder, hashes
from movierec.ranking.likeness import likeness
from movierec.ranking.lists import Lists
from movierec.ranking.reasons import Reason

LONGEST = 500  # characters
# A negation holds to the end of its clause.
NEGATION = re.compile(
    r"(?:\b(?:and|but|with|that(?:'s| is)?)\s+)*"
    r"\b(?:non-(?P<word>\w+)|(?:no|not|nothing|never|without|except|avoid|\w+n't)\s+"
    r"(?:(?:too|very|so|much|any|anything|an?|with|about|want|have)\s+)*"
    r"(?P<clause>.+?)(?=[,;.!?()]|\s(?:and|but)\b|$))",
    re.IGNORECASE,
)
ITEMS = re.compile(r"[,;]|\b(?:and|n?or)\b", re.IGNORECASE)

# What a film's fit gains for sharing the tags and the audience of the best few, for having a
# person who is named, for being e times better known, and for one star more.
LEADERS, SHARED_TAGS, AUDIENCE, NAMED, FAME, STARS = 10, 0.3, 0.05, 0.3, 0.02, 0.02
FAMOUS_SPAN = 1.0  # of log audience, below the largest, at which fame stops counting
AVERSION = 0.3
# On a scale from the typical film, at 0, to the leaders, at 1.
FITTING, CLOSE_FIT, AVOIDED = 0.5, 0.85, 0.75
CHOICE = 40  # films that a person's taste may always choose among
# Cosines at which a text bears on another, and at which it says much the same.
RELATED, SAME = 0.3, 0.62
MOST_NAMED = 3


class Wish:
    """What is wanted and unwanted, in words. Nothing is opened until a film is asked about."""

    def __init__(
        self,
        about: str,
        avoid: str,
        scorer: Scorer,
        open_index: Callable[[], tuple[Encoder, Meanings]],
    ) -> None:
        for keyword, text in {"about": about, "avoid": avoid}.items():
            if len(text) > LONGEST or (text and not words_of(text)):
                raise UsageError(f"`{keyword}=` takes some words, in up to {LONGEST} characters.")
        about, avoid = (
            " ".join(text.encode(errors="replace").decode().replace("’", "'").split())
            for text in (about, avoid)
        )
        refused = [found["word"] or found["clause"] for found in NEGATION.finditer(about)]
        refused.append(NEGATION.sub(r"\g<word>\g<clause>", avoid))
        self.wanted = " ".join(NEGATION.sub("", about).split()).strip(",;. ")
        items = (item.strip() for text in refused for item in ITEMS.split(text))
        self.unwanted = list(filter(words_of, items))
        self._scorer, self._open = scorer, open_index

    def describe(self) -> list[str]:
        return [*filter(None, [self.wanted]), *(f"avoiding {item}" for item in self.unwanted)]

    @cached_property
    def fit(self) -> "Fit":
        return Fit(self.wanted, self.unwanted, self._scorer, *self._open())


class Fit:
    """Row 0 of each table is for what is wanted, and the others for what is not."""

    def __init__(
        self, wanted: str, unwanted: list[str], scorer: Scorer, encoder: Encoder, index: Meanings
    ) -> None:
        self._scorer, self._encoder, self._index = scorer, encoder, index
        self._known = known = np.arange(scorer.catalog.known)
        # One at a time, since a quantised network's answer varies a little with its batch.
        self._asked = np.vstack([encoder.encode([text]) for text in (wanted, *unwanted)])
        self._labels = index.label_vectors.dot(self._asked, np.arange(len(index.labels.names)))
        self._wanted, self._people = wanted, _people_in(wanted, index)

        audiences = scorer.descriptors.votes if scorer.has_votes else scorer.features.popularity
        self._audiences, self._famous = audiences, audiences[known].max() - FAMOUS_SPAN
        cosines: Array = index.films.dot(self._asked, known)
        for films in self._people.values():
            cosines[0, films] += NAMED
        self._leaders = [top_k(row, LEADERS) for row in cosines + self._appeal(known)]
        rows, first = index.labels.rows, len(scorer.catalog.genre_names)
        for row, leaders in zip(cosines, self._leaders, strict=True):
            shared = rows.take(leaders).total() * (np.arange(rows.width) >= first)
            row += SHARED_TAGS * rows.dot(shared / len(leaders))
        self._fits: Array = cosines + self._audience(known)
        self._typical = self._fits.mean(axis=1, keepdims=True)
        best = [row[films].mean() for row, films in zip(self._fits, self._leaders, strict=True)]
        self._span: Array = (np.array(best)[:, None] - self._typical).clip(min=1e-6)

    def fitting(self, films: Array) -> Array:
        return np.asarray(self._scaled(films)[0] >= FITTING)

    def avoided(self, films: Array) -> Array:
        """A mask of the films that are labelled with something unwanted, or clearly about it."""
        unwanted = (self._labels[1:] >= SAME).any(axis=0).astype(np.float32)
        labelled = np.append(self._index.labels.rows.dot(unwanted) > 0, False)
        genres = self._scorer.catalog.genres[films]
        of_genre = genres @ unwanted[: genres.shape[1]] > 0
        about = (self._scaled(films)[1:] >= AVOIDED).any(axis=0)
        return np.asarray(labelled.take(films, mode="clip") | of_genre | about)

    def scores(self, films: Array, tastes: Array | None = None) -> Array:
        """By fit alone, or else by taste within bands of fit, each twice as wide as the last."""
        scaled = self._scaled(films)
        fits = scaled[0] - AVERSION * scaled[1:].max(axis=0, initial=0)
        fits += self._appeal(films) / self._span[0]
        if tastes is None:
            return np.asarray(fits)
        width = max(CHOICE, np.count_nonzero(scaled[0] >= CLOSE_FIT))
        bands = np.floor(np.log2(1 + np.argsort(top_k(fits)) / width))
        return np.asarray(tastes - bands * (np.ptp(tastes) + 1))

    def reason(self, film: int) -> str:
        catalog, labels = self._scorer.catalog, self._index.labels
        found = [name for name, films in self._people.items() if film in films]
        genres = np.flatnonzero(catalog.genres[film])
        own = labels.rows.row(film)[0] if film < catalog.known else genres
        own = own[self._labels[0, own] >= RELATED]
        found += [labels.names[at].lower() for at in own[top_k(self._labels[0, own])]]
        texts = {"its plot": catalog.plots[film], "its title": catalog.titles[film]}
        cosines = self._encoder.encode([*texts.values()]) @ self._asked[0]
        found += [name for name, cosine in zip(texts, cosines, strict=True) if cosine >= RELATED]
        if found:
            return f"Fits: {', '.join([*dict.fromkeys(found)][:MOST_NAMED])}"
        others = self._leaders[0][self._leaders[0] != film]
        near = likeness(self._scorer, np.array([film]), others)[0]
        return f"Fits as {catalog.titles[others[near.argmax()]]} does"

    def _scaled(self, films: Array) -> Array:
        """The long tail is not in the index, and is worked out for the few of it that are named."""
        fits, outside = self._fits.take(films, axis=1, mode="clip"), films >= len(self._known)
        if len(tail := films[outside]):
            rows = meanings_of(self._scorer, self._encoder, self._index, tail)
            fits[:, outside] = self._asked @ rows.T + self._audience(tail)
        return np.asarray((fits - self._typical) / self._span)

    def _audience(self, films: Array) -> Array:
        embeddings = self._scorer.features.embeddings
        centres = np.array([embeddings.take(some).mean(axis=0) for some in self._leaders])
        return AUDIENCE * embeddings.dot(unit_rows(centres), films)

    def _appeal(self, films: Array) -> Array:
        fame = self._audiences[films].clip(max=self._famous)
        return np.asarray(FAME * fame + STARS * self._scorer.features.baselines[films])


class FittedLists(Lists):
    """Lists in which fit comes before taste. `allowed` must hold only films that fit."""

    def __init__(self, fit: Fit, *arguments: Any) -> None:
        self.fit = fit
        super().__init__(*arguments)

    def with_fit(self, film: int, reason: Reason) -> Reason:
        """What fitted, then whatever the reason says of the people's own films."""
        texts = self.fit.reason(film), *[reason.text] * bool(reason.films)
        return Reason(". ".join(texts), reason.films)

    def _order(self, scores: Array, allowed: Array, preferred: Array, top: int | None) -> Array:
        fitted = np.zeros(len(scores))
        if allowed.any():
            by_taste = any(map(len, self.histories)) or self.ordering.method is not Method.BLEND
            tastes = scores[allowed] if by_taste else None
            fitted[allowed] = self.fit.scores(self.pool[allowed], tastes)
        return super()._order(fitted, allowed, preferred, top)


def _people_in(text: str, index: Meanings) -> dict[str, Array]:
    """The films of each director or actor whose full name the text holds."""
    words = words_of(text)
    names = [" ".join(words[at : at + n]) for n in (2, 3, 4) for at in range(len(words) - n + 1)]
    films = (index.credited_films[index.credited == key] for key in hashes(names))
    return {name.title(): own for name, own in zip(names, films, strict=True) if len(own)}
