import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from movierec.catalog.titles import Title, forms, parse_title
from tests.catalog.films import catalog_of


@pytest.mark.parametrize(
    ("listed", "name", "year", "aliases"),
    [
        ("Usual Suspects, The (1995)", "The Usual Suspects", 1995, ()),
        ("Postman, The (Postino, Il) (1994)", "The Postman", 1994, ("Il Postino",)),
        ("Seven (a.k.a. Se7en) (1995)", "Seven", 1995, ("Se7en",)),
        ("Atalante, L' (1934)", "L'Atalante", 1934, ()),
        ("Darkman, The: Return (1995) ", "The Darkman: Return", 1995, ()),
        ("Die, Mommie, Die (2003)", "Die, Mommie, Die", 2003, ()),
        ("(500) Days of Summer (2009)", "(500) Days of Summer", 2009, ()),
        ("Birdman: Or (The Virtue) (2014)", "Birdman: Or (The Virtue)", 2014, ()),
        ("The Naked Truth (1957) (Your Past)", "The Naked Truth", 1957, ("Your Past",)),
        ("Death Note (2006–2007)", "Death Note", 2006, ()),
        ("2012", "2012", 0, ()),
        ("(1995)", "(1995)", 0, ()),
    ],
)
def test_listed_titles(listed, name, year, aliases):
    assert parse_title(listed) == Title(name, year, aliases)


PIECES = st.sampled_from(["(", ")", " ", ", The", ": ", " (1995)", "a.k.a. ", " or ", "II", "½"])


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(PIECES | st.text(max_size=3)).map("".join))
def test_any_text_is_a_title(text):
    title = parse_title(text)
    assert bool(title.name) == bool(text[:300].split())
    assert all(form.isascii() for form in forms(title))


def test_two_ids_are_tied_but_namesakes_are_not():
    catalog = catalog_of(
        *["Confessions (2002)"] * 2,
        *["Emma (1996)"] * 2,
        *["Eros (2004)"] * 2,
        "Wife (1953)",
        "Wife, The (1995)",
        tmdb=[1, 1, 2, 3, 0, 4, 5, 5],
        counts=[1, 9, 9, 1, 9, 1, 1, 1],
    )
    assert catalog.originals.tolist() == [1, 1, 2, 3, 4, 4, 6, 7]


def test_genres_and_working_titles():
    catalog = catalog_of(
        "Untitled Spider-Man Reboot (2017)",
        "Moonlight",
        genres={0: "Sci-Fi|Action", 1: "(no genres listed)"},
        imdb=[2250912, 0],
    )
    assert catalog.genre_names == ("Action", "Sci-Fi")
    assert np.array_equal(catalog.genres, [[True, True], [False, False]])
    assert [catalog.label(0), catalog.label(1)] == ["Spider-Man: Homecoming (2017)", "Moonlight"]
