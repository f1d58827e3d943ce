"""Why a film was picked: the person's films that added most to its score."""

import numpy as np

from movierec.arrays import Array
from movierec.models.methods import ROUGH, Method
from movierec.models.opinions import Opinions

SOURCES = 2
FONDNESS = 0.5
TELLING = {
    # Films only happen to be rated one after another, which is no reason to give a person.
    Method.BLEND: {key: weight for key, weight in ROUGH.items() if key[0] != "follows"},
    Method.CONTENT: {("content", "liked"): 1.0},
}


def strongest_sources(opinions: Opinions, method: Method, cells: Array) -> list[list[int]]:
    """For each of these people × films cells, the well-liked films with the largest terms in it."""
    tastes, width = opinions.tastes, len(opinions.crowd.fame)
    sent: dict[str, Array] = {}
    for (table, message), weight in TELLING.get(method, {}).items():
        scale = weight * opinions.unit(opinions.spread(table, message))[tastes.people, 0]
        sent[table] = sent.get(table, 0) + scale * opinions.message(message)
    keys, terms = [np.empty(0, int)], [np.empty(0)]
    for table, amounts in sent.items():
        entries, places, weights = opinions.reach(table).into(cells)
        keys.append(places.astype(int) * width + tastes.films[entries])
        terms.append(weights * amounts[entries] * (tastes.preference[entries] >= FONDNESS))
    pairs, which = np.unique(np.concatenate(keys), return_inverse=True)
    totals = np.bincount(which, np.concatenate(terms))
    places, films = np.divmod(pairs, width)
    order = np.lexsort((-totals, places))
    best = order[np.arange(len(order)) - np.searchsorted(places, places) < SOURCES]
    best = best[totals[best] > 0]
    sources: list[list[int]] = [[] for _ in range(len(cells))]
    for place, film in zip(places[best].tolist(), films[best].tolist(), strict=True):
        sources[place].append(film)
    return sources


def reason(titles: list[str], fans: int, neighbours: int, likes: int) -> str:
    parts = [f"Because of {' and '.join(titles)}"] * bool(titles)
    if fans:
        parts.append(f"{fans} of {neighbours} like-minded people loved it")
    if not parts and likes:
        parts.append(f"Loved by {likes:,} {'person' if likes == 1 else 'people'} on MovieLens")
    return "; ".join(parts) or "Few have rated it, and none of your films speaks for it"
