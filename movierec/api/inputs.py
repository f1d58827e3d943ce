"""Reading who is asking and about which films, and saying what was read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec
import numpy as np

from movierec.api.exports import Export, Source, Sources, exports_of, name_of, origin_of, spelt
from movierec.api.rows import Notes, label_with_id
from movierec.arrays import Array, lookup
from movierec.catalog.films import Catalog, typed_id
from movierec.catalog.matching import TYPED_ID, Query
from movierec.errors import MOST_NAMED, MovierecError, UsageError, count, enumerated
from movierec.profiles import people
from movierec.profiles.files import export_files
from movierec.profiles.history import HIGHEST, NO_FILMS, History, history_of
from movierec.profiles.netflix import Profile
from movierec.profiles.reader import Reader, Reading
from movierec.profiles.services import Status
from movierec.ranking.filters import several
from movierec.storage.paths import resolved
from movierec.text import printable, quoted
from movierec.workspace import Workspace

Titles = str | Sequence[str] | None
Chooser = Callable[[dict[str, int]], int]

DISLIKED_STARS = 1.0
MANY_MISSING = 0.1  # of a person's films
NEEDED = "movierec needs films that you have rated or seen, such as a ratings export."
NOBODY = History(NO_FILMS, np.empty(0, np.float32), np.empty(0, np.int64))


@dataclass(frozen=True)
class Person:
    """One person's films. It belongs to the catalogue that it was read against."""

    name: str
    origin: tuple[str, ...]  # tells this person from others, and survives a changed rating
    history: History = field(repr=False)
    exports: Sequence[Export] = field(default=(), repr=False)
    notes: Sequence[str] = ()
    catalog_key: str = field(default="", repr=False)


