import pytest

from movierec.cli.person import (
    choose_film,
    read_among,
    read_among_per_user,
    read_people,
    read_person,
)
from movierec.errors import MovierecError
from movierec.home import Home
from movierec.workspace import Workspace
from tests.support import EXPORTS


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return Workspace(Home(tmp_path_factory.mktemp("home")))


def test_the_account_of_a_letterboxd_zip(workspace, capsys):
    history = read_person(workspace, [EXPORTS / "letterboxd.zip"], None)
    assert (len(history), len(history.watchlist)) == (92, 8)
    assert capsys.readouterr().err == (
        "80 ratings used, 12 seen, 8 on the watchlist, 0 not films, 3 too new, 1 not found.\n"
    )


def test_no_export_and_a_watchlist_alone_are_no_history(workspace):
    with pytest.raises(MovierecError, match=r"Put an export .* in .*MyRatings"):
        read_person(workspace, None, None)
    with pytest.raises(MovierecError, match="only a watchlist or list, of 8 films"):
        read_person(workspace, [EXPORTS / "movielens-wishlist.csv"], None)


def test_a_person_with_no_known_film_does_not_sink_the_rest(workspace, tmp_path, capsys):
    (path := tmp_path / "people.csv").write_text("userId,movieId,rating\n1,6,4\n2,99999999,4")
    assert list(read_people(workspace, [path], None)) == ["1"]
    assert "1 person with no known film: 2." in capsys.readouterr().err


def test_among(workspace, tmp_path):
    assert len(read_among(workspace, EXPORTS / "letterboxd-list.csv")) == 8
    assert len(read_among_per_user(workspace, EXPORTS / "letterboxd-list.csv")) == 8
    (path := tmp_path / "among.csv").write_text("userId,movieId\n1,2\n2,1\n1,1")
    among = read_among_per_user(workspace, path)
    assert {user: films.tolist() for user, films in among.items()} == {"1": [0, 1], "2": [0]}


@pytest.mark.parametrize(
    ("text", "label", "noted"),
    [
        ("goldeneye", "GoldenEye (1995)", ""),
        ("forest gump", "Forrest Gump (1994)", "as Forrest Gump (1994)"),
        ("sabrina", "Sabrina (1995)", "also fits: Sabrina (1954)"),
    ],
)
def test_a_script_is_told_which_film_was_taken(workspace, capsys, text, label, noted):
    assert workspace.catalog.label(choose_film(workspace.matcher, text)) == label
    note = capsys.readouterr().err
    assert noted in note
    assert bool(note) == bool(noted)


def test_an_unknown_title_gets_suggestions(workspace):
    with pytest.raises(MovierecError, match=r"Did you mean: Toy Story"):
        choose_film(workspace.matcher, "Toy Story 9")
