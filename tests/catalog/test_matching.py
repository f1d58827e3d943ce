import csv

import numpy as np
import pytest
from anyascii import anyascii

from movierec.arrays import lookup
from movierec.catalog.build import build_listing
from movierec.catalog.films import Catalog, Kind
from movierec.catalog.matching import Match, Matcher, Query
from movierec.datasets.imdb import read_imdb
from movierec.datasets.joining import join
from movierec.datasets.tally import Tally, quietly
from tests.catalog.films import catalog_of, full_listing
from tests.support import measured, read_csv

FILMS = {
    "Heat (1995)": 900,
    "Heat (1986)": 5,
    "Heat, The (2013)": 60,
    "Emma (1996)": 30,
    "Emma  (1996)": 20,
    "Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)": 500,
    "Godfather: Part II, The (1974)": 500,
    "Ocean's Eleven (2001)": 500,
    "Star Wars: Episode V - The Empire Strikes Back (1980)": 800,
    "Shawshank Redemption, The (1994)": 999,
    "William Shakespeare's Romeo + Juliet (1996)": 90,
    "Dune (2021)": 90,
    "Blade Runner 2049 (2017)": 90,
    "Paranormal Activity 2 (2010)": 9,
    "Precious (2009)": 9,
    "Moonlight": 9,
    "Fair Play (2022)": 1,
    "Nosferatu (2023)": 1,
}


@pytest.fixture(scope="module")
def matcher():
    return Matcher(catalog_of(*FILMS, counts=[*FILMS.values()]))


def film(start):
    return next(at for at, title in enumerate(FILMS) if title.startswith(start))


@pytest.mark.parametrize(
    ("title", "year", "meant"),
    [
        ("HEAT", 1986, "Heat (1986)"),
        ("Heat", 1996, "Heat (1995)"),
        ("Heat", 0, "Heat (1995)"),
        ("Heat (1986)", 0, "Heat (1986)"),
        ("Heat, 1986", 0, "Heat (1986)"),
        ("Heat", 2013, "Heat, The"),
        ("Amélie", 2001, "Amelie"),
        ("Le Fabuleux Destin d’Amélie Poulain", 2001, "Amelie"),
        ("Godfather 2", 1974, "Godfather"),
        ("Oceans 11", 2001, "Ocean"),
        ("The Empire Strikes Back", 1980, "Star Wars"),
        ("Star Wars: The Empire Strikes Back", 1980, "Star Wars"),
        ("Shawshank Redemtion", 1994, "Shawshank"),
        ("Romeo & Juliet", 1996, "William"),
        ("Dune: Part One", 2021, "Dune"),
        ("Blade Runner 2049", 0, "Blade"),
        ("Precious: Based on the Novel Push", 2009, "Precious"),
        ("Moonlight", 2016, "Moonlight"),
    ],
)
def test_spellings_of_one_film(matcher, title, year, meant):
    assert matcher.match([Query(title, year)])[0].film == film(meant)


@pytest.mark.parametrize(
    "query",
    [
        Query("Heat", 2005),
        Query("Meat", 1995),
        Query("Dune: Part Two", 2021),
        Query("Dune: The Prophecy"),
        Query("Dune: The Making of Arrakis", 2021),
        Query("Heat (trailer)", 1995),
        Query("Harbour: Season 2: Precious"),
        Query("Paranormal Activity 3", 2010),
        Query("Fair Play", 2023),
        Query("Heat", 1996, has_unknown_id=True),
        Query("Star Wars: The Holiday Special", 1980),
    ],
)
def test_other_films_are_not_tied(matcher, query):
    assert matcher.match([query])[0].film == -1


