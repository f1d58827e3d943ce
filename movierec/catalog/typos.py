"""Titles that are spelt nearly alike."""

import re

import numpy as np

from movierec.arrays import Array

MOST_SLIPS = 2
LEAST_LIKENESS = 60  # of 100
BATCH = 256

NUMBER = re.compile(r"\d+")


def misspellings(typed: list[str], known: Array, letters_a_slip: int) -> list[tuple[int, int]]:
    """Pairs of positions: a typed title, and a nearest known one if few slips separate them."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cdist

    pairs = []
    for start in range(0, len(typed), BATCH):
        batch = typed[start : start + BATCH]
        slips = cdist(batch, known, scorer=OSA.distance, score_cutoff=MOST_SLIPS, dtype=np.uint8)
        allowed = np.array([len(words) // letters_a_slip for words in batch]).clip(1, MOST_SLIPS)
        nearest = np.minimum(slips.min(axis=1, initial=MOST_SLIPS), allowed)
        for one, other in np.argwhere(slips <= nearest[:, None]).tolist():
            # Another number makes another film.
            if len(batch[one]) > 3 and NUMBER.findall(batch[one]) == NUMBER.findall(known[other]):
                pairs.append((start + one, other))
    return pairs


def lookalikes(typed: str, known: Array, limit: int) -> list[int]:
    """Positions of the known titles most like the typed one, with ties in their own order."""
    from rapidfuzz import fuzz, process

    found = process.extract(
        typed, known.tolist(), scorer=fuzz.QRatio, limit=limit, score_cutoff=LEAST_LIKENESS
    )
    return [at for _, _, at in found]
