import numpy as np
import pytest

from movierec.catalog.films import Kind
from movierec.datasets.imdb import read_imdb
from movierec.datasets.joining import join
from movierec.datasets.metadata import Facts
from movierec.datasets.movielens import read_movielens
from movierec.datasets.tally import Tally, quietly
from tests.datasets.planted import MOVIELENS, write_folder, write_imdb

MORE = {
    "title.basics": """\
tt0000301|movie|Known|Connu|0|2020|\\N|100|Family,Sport
tt0000302|movie|Obscure|Obscure|0|2021|\\N|90|Drama
tt0000303|movie|Announced|Announced|0|2022|\\N|\\N|Drama
tt0000304|movie|Blue|Blue|1|2020|\\N|70|Drama
tt0000305|tvSeries|Serial|Serial|0|2023|\\N|45|Drama
tt0000306|movie|Far Off|Far Off|0|2999|\\N|\\N|Drama
tt0000307|movie|Bluer|Bluer|0|2020|\\N|70|Adult
""",
    "title.ratings": """\
tt0000301|7.0|1000
tt0000302|6.0|999
tt0000304|6.0|5000
tt0000305|9.0|90000
tt0000306|9.0|5000
tt0000307|6.0|5000
""",
    "title.crew": "tt0000301|nm06|nm02\n",
    "name.basics": "nm06|Ann One\n",
}


@pytest.fixture
def joined(tmp_path):
    def build(changes=None, omdb=()):
        listing = read_movielens(write_folder(tmp_path / "ml", changes)).dataset.listing
        imdb = read_imdb(write_imdb(tmp_path / "imdb", more=MORE), Tally(), quietly)
        return join(listing, imdb, list(omdb))

    return build


def offerable(catalog, year=2026):
    films = np.arange(len(catalog))
    return [catalog.titles[film] for film in films[catalog.offerable(films, year)]]


def test_the_listing_comes_first_then_well_known_films_then_the_tail(joined):
    catalog = joined()
    titles = catalog.titles.tolist()
    assert titles[: catalog.covered] == ['"Star Café', "The Harbour", "NA"]
    assert titles[catalog.covered : catalog.known] == ["Known", "Far Off"]
    assert titles[catalog.known :] == ["Obscure", "Announced", "Blue", "Serial", "Bluer"]
    assert catalog.movie_ids.tolist() == [1, 3, 8] + [0] * 7
    assert catalog.listed_titles[0] == "Café des Étoiles (1985)"
    assert (catalog.original_titles[3], catalog.runtimes[3], catalog.votes[3]) == (
        "Connu",
        100,
        1000,
    )
    assert catalog.writers.names_of(3) == ["Bo Two"]


def test_only_films_that_are_out_are_offerable(joined):
    catalog = joined()
    assert offerable(catalog)[3:] == ["Known", "Obscure"]
    assert offerable(catalog, 2020)[3:] == ["Known"]
    assert catalog.last_year == 2021


def test_genres_take_the_listings_names_and_further_ones_follow(joined):
    catalog = joined({"movies.csv": MOVIELENS["movies.csv"] + "9,Old (1950),Children\n"})
    assert catalog.genre_names[-2:] == ("Music", "Sport")
    assert catalog.genres_of(0) == ["Comedy", "Romance", "Music"]
    assert catalog.genres_of(catalog.covered) == ["Children", "Sport"]


@pytest.mark.parametrize(
    ("imdb_id", "kind", "released"),
    [
        (200, Kind.NOT_A_FILM, True),
        (305, Kind.NOT_A_FILM, True),
        (795176, Kind.NOT_A_FILM, True),
        (304, Kind.ADULT, True),
        (303, Kind.FILM, False),
    ],
)
def test_movielens_own_titles_are_judged_too(joined, imdb_id, kind, released):
    catalog = joined({"links.csv": MOVIELENS["links.csv"] + f"8,{imdb_id},\n"})
    assert (catalog.kinds[2], catalog.released[2]) == (kind, released)
    assert not catalog.offerable(np.array([2]), 2026).any()


def test_a_missing_year_and_genres_are_filled(joined):
    catalog = joined({"links.csv": MOVIELENS["links.csv"] + "8,302,\n"})
    assert (catalog.label(2), catalog.genres_of(2)) == ("Obscure (2021)", ["Drama"])


@pytest.mark.parametrize("links", [None, MOVIELENS["links.csv"] + "9,777,\n"])
def test_a_stale_or_missing_id_makes_no_twin(joined, links):
    movies = MOVIELENS["movies.csv"] + "9,Connu (2019),Children\n"
    catalog = joined({"movies.csv": movies, "links.csv": links})
    assert (catalog.imdb_ids[1], catalog.imdb_ids[3]) == (103, 301)
    assert catalog.titles.tolist().count("Known") == 1


@pytest.mark.parametrize(
    ("listed", "imdb_id", "same"),
    [
        ("Known (2020),Horror", 777, True),
        ("Known (2021),Horror", 777, False),
        ("Known: The Making (2020),Children", 777, False),
        ("Known: The Movie (2020),Children", "", True),
        ("Known,Children", "", True),
        ("Known (2018),Children", "", False),
    ],
)
def test_a_film_with_an_id_of_its_own_needs_more_evidence(joined, listed, imdb_id, same):
    movies, links = MOVIELENS["movies.csv"], MOVIELENS["links.csv"]
    catalog = joined({"movies.csv": f"{movies}9,{listed}\n", "links.csv": f"{links}9,{imdb_id},\n"})
    assert (catalog.imdb_ids[3] == 301) == same


def test_omdb_joins_by_id_or_title_and_adds_its_own_films(joined):
    omdb = [
        Facts(101, "Cafe", directors=("Di Rector", "Bo Two"), languages=("French",)),
        Facts(0, "the harbour", 1999, minutes=120, plot="A storm."),
        Facts(301, "Known", directors=("Ann One",)),
        Facts(0, "Obscure", 2021, countries=("Peru",)),
        Facts(777, "The Harbour", 2020, 88, genres=("Drama", "History"), certificates=("PG",)),
    ]
    catalog = joined(omdb=omdb)
    titles = catalog.titles.tolist()
    assert titles[3 : catalog.known] == ["Known", "Obscure", "Far Off", "The Harbour"]
    assert catalog.runtimes[:7].tolist() == [95, 120, 0, 100, 90, 0, 88]
    assert catalog.directors.names_of(0) == ["Di Rector", "Bo Two"]
    assert (catalog.languages.names_of(0), catalog.plots[1]) == (["French"], "A storm.")
    assert (catalog.countries.names_of(4), catalog.certificates.names_of(6)) == (["Peru"], ["PG"])
    assert (catalog.imdb_ids[6], catalog.genres_of(6)) == (777, ["Drama", "History"])
    # The two directors called Ann One stay apart.
    assert catalog.directors.names_of(1) == catalog.directors.names_of(3) == ["Ann One"]
    assert catalog.directors.rows.row(1)[0] != catalog.directors.rows.row(3)[0]


def test_a_series_is_recognised_in_a_data_set_without_links(joined):
    movies = MOVIELENS["movies.csv"] + "9,Serial (2023),Drama\n"
    assert joined({"movies.csv": movies, "links.csv": None}).kinds[3] == Kind.NOT_A_FILM
