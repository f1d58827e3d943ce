"""Which film to ask about next: the favourite of people who have seen what this person has."""

from collections.abc import Sequence

import numpy as np

from movierec.arrays import Array, top_k, unit_rows
from movierec.models.scorer import Scorer
from movierec.profiles.history import LIKE

WELL_KNOWN = 500
# Past this many answers each weighs less, or one of the people would choose every question.
FULL_WEIGHT_ANSWERS = 20
# One question in so many is about a film that is too new for the ratings.
NEW_FILM_TURN, NEW_FILM_FIT = 3, 2


def next_question(
    scorer: Scorer, seen: Sequence[int], unseen: Sequence[int], askable: Array
) -> int:
    """`askable` is a mask of the catalogue's first films."""
    covered, films = scorer.catalog.covered, np.flatnonzero(askable)
    rated, new = films[films < covered], films[films >= covered]
    turn = (len(seen) + len(unseen)) % NEW_FILM_TURN == NEW_FILM_TURN - 1
    if len(new) and ((turn and scorer.has_votes) or not len(rated)):
        return _new_film(scorer, np.array(seen, int), new)
    seen, unseen = ([film for film in some if film < covered] for some in (seen, unseen))
    return _rated_film(scorer, seen, unseen, rated)


def _rated_film(scorer: Scorer, seen: list[int], unseen: list[int], films: Array) -> int:
    """Everyone votes for their likes, and each answer that they do not share halves their vote."""
    ratings, popularity = scorer.model.base.user_knn.ratings, scorer.model.base.stats.popularity
    answers = np.zeros(ratings.width, np.float32)
    answers[seen], answers[unseen] = 1, -1
    agreement = ratings.binary().dot(answers)
    agreement *= FULL_WEIGHT_ANSWERS / max(len(seen) + len(unseen), FULL_WEIGHT_ANSWERS)
    votes = ratings.with_values(ratings.values >= LIKE).total(2 ** (agreement - agreement.max()))
    films = films[top_k(popularity[films], WELL_KNOWN)]
    # Having seen what everyone has seen says little about a person.
    return int(films[np.argmax(votes[films] * np.sqrt(-popularity[films].clip(max=0)))])


def _new_film(scorer: Scorer, seen: Array, films: Array) -> int:
    embeddings = scorer.features.embeddings
    [fits] = embeddings.dot(unit_rows(embeddings.take(seen).sum(axis=0))[None], films)
    return int(films[np.argmax(scorer.features.popularity[films] + NEW_FILM_FIT * fits)])
