"""Ids against titles, Netflix, and IMDb's films. Heat is film 6, Alien 1214 and Jaws 1387."""

import numpy as np
import pytest

from movierec.catalog.matching import Matcher
from movierec.datasets.imdb import read_imdb
from movierec.datasets.joining import join
from movierec.datasets.movielens import read_movielens
from movierec.datasets.tally import Tally, quietly
from movierec.errors import MovierecError
from movierec.profiles.answers import ANSWERS, save_answer, take_back
from movierec.profiles.services import Status
from movierec.ranking.stoplist import stopped_films
from tests.datasets.planted import write_folder, write_imdb
from tests.profiles.conftest import Exports


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("movie_id,title,rating\n1,Heat,5\n2,Alien,4\n3,Zqx,3", {6: 5, 1214: 4}),
        ("movieId,title,rating\n1,Toy Story (1995),4\n100,Fargo (1996),3", {1: 4, 608: 3}),
        ("movieId,title,rating\n1387,Lo squalo,5\n1214,Obcy,4", {1387: 5, 1214: 4}),
        ("tmdbID,Title,Rating\n1398,The Sopranos,5\n578,Tiburón,4", {1387: 4}),
        ("imdbID,Title,Rating\ntt0114709,Heat,5\ntt0073195,Der weiße Hai,4", {6: 5, 1387: 4}),
        ("movie_id,imdb_id,rating,average_rating\n1,0113277,4,3.9", {6: 4}),
    ],
)
def test_an_id_yields_to_a_title_of_something_else_but_not_to_a_translation(exports, content, said):
    assert exports.typed(content) == said


NETFLIX = {
    "CONTENT_INTERACTION/ViewingActivity.csv": """\
Profile Name,Start Time,Duration,Title,Supplemental Video Type
Ann,2024-02-11 20:00:00,00:10:00,Heat,
Ann,2024-02-12 20:00:00,00:10:00,Heat,
Ann,2024-02-12 20:00:00,00:03:00,Casino,
Ann,2024-02-13 20:00:00,00:50:00,Fargo: Season 1: Vertigo (Episode 1),
Bo,2024-02-11 20:00:00,02:00:00,Casino,
""",
    "CONTENT_INTERACTION/Ratings.csv": """\
Profile Name,Title Name,Rating Type,Star Value,Thumbs Value
Ann,Fargo,thumb,,3
Ann,Jaws,thumb,,2.0
Ann,Alien,star,-1,
Ann,Vertigo,thumb,,0
""",
    "CONTENT_INTERACTION/SearchHistory.csv": "Profile Name,Title\nAnn,Psycho",
    "MESSAGES/MessagesSentByNetflix.csv": "Profile Name,Title Name\nAnn,Psycho",
}


def test_netflix_is_read_for_one_profile(exports):
    path = exports.write(NETFLIX, "netflix-report.zip")
    assert exports.said(path, profile="ann") == {6: "seen", 1387: 4, 1214: "unwanted"}
    assert exports.said(path, profile=max) == {16: "seen"}
    for profile in (None, "Cy"):
        with pytest.raises(MovierecError, match=r"2 profiles: Ann, Bo.*profile="):
            exports.read(path, profile=profile)


def test_episodes_in_a_viewing_history_hide_no_film(exports):
    titles = "Heat", "Harbour: Casino", "Harbour: Vertigo", "Harbour: The Usual Suspects"
    path = exports.write("Title,Date\n" + "".join(f"{title},3/14/24\n" for title in titles))
    assert exports.said(path) == {6: "seen"}
    assert exports.read(path).statuses.tolist() == [Status.SEEN, *[Status.NOT_A_FILM] * 3]


def test_a_companion_short_hides_no_famous_film(exports):
    rows = "Inception: The Cobol Job,2010\nUp: Dug's Special Mission,2009\nZodiac - Prologue,2007"
    path = exports.write(f"Title,Year\n{rows}")
    assert exports.said(path) == {}
    assert exports.read(path).statuses.tolist() == [*[Status.NOT_FOUND] * 2, Status.NOT_A_FILM]


def test_what_may_be_a_longer_title_of_a_film_seen_still_hides_it(exports):
    rows = "Zathura: A Space Adventure,2005\nHannibal Lecter: The Silence of the Lambs,1991"
    assert exports.typed(f"Title,Year\n{rows}") == {40851: "unwanted", 593: "unwanted"}


