"""Why a film was picked: the person's films that added most to its score."""

from collections import defaultdict

import numpy as np

from movierec.arrays import Array
from movierec.models.methods import ROUGH_SPREADS, Method
from movierec.models.opinions import SPREADS, Opinions

SOURCES = 2
FONDNESS = 0.5
# Films only happen to be rated one after another, which is no reason to give a person.
TELLING = {
    Method.BLEND: {name: weight for name, weight in ROUGH_SPREADS.items() if "follows" not in name},
    Method.CONTENT: {"content": 1.0},
}


def strongest_sources(opinions: Opinions, method: Method, shown: Array) -> dict[int, list[int]]:
    """For each cell of a people × films mask, the well-liked films with the largest terms in it."""
    tastes, width = opinions.tastes, shown.shape[1]
    sent: dict[str, Array] = defaultdict(lambda: np.zeros(len(tastes.films)))
    for name, weight in TELLING.get(method, {}).items():
        table, amounts = SPREADS[name]
        sent[table] += (
            weight * opinions.unit(opinions.spread(name))[tastes.people, 0] * amounts(tastes)
        )
    if not sent:
        return {}
    keys, terms = [], []
    for table, amount in sent.items():
        entries, cells, weights = opinions.reach(table).into(shown)
        keys.append(cells * width + tastes.films[entries])
        terms.append(weights * amount[entries] * (tastes.preference[entries] >= FONDNESS))
    pairs, which = np.unique(np.concatenate(keys), return_inverse=True)
    totals = np.bincount(which, np.concatenate(terms))
    cells, films = np.divmod(pairs, width)
    order = np.lexsort((-totals, cells))
    best = order[(np.arange(len(order)) - np.searchsorted(cells, cells) < SOURCES)]
    best = best[totals[best] > 0]
    sources = defaultdict(list)
    for cell, film in zip(cells[best].tolist(), films[best].tolist(), strict=True):
        sources[cell].append(film)
    return sources


def reason(titles: list[str], fans: int, neighbours: int, likes: int) -> str:
    parts = [f"Because of {' and '.join(titles)}"] * bool(titles)
    if fans:
        parts.append(f"{fans} of {neighbours} like-minded people loved it")
    if not parts and likes:
        parts.append(f"Loved by {likes:,} {'person' if likes == 1 else 'people'} on MovieLens")
    return "; ".join(parts) or "Little is known of it; placed by its genres and average"
