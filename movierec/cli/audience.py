"""Whom a list is for: one person, that person with friends, or many people apart."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from movierec.arrays import lookup
from movierec.cli.output import count, note, printable
from movierec.cli.person import choose_film, read_people, read_person
from movierec.errors import MovierecError, UsageError
from movierec.home import resolved
from movierec.profiles.files import listing
from movierec.profiles.history import HIGHEST, NO_FILMS, History, history_of
from movierec.profiles.people import saved_history
from movierec.workspace import Workspace

DISLIKED_STARS = 1.0
NOBODY = History(NO_FILMS, np.empty(0, np.float32), np.empty(0, np.int64))


class Audience(NamedTuple):
    name: str  # for the saved file
    people: dict[str, History]


def the_person(
    workspace: Workspace,
    paths: list[Path] | None,
    scale: float | None,
    user: int | None,
    liked: list[str],
    disliked: list[str],
) -> Audience:
    if user is not None:
        name, history = f"user {user}", _data_set_user(workspace, user)
    elif paths or not (liked or disliked):
        name = _name(paths)
        history = read_person(workspace, paths, scale, may_be_empty=bool(liked or disliked))
    else:
        # The list is for these films alone, but must not offer what the user has seen.
        saved = saved_history(workspace.matcher, workspace.home)
        unwanted = np.concatenate([saved.films, saved.unwanted])
        name = f"like {' '.join(liked)}"
        history = replace(NOBODY, watchlist=saved.watchlist, unwanted=unwanted)
    likes = {choose_film(workspace.matcher, title) for title in liked}
    dislikes = {choose_film(workspace.matcher, title) for title in disliked}
    for film in likes & dislikes:
        raise UsageError(f"{workspace.catalog.label(film)} is given to both --like and --dislike.")
    for film in likes | dislikes:
        history = history.adding(film, HIGHEST if film in likes else DISLIKED_STARS)
    if likes or dislikes:
        history = replace(history, steering=np.array(sorted(likes), np.intp))
        note(f"{count(len(likes | dislikes), 'rating')} used from --like and --dislike.")
    return Audience(name, {"you": history})


def own_files(folder: Path, others: list[Path]) -> list[Path] | None:
    """The ratings folder less any of these friends' files or lists, or None if it holds none."""
    files = listing(folder) if others else []
    theirs = [resolved(path) for path in others]
    own = [file for file in files if not any(map(resolved(file).is_relative_to, theirs))]
    if files and not own:
        raise MovierecError(f"{folder} holds no ratings of your own. Name them with --ratings.")
    return own if len(own) < len(files) else None


def friends_of(audience: Audience, workspace: Workspace, paths: list[Path]) -> Audience:
    """Each friend is named after their file."""
    people = dict(audience.people)
    for path in paths:
        name = printable(resolved(path).stem)
        while name in people:
            name += f"_{len(people)}"
        note(f"With {name}:")
        people[name] = read_person(workspace, [path], None)
    return Audience(" with ".join([audience.name, *list(people)[1:]]), people)


def each_user(workspace: Workspace, paths: list[Path] | None, scale: float | None) -> Audience:
    return Audience(f"{_name(paths)} per user", read_people(workspace, paths, scale))


def _name(paths: list[Path] | None) -> str:
    return " ".join(resolved(path).stem for path in paths) if paths else "my ratings"


def _data_set_user(workspace: Workspace, user: int) -> History:
    dataset = workspace.dataset
    [person] = lookup(dataset.ratings.user_ids, np.array([user]))
    if person < 0:
        first, last = dataset.ratings.user_ids[[0, -1]]
        raise MovierecError(
            f"{dataset.name} has no user {user}. Its ids run from {first} to {last}."
        )
    rated = history_of(dataset.ratings, person)
    # The model may have been trained on other data than is now ingested.
    films = workspace.catalog.find(dataset.listing.movie_ids[rated.films])
    history = History(films, rated.stars, rated.times).only(films >= 0)
    note(f"{count(len(history), 'rating')} used, {len(rated) - len(history):,} not found.")
    if not len(history):
        raise MovierecError(f"The model knows no film of user {user}. Run `movierec train`.")
    return history