MOVIES = (
    "movieId,title,genres\n1,Little Road (1985),Drama\n3,Bay (1999),Drama\n8,Isles (2006),Drama"
)
LINKS = "movieId,imdbId\n1,401\n3,103\n8,405"
IMDB = {
    "title.basics": """\
tt0000401|movie|Pather|Ur Titel|0|1985|\\N|90|Drama
tt0000402|movie|Twins|Twins|0|2020|\\N|90|Drama
tt0000403|movie|Twins|Twins|0|2020|\\N|90|Drama
tt0000404|movie|Ebb & Flow!|Flodå|0|2021|\\N|90|Drama
tt0000405|tvMiniSeries|Isles|Isles|0|2006|\\N|50|Drama
tt0000406|tvSeries|Serial|Serial|0|2019|\\N|45|Drama
tt0000407|tvEpisode|Twins|Twins|0|2020|\\N|45|Drama
""",
    "title.ratings": """\
tt0000401|8.0|9000
tt0000402|6.0|1200
tt0000403|6.0|90000
tt0000404|6.0|20
tt0000405|9.0|90000
tt0000406|9.0|90000
""",
}


@pytest.fixture(scope="module")
def matcher(tmp_path_factory):
    folder = tmp_path_factory.mktemp("joined")
    movielens = read_movielens(
        write_folder(folder / "ml", {"movies.csv": MOVIES, "links.csv": LINKS})
    )
    imdb = read_imdb(write_imdb(folder / "imdb", more=IMDB), Tally(), quietly)
    return Matcher(join(movielens.dataset.listing, imdb, []))


@pytest.fixture
def joined(tmp_path, matcher):
    return Exports(tmp_path, matcher)


def imdb_ids(joined, path):
    reading = joined.read(path)
    return [
        int(joined.catalog.imdb_ids[film]) if film >= 0 else Status(status)
        for film, status in zip(reading.films, reading.statuses, strict=True)
    ]


@pytest.mark.parametrize(
    ("row", "meant"),
    [
        *[
            (f"{title},1985,,", 401)
            for title in ("Pather", "Little Road", "Littel Road", "Ur Titel")
        ],
        ("Twins,2020,,", 403),
        *[(row, 404) for row in ("ebb and flow,2021,,", "Floda,2021,,", ",,tt0000404,")],
        *[
            (row, Status.NOT_A_FILM)
            for row in ("Isles,2006,,", ",,,8", "Serial,2019,,", "Twins,2020,tt0000407,")
        ],
    ],
)
def test_imdbs_titles_votes_and_kinds(joined, row, meant):
    assert imdb_ids(joined, joined.write(f"Title,Year,IMDb ID,movieId\n{row}")) == [meant]


def test_a_film_with_only_an_imdb_id_can_be_typed_answered_and_corrected(joined):
    [film] = joined.matcher.search("tt0000404")
    path = joined.folder / ANSWERS
    for stars in (4, 2):
        save_answer(path, joined.catalog, film, Status.RATED, stars)
    take_back(path, joined.catalog, film)
    history = joined.history(path)
    assert (history.films.tolist(), history.stars.tolist()) == ([film], [4])
    joined.write("title,year,movie_id\nTwins,,tt0000402", "corrections.csv")
    assert imdb_ids(joined, joined.write("Title,Year\nTwins,2020")) == [402]


@pytest.mark.parametrize(
    ("entry", "hidden"),
    [
        *[(entry, [401]) for entry in ("pather", "little road", "ur titel", "Little Road (1985)")],
        ("twins", [402, 403]),
        ("Twins (2020)", [403]),
        ("Road (1985)", []),
        ("ebb", [404]),
    ],
)
def test_the_stoplist_knows_every_title_and_a_year_names_one_film(matcher, entry, hidden):
    mask = stopped_films(matcher, [entry], np.arange(len(matcher.catalog)))
    assert matcher.catalog.imdb_ids[mask].tolist() == hidden


def test_another_name_of_the_same_film_contradicts_nothing(exports):
    path = exports.write("movie_id,imdb_id,title,rating\n260,0076759,Star Wars,4")
    assert (exports.said(path), exports.read(path).remarks.warnings) == ({260: 4}, [])
