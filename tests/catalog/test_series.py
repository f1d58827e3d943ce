import numpy as np
import pytest
from msgspec.structs import replace

from movierec.catalog.films import Terms
from movierec.catalog.series import find_series
from tests.catalog.films import catalog_of


@pytest.mark.parametrize(
    "titles",
    [
        ["Toy Story (1995)", "Toy Story 2 (1999)", "Toy Story 3 (2010)"],
        ["Godfather, The (1972)", "Godfather: Part II, The (1974)"],
        ["Die Hard (1988)", "Die Hard: With a Vengeance (1995)"],
        ["Rings: The Fellowship (2001)", "Rings: The Two Towers (2002)"],
        ["Harry Potter and the Stone (2001)", "Harry Potter and the Hallows: Part 1 (2010)"],
        ["Alien (1979)", "Aliens (1986)", "Alien³ (1992)"],
        ["Matrix, The (1999)", "Matrix Reloaded, The (2003)", "Matrix Revolutions, The (2003)"],
        ["Kill Bill: Vol. 1 (2003)", "Kill Bill: Vol. 2 (2004)"],
        ["Star Wars: Episode IV - Hope (1977)", "Star Wars: Episode I - Menace (1995)"],
        ["Mad Max (1979)", "Road Warrior, The (Mad Max 2) (1981)"],
    ],
)
def test_a_series_is_numbered_in_order_of_release(titles):
    series = find_series(
        catalog_of("Heat (1995)", *reversed(titles), imdb=[9, *range(len(titles), 0, -1)])
    )
    assert series.places.tolist() == [-1, *reversed(range(len(titles)))]
    assert series.numbers.tolist() == [-1, *[0] * len(titles)]


@pytest.mark.parametrize(
    ("titles", "genres"),
    [
        (["Apollo (1990)", "Apollo 13 (1995)"], {}),
        (["District, The (2004)", "District 9 (2009)"], {}),
        (["Psycho (1960)", "Psycho (1998)"], {}),
        (["Ocean's Eleven (1980)", "Ocean's Eleven (2001)"], {}),
        (["Rocky II (1979)", "Rocky (1990)"], {}),
        (["Robin Hood: Prince (1991)", "Robin Hood: Men in Tights (1993)"], {1: "Comedy"}),
        (["Mars: Red (2001)", "Mars: Dead (2003)"], dict.fromkeys((0, 1), "Documentary")),
    ],
)
def test_namesakes_and_remakes_are_no_sequels(titles, genres):
    assert find_series(catalog_of(*titles, genres=genres)).numbers.tolist() == [-1, -1]


def test_a_sequel_continues_the_latest_version():
    catalog = catalog_of("Fly, The (1958)", "Fly, The (1986)", "Fly II, The (1989)")
    assert find_series(catalog).places.tolist() == [-1, 0, 1]


def test_a_short_or_a_fans_film_holds_no_sequel_back():
    titles = (
        "Quest (1981)",
        "Quest: The Adaptation (1989)",
        "Quest: A Treat (1990)",
        "Quest 2 (1991)",
    )
    catalog = replace(
        catalog_of(*titles),
        directors=Terms.of([["Director"]] * 4),
        votes=np.array([900_000, 1000, 50_000, 500_000]),
        runtimes=np.array([110, 100, 22, 120]),
    )
    assert find_series(catalog).places.tolist() == [0, -1, -1, 1]


@pytest.mark.parametrize(
    ("titles", "casts", "is_series"),
    [
        (["Before Sunrise (1995)", "Before Sunset (2004)"], ["AB", "AB"], True),
        (["Mad Max (1979)", "Mad Max: Fury Road (2015)"], ["AB", "AC"], True),
        (["Before Sunrise (1995)", "Before Sunset (2004)"], ["AB", "AC"], False),
        (["Goodfellas (1990)", "Casino (1995)"], ["ABC", "ABC"], False),
        (["Night Owl (1990)", "Night Bus (1995)"], ["ABC", "ABC"], False),
        (["Late Spring (1949)", "Late Autumn (1960)"], ["ABC", "ABC"], False),
        (["Ju Dou (1990)", "The Story of Qiu Ju (1992)"], ["ABC", "ABC"], False),
        (["The Vanishing (1988)", "The Vanishing (1993)"], ["AB", "AB"], False),
    ],
)
def test_one_directors_films_continue_each_other_by_cast_and_an_uncommon_word(
    titles, casts, is_series
):
    others = [f"Night x{number}x (1950)" for number in range(600)]
    catalog = replace(
        catalog_of(*titles, *others),
        directors=Terms.of([["Director"]] * 2 + [[]] * len(others)),
        actors=Terms.of([*casts, *(["Z"] for _ in others)]),
    )
    assert find_series(catalog).places[:2].tolist() == ([0, 1] if is_series else [-1, -1])