def test_fame_outweighs_a_year_or_an_article_but_not_a_subtitle():
    films = {
        "Split (2016)": 0,
        "Split (2017)": 40,
        "Godfather (1991)": 1,
        "Godfather, The (1972)": 900,
        "Blue (1993)": 3,
        "Three Colors: Blue (1993)": 90,
    }
    matcher = Matcher(catalog_of(*films, "New (2020)", counts=[*films.values(), 0]))
    asked = [("Split", 2016), ("Godfather", 0), ("Blue", 1993), ("Three Colours: Blue", 1993)]
    assert [match.film for match in matcher.match([Query(*each) for each in asked])] == [1, 3, 4, 5]


def test_an_episode_is_not_the_film_that_its_words_spell(monkeypatch):
    monkeypatch.setattr("movierec.catalog.matching.WELL_KNOWN", 2)
    films = {
        "Seven (1995)": 900,
        "Terminator Salvation (2009)": 90,
        "Dark Secrets (1996)": 9,
        "Tron: Legacy (2010)": 9,
    }
    matcher = Matcher(catalog_of(*films, counts=[*films.values()]))
    asked = ": Episode 7", "Terminator: Salvation", "Dark: Secrets", "Tron: Legacy"
    matches = matcher.match([*map(Query, asked), Query("Dark: Secrets", 1996)])
    assert [match.film for match in matches] == [-1, 1, -1, 3, 2]
    assert matches[0].not_a_film


def test_a_little_known_film_may_lose_its_subtitle_but_not_an_article_and_a_year():
    matcher = Matcher(
        catalog_of("Vivre sa vie: Douze tableaux (1962)", "Knocking (2021)", "Z (2023)")
    )
    matches = matcher.match([Query("Vivre Sa Vie", 1962), Query("The Knocking", 2022)])
    assert [match.film for match in matches] == [0, -1]


def test_a_title_without_a_year_may_be_newer_than_its_obscure_namesake(matcher):
    [undated, dated] = matcher.match([Query("Fair Play"), Query("Fair Play", 2022)])
    assert undated == Match(candidates=(film("Fair"),), maybe_newer=True)
    assert dated.film == film("Fair")


@pytest.mark.parametrize(
    "text", ["Anora", "Nope", "Get Out", "Twisters", "Late Night", "Dune: Part One", "Dark Waters"]
)
def test_a_newer_film_is_not_typed_into_one_of_the_starters(starter, text):
    assert starter.matcher.search(text) == []
    assert starter.matcher.suggest(text)


def test_ambiguous_and_too_new(matcher):
    assert matcher.match([Query("Emma", 1996), Query("Nosferatu", 2024)]) == [
        Match(candidates=(3, 4)),
        Match(too_new=True),
    ]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("heat", ["Heat (1995)", "Heat, The", "Heat (1986)"]),
        ("the heat", ["Heat, The"]),
        ("heat 1986", ["Heat (1986)"]),
        ("Heat (1995)", ["Heat (1995)"]),
        ("blade runner 2049", ["Blade"]),
        ("shawshank redemtion", ["Shawshank"]),
        ("shawshank", []),
        ("empire strikes back", []),
        ("empire strikes back 1980", ["Star Wars"]),
        ("nosferatu 2024", []),
        ("moonlihgt", []),
        ("id:2", ["Heat (1986)"]),
        ("tt0100002", ["Heat (1986)"]),
        ("id:999", []),
        ("dune 1984", []),
        ("", []),
    ],
)
def test_search(matcher, text, meant):
    assert matcher.search(text) == [film(start) for start in meant]


def test_suggestions(matcher):
    assert matcher.suggest("Paranormal Activity 5")[0] == film("Paranormal")
    assert matcher.suggest("shawshank")[0] == film("Shawshank")
    assert matcher.suggest("moonlihgt")[0] == film("Moonlight")
    assert matcher.suggest("qqqq") == []


def test_a_shared_id_tells_nothing():
    catalog = catalog_of("Wife (1953)", "Wife, The (1995)", "Up (2009)", tmdb=[5, 5, 0])
    matcher = Matcher(catalog)
    assert matcher.by_tmdb(np.array([5, 0])).tolist() == [-1, -1]
    assert matcher.by_imdb(np.array([100_003, 7])).tolist() == [2, -1]


