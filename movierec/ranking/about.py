"""Requests in words: reading one, and making lists for it."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from movierec.arrays import Array
from movierec.errors import MovierecError, UsageError
from movierec.models.blend import Method
from movierec.models.meanings import Meanings, name_hashes, words_of
from movierec.models.scorer import Scorer
from movierec.models.sentences import Encoder
from movierec.ranking.fit import Aversion, Fit, telling_words
from movierec.ranking.lists import Lists
from movierec.ranking.reasons import Reason

LONGEST = 500  # characters
# A negation holds to the end of its clause.
NEGATION = re.compile(
    r"(?:\b(?:and|but|with|that(?:'s| is)?)\s+)*"
    r"\b(?:non-(?P<word>\w+)|(?:no|not|nothing|never|without|except|avoid|anything but|\w+n't)\s+"
    r"(?:(?:too|very|so|much|any|anything|an?|with|about|want|have)\s+)*"
    r"(?P<clause>.+?)(?=[,;.!?()]|\s(?:and|but)\b|$))",
    re.IGNORECASE,
)
ITEMS = re.compile(r"[,;]|\b(?:and|n?or)\b", re.IGNORECASE)
CREDIT = re.compile(
    r"(?i:(?:^|\b(?:directed|films?|movies?|something|anything) )by|\bstarring) "
    r"(?P<name>[^\W\da-z][\w.'-]*(?: [^\W\da-z][\w.'-]*)*)"
)
WELL_CREDITED = 3  # films; a stranger's name may be an ordinary phrase, such as "young man"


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
        wanted = " ".join(NEGATION.sub("", about).split()).strip(",;. ")
        items = (item.strip() for text in refused for item in ITEMS.split(text))
        self.unwanted = list(dict.fromkeys(filter(telling_words, items)))
        self.wanted = wanted if telling_words(wanted) else ""
        self._scorer, self._open = scorer, open_index

    def describe(self) -> list[str]:
        return [*filter(None, [self.wanted]), *(f"avoiding {item}" for item in self.unwanted)]

    @cached_property
    def fit(self) -> Fit:
        """Words that mean nothing here are refused, since some film is nearest to any text."""
        encoder, index = self._open()
        credit = CREDIT.search(self.wanted)
        people = _people_in(self.wanted, index, 1 if credit else WELL_CREDITED)
        fit = Fit(self.wanted, self._scorer, encoder, index, people)
        if credit and not people and not fit.is_label(credit["name"]):
            raise MovierecError(
                f'The catalogue has no director or leading actor called "{credit["name"]}". '
                "Give the full name, or try `director=` or `actor=`, which suggest spellings."
            )
        if fit.finds_nothing and not any(map(encoder.knows, telling_words(self.wanted))):
            raise MovierecError(
                f'Nothing known of any film is close to "{self.wanted}". '
                "Check the spelling, or describe the film in plain English."
            )
        return fit

    @property
    def notes(self) -> list[str]:
        notes = [self.fit.note] if self.wanted else []
        return [*filter(None, notes), *(aversion.note for aversion in self.aversions)]

    @cached_property
    def aversions(self) -> list[Aversion]:
        return [Aversion(text, self._scorer, *self._open()) for text in self.unwanted]


def _people_in(text: str, index: Meanings, fewest_films: int) -> dict[str, Array]:
    """The films of each director or actor whose full name the text holds."""
    words = words_of(text)
    names = [" ".join(words[at : at + n]) for n in (2, 3, 4) for at in range(len(words) - n + 1)]
    films = (index.credited_films[index.credited == key] for key in name_hashes(names))
    named = zip(names, films, strict=True)
    return {name.title(): own for name, own in named if len(own) >= fewest_films}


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