class Inputs:
    """The inputs of one request."""

    def __init__(
        self,
        workspace: Workspace,
        notes: Notes,
        choose: Chooser | None = None,
        profile: Profile = None,
    ) -> None:
        self.workspace, self.home = workspace, workspace.home
        self.notes, self._choose, self._profile = notes, choose, profile

    @property
    def catalog(self) -> Catalog:
        return self.workspace.catalog

    def person(
        self,
        ratings: Person | Sources,
        scale: float | None = None,
        user: int | None = None,
        like: Titles = None,
        dislike: Titles = None,
        others: Sequence[Export] = (),
        optional: bool = False,
    ) -> Person:
        """With nobody named, the home's ratings folder less the files of `others`.

        If the person is `optional`, that folder may be empty.
        """
        like, dislike = several(like), several(dislike)
        typed = bool(like or dislike)
        absent = optional and not export_files(self.home.ratings)
        exports = [] if isinstance(ratings, Person) else exports_of(ratings)
        if user is not None and (exports or isinstance(ratings, Person)):
            raise UsageError("`user=` and `ratings=` cannot be used together.")
        if isinstance(ratings, Person):
            if ratings.catalog_key != self.workspace.key:
                raise UsageError("The catalogue has changed since these ratings were read.")
            person = ratings
            self.notes.extend(person.notes)
        elif user is not None:
            person = Person(f"user {user}", (f"user {user}",), self._data_set_user(user))
        elif exports or not (typed or absent):
            reading = self.read(exports or self._own_files(others), scale)
            history = people.one_history(reading, self.catalog)
            self.give_account(reading, [history])
            if not typed:
                _require_films(reading, [history])
            profile = [self._profile] if isinstance(self._profile, str) else []
            person = Person(name_of(exports), (*origin_of(exports), *profile), history, exports)
        else:
            # The list is for the typed films alone, but must not offer what the user has seen.
            saved = people.saved_history(self.workspace.matcher, self.home, self._profile)
            unwanted = np.concatenate([saved.films, saved.unwanted])
            history = msgspec.structs.replace(NOBODY, watchlist=saved.watchlist, unwanted=unwanted)
            person = Person("", (), history)
        if typed:
            person = self._with_titles(person, like, dislike)
        return replace(person, notes=list(self.notes), catalog_key=self.workspace.key)

    def group(self, person: Person, friends: Sequence[Person | Source]) -> dict[str, Person]:
        """The person as "you", then each friend, named after their file."""
        group = {"you": person}
        for friend in friends:
            name = friend.name if isinstance(friend, Person) else name_of(exports_of(friend))
            while name in group:
                name += f"_{len(group)}"
            if not isinstance(friend, Person) or friend.notes:
                self.notes.add(f"With {name}:")
            group[name] = self.person(friend)
        return group

    def each_user(
        self, exports: Sequence[Export], scale: float | None, others: Sequence[Export] = ()
    ) -> dict[str, History]:
        """Each userId that has a film of the catalogue."""
        reading = self.read(exports or self._own_files(others), scale)
        users = people.history_per_user(reading, self.catalog)
        self.give_account(reading, users.values())
        _require_films(reading, list(users.values()))
        if lost := [user for user, history in users.items() if not len(history)]:
            who = count(len(lost), "person", "people")
            self.notes.add(f"No list for {who} with no known film: {enumerated(lost)}.")
        return {user: history for user, history in users.items() if len(history)}

    def among(self, exports: Sequence[Export]) -> Array | None:
        """The films that any export or list names, if one is given."""
        return people.listed_films(self._read_list(exports)) if exports else None

    def among_per_user(self, exports: Sequence[Export]) -> Array | dict[str, Array] | None:
        """Each person's own films if there is a userId column, else the films for everyone."""
        if not exports:
            return None
        reading = self._read_list(exports)
        apart = reading.entries.users.any()
        return people.listed_per_user(reading) if apart else people.listed_films(reading)

    def film(self, text: str) -> int:
        """The film that a typed title or id means: of several, the chosen or the best known."""
        catalog, matcher, text = self.catalog, self.workspace.matcher, str(text)
        self._require_known([text])
        films = matcher.search(text)[:MOST_NAMED]
        best, *rest = labels = [printable(label_with_id(catalog, film, ", ")) for film in films]
        if rest and self._choose:
            return self._choose(dict(zip(labels, films, strict=True)))
        if rest:
            self.notes.add(f'Taking "{text}" as {best}. It also fits: {"; ".join(rest)}.')
        elif text != catalog.label(films[0]):
            self.notes.add(f'Taking "{text}" as {catalog.label(films[0])}.')
        dated = str(catalog.years[films[0]]) in text or TYPED_ID.fullmatch(text)
        if not dated and matcher.may_be_newer(films[0]):
            self.notes.add("Few people rated it. You may mean a film that the catalogue lacks.")
        return films[0]

    def _require_known(self, texts: Sequence[str]) -> None:
        catalog, matcher = self.catalog, self.workspace.matcher

        def complaint(text: str) -> str:
            alike = "; ".join(map(catalog.label, matcher.suggest(text)))
            advice = f"Did you mean: {alike}?" if alike else f"It ends in {catalog.last_year}."
            if matcher.match([Query(text)])[0].not_a_film:
                return f'"{text}" is a series, episode or game, not a film.'
            return f'"{text}" is not in the catalogue. {advice}'

        if unknown := [text for text in texts if not matcher.search(text)]:
            raise MovierecError("\n".join(map(complaint, unknown)))

    def give_account(self, reading: Reading, histories: Iterable[History]) -> None:
        """Say in one line what became of the rows."""
        tally = people.count_films(reading, histories)
        too_new, not_found = tally[people.TOO_NEW], tally[Status.NOT_FOUND]
        parts = [
            f"{count(tally[Status.RATED], 'rating')} used",
            f"{tally[Status.SEEN]:,} seen",
            *[f"{tally[Status.WATCHLIST]:,} on the watchlist"] * bool(tally[Status.WATCHLIST]),
            count(tally[Status.NOT_A_FILM], "not a film", "not films"),
            f"{too_new:,} too new",
            f"{not_found:,} not found",
            *[f"{tally[Status.AMBIGUOUS]:,} ambiguous"] * bool(tally[Status.AMBIGUOUS]),
        ]
        sentences = [f"{', '.join(parts)}."]
        for name, top in reading.remarks.scales.items():
            sentences.append(
                f"Took the scale of {name} to be out of {top:g} (`scale=` changes that)."
            )
        films = tally.total() - tally[Status.NOT_A_FILM]
        if too_new + not_found > MANY_MISSING * films and not self.workspace.has_imdb:
            sentences.append("For the full catalogue, run `update()`.")
        self.notes.add(" ".join(sentences), *reading.remarks.warnings)

    def read(
        self, exports: Sequence[Export], scale: float | None, as_list: bool = False
    ) -> Reading:
        matcher, corrections = self.workspace.matcher, self.home.corrections
        return Reader(matcher, corrections, scale, as_list, self._profile).read(exports)

    def _own_files(self, others: Sequence[Export]) -> list[Path]:
        folder = self.home.ratings
        if not (files := export_files(folder)):
            raise MovierecError(
                f"No ratings yet. Put an export from Letterboxd, IMDb or MovieLens in {folder}, "
                "or name one with `ratings=`, or run `movierec rate`."
            )
        theirs = [resolved(path) for path in others if isinstance(path, Path)]
        own = [file for file in files if not any(map(resolved(file).is_relative_to, theirs))]
        if not own:
            raise MovierecError(
                f"{folder} holds no ratings of your own. Name them with `ratings=`."
            )
        return own if len(own) < len(files) else [folder]

    def _read_list(self, exports: Sequence[Export]) -> Reading:
        reading, name = self.read(exports, None, as_list=True), spelt(exports)
        if (reading.films < 0).all():
            raise MovierecError(f"{name} lists no film of the catalogue.")
        if lost := [row_name(reading, row) for row in np.flatnonzero(reading.films < 0).tolist()]:
            rows = count(len(lost), "row")
            self.notes.add(f"{name}: {rows} matched no film of the catalogue: {quoted(lost)}.")
        self.notes.add(*reading.remarks.warnings)
        return reading

    def _with_titles(self, person: Person, like: Sequence[str], dislike: Sequence[str]) -> Person:
        catalog, history = self.catalog, person.history
        self._require_known([*like, *dislike])
        likes, dislikes = (sorted({*map(self.film, titles)}) for titles in (like, dislike))
        for film in {*likes} & {*dislikes}:
            raise UsageError(f"{catalog.label(film)} is given to both `like=` and `dislike=`.")
        stars = dict.fromkeys(likes, HIGHEST) | dict.fromkeys(dislikes, DISLIKED_STARS)
        for film in {*likes} | {*dislikes}:
            history = history.adding(film, stars[film])
        history = msgspec.structs.replace(history, steering=np.array(likes, np.intp))
        self.notes.add(f"{count(len(stars), 'rating')} used from `like=` and `dislike=`.")
        ids = [f"{catalog.typed_id(film) or film} {given}" for film, given in stars.items()]
        name = person.name or " ".join(["like", *(catalog.titles[film] for film in likes)])
        return replace(
            person, name=name, origin=(*person.origin, person.name, *ids), history=history
        )

    def _data_set_user(self, user: int) -> History:
        dataset = self.workspace.dataset
        [person] = lookup(dataset.ratings.user_ids, np.array([user]))
        if person < 0:
            first, last = dataset.ratings.user_ids[[0, -1]]
            raise MovierecError(
                f"{dataset.name} has no user {user}. Its ids run from {first} to {last}."
            )
        rated = history_of(dataset.ratings, person)
        # The model may have been trained on other data than is now ingested.
        films = self.catalog.find(dataset.listing.movie_ids[rated.films])
        history = History(films, rated.stars, rated.times).only(films >= 0)
        lost = len(rated) - len(history)
        self.notes.add(f"{count(len(history), 'rating')} used, {lost:,} not found.")
        if not len(history):
            raise MovierecError(f"The model knows no film of user {user}. Run `train()`.")
        return history


def row_name(reading: Reading, row: int) -> str:
    """The title as the file has it, or else the id."""
    entries = reading.entries
    return entries.titles[row] or typed_id(entries.movie_ids[row], entries.imdb_ids[row])


def _require_films(reading: Reading, histories: list[History]) -> None:
    if any(map(len, histories)):
        return
    if not len(reading.films):
        raise MovierecError(f"Found no rows of films. {NEEDED}")
    if wished := sum(len(history.watchlist) for history in histories):
        raise MovierecError(f"Found only a watchlist or list, of {count(wished, 'film')}. {NEEDED}")
    raise MovierecError(
        f"Found no rated or seen film of the catalogue in {count(len(reading.films), 'row')}. "
        f"{NEEDED} `check(FILE)` shows how each row was read."
    )