def test_another_services_titles_in_the_full_catalogue(real_data):
    def rows(path):
        return list(csv.DictReader((real_data / path).read_text("utf-8").split("\n")))

    def numbers(table, column):
        return np.array([int(row[column] or 0) for row in table])

    movies, links = rows("ml-latest-catalogue/movies.csv"), rows("ml-latest-catalogue/links.csv")
    catalog = build_listing(
        numbers(movies, "movieId"),
        [row["title"] for row in movies],
        [row["genres"].split("|") for row in movies],
        numbers(links, "imdbId"),
        numbers(links, "tmdbId"),
        counts=np.zeros(len(movies), int),
    )
    titles = rows("titles/titles.csv")
    matches = Matcher(Catalog.of(catalog)).match(
        [Query(row["title"], int(row["year"] or 0)) for row in titles]
    )
    found = np.array([match.film for match in matches])
    meant = catalog.find(numbers(titles, "movie_id"))
    right = (meant >= 0) & (found == catalog.originals[meant])
    wrong = (found >= 0) & ~right
    print(f"right {right.sum()} of {(meant >= 0).sum()}; wrong {wrong.sum()} of {len(titles)}")
    assert right[meant >= 0].mean() >= 0.98
    assert wrong.mean() <= 0.001


@pytest.mark.parametrize("with_imdb", [False, True])
def test_diaries_with_their_ids_hidden(real_data, tmp_path, with_imdb):
    """The rules were developed on the people with even numbers.

    A diary with every id came from IMDb, whose exports translate titles and need no matching.
    """
    rows = read_csv(real_data / "diaries" / "diaries.csv")
    people = {row["person"] for row in rows if not row["imdb_id"] and int(row["person"]) % 2}
    rows = [row for row in rows if row["person"] in people and row["imdb_id"]]
    catalog = Catalog.of(listing := full_listing(real_data, tmp_path))
    if with_imdb:
        catalog = join(listing, read_imdb(real_data / "imdb-2026", Tally(), quietly), [])
    matcher = Matcher(catalog)
    matches = matcher.match([Query(row["title"], int(row["year"])) for row in rows])
    found = np.array([match.film for match in matches])
    meant = matcher.by_imdb(np.array([int(row["imdb_id"][2:]) for row in rows]))
    right = (meant >= 0) & (found == catalog.originals[meant])
    wrong, films = (found >= 0) & ~right, (meant >= 0) & (catalog.kinds[meant] != Kind.NOT_A_FILM)
    print(
        f"right {right[films].mean():.2%} of {films.sum()}; wrong {wrong.mean():.2%} of {len(rows)}"
    )
    assert right[films].mean() >= 0.98
    assert wrong.mean() <= 0.002


def test_the_starters_titles_as_another_service_might_spell_them(starter):
    """A fifth of the films is missing from the catalogue, and must not be taken for others."""
    listing, rng = starter.dataset.listing, np.random.default_rng(0)
    films = np.flatnonzero((listing.originals == np.arange(len(listing))) & (listing.years > 0))
    kept = films[rng.random(len(films)) < 0.8]
    titles = [listing.listed_titles[film] for film in kept]
    matcher = Matcher(catalog_of(*titles, counts=listing.counts[kept].tolist()))
    spellings = [
        str.upper,
        anyascii,
        lambda title: title.replace(" and ", " & ").replace(": ", " - "),
        lambda title: title.replace("'", "’").replace(",", "").replace(".", ""),
    ]
    # Services disagree by a year on when some films came out.
    years = listing.years + rng.choice([-1, 0, 1], len(listing), p=[0.05, 0.9, 0.05])
    matches = matcher.match(
        [Query(spellings[film % 4](listing.titles[film]), int(years[film])) for film in films]
    )
    found, meant = np.array([match.film for match in matches]), lookup(kept, films)
    assert measured((found == meant)[meant >= 0].mean()) >= 0.995
    assert measured(((found >= 0) & (found != meant)).mean()) <= 0.002
