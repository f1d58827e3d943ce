"""Pad a sample of IMDb's files with invented rows, up to the size of the real ones.

    python benchmarks/imdb_files.py SAMPLE OUT [--share 0.1]

The sample should hold the feature films that have 100 votes, since no invented one gets so many.
"""

import argparse
import gzip
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from zlib_ng import gzip_ng

from movierec.datasets.imdb import BASICS, COLUMNS, CREW, NAMES, PRINCIPALS, RATINGS

# For each type: how many titles, the share that has votes, and the size of their cast and crew.
TYPES = {
    "movie": (586_000, 0.33, 11),
    "tvMovie": (152_000, 0.37, 10),
    "short": (1_100_000, 0.16, 7),
    "tvShort": (11_000, 0.23, 7),
    "video": (320_000, 0.18, 7),
    "tvSpecial": (55_000, 0.25, 8),
    "tvSeries": (290_000, 0.38, 6),
    "tvMiniSeries": (66_000, 0.36, 6),
    "videoGame": (46_000, 0.41, 8),
    "tvEpisode": (9_300_000, 0.09, 8),
}
PEOPLE = 15_000_000
FIRST_ID = 50_000_000  # past every real title
BATCH = 50_000
NULL = b"\\N"
GENRES = np.array([b"Drama", b"Comedy", b"Documentary", b"Drama,Romance", b"Action,Crime,Horror"])
JOBS = np.array(b"actor actress actor self self director writer producer editor".split())

rng = np.random.default_rng(0)
SYLLABLES = np.array([a + b for a in "bcdfghklmnprstvw" for b in ("a", "e", "i", "o", "en", "ar")])
WORDS = np.array(["".join(rng.choice(SYLLABLES, n)).title() for n in [2, 3, 3] * 20_000], "S")


def words(size):
    """A few are common and most are rare."""
    return WORDS[(rng.random(size) ** 4 * len(WORDS)).astype(int)]


def digits(numbers, width):
    places = 10 ** np.arange(width - 1, -1, -1, dtype=np.int32)
    figures = numbers.astype(np.int32)[:, None] // places % 10 + ord("0")
    return figures.astype(np.uint8).view(f"S{width}")[:, 0]


def sometimes(share, cells, otherwise=NULL):
    return np.where(rng.random(len(cells)) < share, cells, otherwise)


def lines(*pieces):
    """Each piece is some bytes, or an array of them with one entry a line."""
    size = max(len(piece) for piece in pieces if isinstance(piece, np.ndarray))
    table = np.empty(size, [(str(at), np.asarray(piece).dtype) for at, piece in enumerate(pieces)])
    for at, piece in enumerate(pieces):
        table[str(at)] = piece
    return table.tobytes().translate(None, b"\0")


def titles(first, people):
    """One batch of titles, as the lines that they add to each file."""
    counts, voted, crew_sizes = np.array(list(TYPES.values())).T
    which = rng.choice(len(TYPES), BATCH, p=counts / counts.sum())
    types = np.array(list(TYPES), "S")[which]
    episode = types == b"tvEpisode"
    ids = np.char.add(b"tt", digits(FIRST_ID + 2 * (first + np.arange(BATCH)), 8))
    names = np.char.add(np.char.add(words(BATCH), b" "), words(BATCH))
    names = np.char.add(names, sometimes(0.6, np.char.add(b" ", words(BATCH)), b""))
    numbered = np.char.add(b"Episode #1.", digits(np.arange(BATCH), 2))
    names = np.where(episode, sometimes(0.5, numbered, names), names)
    years = digits(2026 - rng.exponential(20, BATCH).clip(max=130), 4)
    minutes = digits(rng.integers(10, 100, BATCH), 2)
    yield (
        BASICS,
        lines(
            *(
                ids,
                b"\t",
                types,
                b"\t",
                names,
                b"\t",
                sometimes(0.12, names[::-1], names),
                b"\t0\t",
            ),
            *(sometimes(0.88, years), b"\t\\N\t", sometimes(0.4, minutes), b"\t"),
            *(rng.choice(GENRES, BATCH), b"\n"),
        ),
    )

    rated = rng.random(BATCH) < voted[which]
    votes = 5 + rng.lognormal(2.5, 2, BATCH).astype(int)
    votes = np.where(types == b"movie", 5 + votes % 95, votes)[rated].astype("S")
    stars = (rng.integers(30, 95, len(votes)) / 10).astype("S3")
    yield RATINGS, lines(ids[rated], b"\t", stars, b"\t", votes, b"\n")

    # A run of episodes shares its people, and busy people have low numbers.
    troupes = np.where(episode, np.arange(BATCH) // 20, BATCH + np.arange(BATCH))
    seats = (rng.random((2 * BATCH, 24)) ** 2 * people).astype(np.int32) + 1
    crew = [np.char.add(b"nm", digits(seats[troupes, seat], 8)) for seat in (0, 1, 2)]
    writers = np.char.add(crew[1], sometimes(0.6, np.char.add(b",", crew[2]), b""))
    yield CREW, lines(ids, b"\t", sometimes(0.7, crew[0]), b"\t", sometimes(0.6, writers), b"\n")

    sizes = rng.poisson(crew_sizes[which] + 0.3).clip(max=24)
    title = np.repeat(np.arange(BATCH), sizes)
    seat = np.arange(len(title)) - (np.cumsum(sizes) - sizes)[title]
    person = seats[troupes[title], seat]
    job = person % len(JOBS)
    parts = np.char.add(np.char.add(b'["', WORDS), b'"]')
    yield (
        PRINCIPALS,
        lines(
            *(ids[title], b"\t", np.arange(1, 25).astype("S2")[seat], b"\tnm", digits(person, 8)),
            *(
                b"\t",
                JOBS[job],
                b"\t\\N\t",
                np.where(job < 5, parts[person % len(parts)], NULL),
                b"\n",
            ),
        ),
    )


def names(first):
    known_for = [digits(rng.integers(10**6, 4 * 10**7, BATCH // 4), 8).repeat(4) for _ in "ab"]
    return lines(
        *(b"nm", digits(first + 1 + np.arange(BATCH), 8), b"\t", words(BATCH), b" ", words(BATCH)),
        *(b"\t\\N\t\\N\t", rng.choice(JOBS, BATCH), b"\ttt", known_for[0], b",tt", known_for[1]),
        b"\n",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sample", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--share", type=float, default=1, help="of the real number of rows")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    people = int(PEOPLE * args.share)
    with ExitStack() as stack:
        files = {}
        for name in COLUMNS:
            files[name] = stack.enter_context(gzip_ng.open(args.out / f"{name}.tsv.gz", "wb", 2))
            files[name].write(gzip.decompress((args.sample / f"{name}.tsv.gz").read_bytes()))
        for first in range(0, int(sum(row[0] for row in TYPES.values()) * args.share), BATCH):
            for name, text in titles(first, people):
                files[name].write(text)
        for first in range(0, people, BATCH):
            files[NAMES].write(names(first))


if __name__ == "__main__":
    main()
