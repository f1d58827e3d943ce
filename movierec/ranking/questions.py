"""Which film to ask about next: the favourite of people who have seen what this person has."""

from collections.abc import Sequence

import numpy as np

from movierec.arrays import Array, top_k
from movierec.models.model import Scorer
from movierec.profiles.history import LIKE

WELL_KNOWN = 500
# Past this many answers each weighs less, or one person of the pool would choose every question.
FULL_WEIGHT_ANSWERS = 20


def next_question(
    scorer: Scorer, seen: Sequence[int], unseen: Sequence[int], askable: Array
) -> int:
    """Everyone votes for their likes, and each answer that they do not share halves their vote."""
    pool, fame = scorer.model.experts.neighbours.ratings, scorer.model.experts.crowd.fame
    answers = np.zeros(len(askable), np.float32)
    answers[list(seen)], answers[list(unseen)] = 1, -1
    agreement = pool.with_values(np.ones_like(pool.values)).dot(answers)
    agreement *= FULL_WEIGHT_ANSWERS / max(len(seen) + len(unseen), FULL_WEIGHT_ANSWERS)
    votes = pool.with_values(pool.values >= LIKE).total(2 ** (agreement - agreement.max()))
    films = np.flatnonzero(askable[: pool.width])
    films = films[top_k(fame[films], WELL_KNOWN)]
    # Having seen what everyone has seen says little about a person.
    return int(films[np.argmax(votes[films] * np.sqrt(-fame[films].clip(max=0)))])
