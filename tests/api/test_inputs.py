import pytest

from movierec import MovierecError, Recommender
from tests.support import EXPORTS


@pytest.fixture(scope="module")
def recommender(tmp_path_factory):
    return Recommender(tmp_path_factory.mktemp("home"))


@pytest.fixture
def inputs(recommender):
    return recommender.inputs()


def test_the_account_of_a_letterboxd_zip(inputs):
    history = inputs.person(EXPORTS / "letterboxd.zip").history
    assert (len(history), len(history.watchlist)) == (92, 8)
    assert inputs.notes == [
        "80 ratings used, 12 seen, 8 on the watchlist, 0 not films, 3 too new, 1 not found."
    ]


def test_no_export_and_a_watchlist_alone_are_no_history(inputs):
    with pytest.raises(MovierecError, match=r"Put an export .* in .*MyRatings"):
        inputs.person(None, None)
    with pytest.raises(MovierecError, match="only a watchlist or list, of 8 films"):
        inputs.person([EXPORTS / "movielens-wishlist.csv"], None)


def test_a_person_with_no_known_film_does_not_sink_the_rest(inputs, tmp_path):
    (path := tmp_path / "people.csv").write_text("userId,movieId,rating\n1,6,4\n2,99999999,4")
    assert list(inputs.each_user([path], None)) == ["1"]
    assert "1 person with no known film: 2." in "".join(inputs.notes)


def test_among(inputs, tmp_path):
    assert len(inputs.among([EXPORTS / "letterboxd-list.csv"])) == 8
    assert len(inputs.among_per_user([EXPORTS / "letterboxd-list.csv"])) == 8
    (path := tmp_path / "among.csv").write_text("userId,movieId\n1,2\n2,1\n1,1")
    among = inputs.among_per_user([path])
    assert {user: films.tolist() for user, films in among.items()} == {"1": [0, 1], "2": [0]}


@pytest.mark.parametrize(
    ("text", "label", "noted"),
    [
        ("GoldenEye (1995)", "GoldenEye (1995)", ""),
        ("goldeneye", "GoldenEye (1995)", "as GoldenEye (1995)"),
        ("Parasite", "Parasite (1982)", "You may mean a film that the catalogue lacks"),
        ("forest gump", "Forrest Gump (1994)", "as Forrest Gump (1994)"),
        ("sabrina", "Sabrina (1995)", "also fits: Sabrina (1954)"),
    ],
)
def test_a_script_is_told_which_film_was_taken(inputs, text, label, noted):
    assert inputs.catalog.label(inputs.film(text)) == label
    note = "".join(inputs.notes)
    assert noted in note
    assert bool(note) == bool(noted)


def test_an_unknown_title_gets_suggestions(inputs):
    with pytest.raises(MovierecError, match=r"Did you mean: Toy Story"):
        inputs.film("Toy Story 9")


def test_all_unknown_titles_are_reported_at_once(recommender):
    with pytest.raises(MovierecError, match=r'(?s)"Anora" is not.*"Nope" is not'):
        recommender.recommend(like=["Anora", "Heat"], dislike="Nope")


def test_a_stoplist_line_with_a_year_hides_one_film_and_the_list_says_so(tmp_path):
    (tmp_path / "stoplist").mkdir()
    (tmp_path / "stoplist" / "stoplist.txt").write_text("Sabrina (1954)")
    picks = Recommender(tmp_path).recommend(like="Heat (1995)", top="all")
    assert [pick.year for pick in picks if pick.title == "Sabrina"] == [1995]
    assert "The stoplist hid 1 film." in picks.notes
    assert "stoplist" not in "".join(Recommender(tmp_path).similar("id:6", years="90s").notes)
