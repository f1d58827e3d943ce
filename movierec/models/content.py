"""Content KNN: what a person thought of the films that most resemble each film."""

import numpy as np

from movierec.arrays import Array, lookup
from movierec.models.tastes import Reach, Tastes

# A row filled with whole estimates makes everyone look alike, so they count for little.
FILL = 0.15
# In a dated history the oldest films keep this share of their weight.
OLD_WEIGHT, RECENT_SPAN = 0.3, 15
SHRINKAGE = 0.05


def dense_rows(tastes: Tastes, core: Array, nearby: Array) -> Array:
    """People × core films: real preferences, and a little of the content neighbours' elsewhere.

    `nearby` is the total preference over the content links, for the core films.
    """
    fading = OLD_WEIGHT + (1 - OLD_WEIGHT) * tastes.recency(RECENT_SPAN)
    real = np.where(tastes.dated[tastes.people, 0], fading, 1) * tastes.preference
    rows, columns = FILL * nearby, lookup(core, tastes.films)
    inside = columns >= 0
    rows[tastes.people[inside], columns[inside]] = real[inside]
    return rows


def content_surprise(tastes: Tastes, links: Reach, surprises: Array) -> Array:
    """How far above expectation the person rated each film's content neighbours, on average."""
    mean: Array = links.total(surprises) / (links.total(tastes.rated) + SHRINKAGE)
    return mean
