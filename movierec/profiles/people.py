"""Rows into histories: of all that a person says about a film, one row counts."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from movierec.arrays import Array
from movierec.catalog.films import Catalog
from movierec.catalog.matching import Matcher
from movierec.errors import MovierecError
from movierec.home import Home
from movierec.profiles.history import History
from movierec.profiles.netflix import Profile
from movierec.profiles.reader import Reader, Reading
from movierec.profiles.services import Status
from movierec.storage.paths import exists

TOO_NEW = -1  # a reason for not finding a film


def number_people(reading: Reading) -> tuple[list[str], Array]:
    """The user ids in natural order, and each row's position among them."""
    users = reading.entries.users.tolist()
    ids = sorted(set(users), key=lambda user: (len(user), user))
    positions = {user: at for at, user in enumerate(ids)}
    return ids, np.fromiter(map(positions.__getitem__, users), int, len(users))


def deciding_rows(reading: Reading, catalog: Catalog, people: Array) -> Array:
    """For each row that names a film, the row that counts for that person and film; else itself.

    A rating beats a viewing, which beats a wish. Then the latest counts: by date or, where a row
    has none, by its place. But no undated row overrules an answer given to movierec.
    """
    rows = np.flatnonzero(reading.films >= 0)
    deciding = np.arange(len(reading.films))
    pairs = people[rows] * len(catalog) + catalog.originals[reading.films[rows]]
    _, groups, sizes = np.unique(pairs, return_inverse=True, return_counts=True)
    rows, groups = rows[sizes[groups] > 1], groups[sizes[groups] > 1]
    weights = reading.entries.statuses[rows].clip(min=Status.NOT_INTERESTED)
    times = reading.entries.times

    def best(*keys: Array) -> Array:
        order = np.lexsort((*keys, weights, groups))
        winners: Array = rows[order[np.searchsorted(groups[order], groups, "right") - 1]]
        return winners

    last, latest = best(), best(times[rows])
    answered = times[latest] > reading.entries.viewing_times[latest]
    deciding[rows] = np.where((times[last] == 0) & ~answered, last, latest)
    return deciding


def histories(reading: Reading, catalog: Catalog, people: Array, count: int) -> list[History]:
    """One for each of `count` people; `people` says whose each row is."""
    entries, films = reading.entries, reading.films
    counted = deciding_rows(reading, catalog, people) == np.arange(len(films))
    rows = np.flatnonzero(counted & (films >= 0))
    rows = rows[np.argsort(people[rows] * len(catalog) + films[rows])]

    def by_person(chosen: Array) -> list[Array]:
        kept = rows[chosen[rows]]
        return np.split(kept, np.searchsorted(people[kept], np.arange(1, count)))

    seen = by_person(entries.statuses >= Status.SEEN)
    wished = by_person(entries.statuses == Status.WATCHLIST)
    unwanted = [films[own] for own in by_person(entries.statuses == Status.NOT_INTERESTED)]
    for person, candidates in _namesakes(reading, people).items():
        refused = {*unwanted[person], *candidates} - {*films[seen[person]], *films[wished[person]]}
        unwanted[person] = np.array(sorted(refused), int)
    return [
        History(films[own], entries.stars[own], entries.viewing_times[own], films[wishes], refused)
        for own, wishes, refused in zip(seen, wished, unwanted, strict=True)
    ]


def one_history(reading: Reading, catalog: Catalog) -> History:
    """The history of the one person whose rows these are. It may be empty."""
    users = set(reading.entries.users.tolist()) - {""}
    if len(users) > 1:
        raise MovierecError(
            f"These ratings have {len(users):,} different userIds. "
            "Give one person's, or use `recommend(per_user=True)`."
        )
    return histories(reading, catalog, np.zeros(len(reading.films), int), 1)[0]


def saved_history(matcher: Matcher, home: Home, profile: Profile = None) -> History:
    """The person in the home's ratings folder, which may be empty or missing."""
    folders = [home.ratings] if exists(home.ratings) else []
    reading = Reader(matcher, home.corrections, profile=profile).read(folders)
    return one_history(reading, matcher.catalog)


def history_per_user(reading: Reading, catalog: Catalog) -> dict[str, History]:
    """Each userId's history. Some may be empty."""
    ids, people = number_people(reading)
    if "" in ids:
        raise MovierecError("With `per_user=True`, every row needs a userId.")
    return dict(zip(ids, histories(reading, catalog, people, len(ids)), strict=False))


def listed_films(reading: Reading) -> Array:
    return np.unique(reading.films[reading.films >= 0])


def listed_per_user(reading: Reading) -> dict[str, Array]:
    ids, people = number_people(reading)
    rows = np.flatnonzero(reading.films >= 0)
    width = int(reading.films.max(initial=0)) + 1
    owners, films = np.divmod(np.unique(people[rows] * width + reading.films[rows]), width)
    parts = np.split(films, np.searchsorted(owners, np.arange(1, len(ids))))
    return dict(zip(ids, parts, strict=False))


def _namesakes(reading: Reading, people: Array) -> dict[int, list[int]]:
    """For each person, every film that a title they have seen or refused may have meant."""
    found: dict[int, list[int]] = {}
    doubted = reading.matches.astype(bool) & (reading.entries.statuses > Status.WATCHLIST)
    for person, match in zip(people[doubted].tolist(), reading.matches[doubted], strict=True):
        if others := [film for film in match.candidates if film != match.film]:
            found.setdefault(person, []).extend(others)
    return found


def count_films(reading: Reading, histories: Iterable[History]) -> Counter[int]:
    """By status, or TOO_NEW. A film that several rows name is counted once for each person."""
    entries, lost = reading.entries, reading.films < 0
    too_new = [bool(match and match.too_new) for match in reading.matches[lost]]
    causes = np.where(too_new, TOO_NEW, reading.statuses[lost]).tolist()
    ids = entries.users, entries.movie_ids, entries.imdb_ids, entries.tmdb_ids
    names = (column[lost].tolist() for column in (entries.titles, entries.years, *ids))
    tally = Counter(cause for cause, *_ in set(zip(causes, *names, strict=True)))
    for history in histories:
        rated = int(np.count_nonzero(history.rated))
        tally[Status.RATED] += rated
        tally[Status.SEEN] += len(history) - rated
        tally[Status.WATCHLIST] += len(history.watchlist)
    return tally
