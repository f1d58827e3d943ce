"""Many rows and files as one history. Heat is film 6, Casino 16 and Alien 1214."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from movierec.errors import MovierecError
from movierec.home import Home
from movierec.profiles.people import history_per_user, listed_per_user, saved_history

LETTERBOXD = "Date,Name,Year,Letterboxd URI"
HEAT = f"{LETTERBOXD}\n2020-01-01,Heat,1995,x"
CASINO = f"{LETTERBOXD}\n2020-01-01,Casino,1995,x"


def trakt(title, year, **fields):
    return json.dumps([{**fields, "movie": {"title": title, "year": year, "ids": {"trakt": 1}}}])


@pytest.mark.parametrize(
    ("rows", "stars"),
    [
        ("Heat,2,2021-01-01\nHeat,4,2020-01-01", 2),
        ("Heat,2,\nHeat,4,", 4),
        ("Heat,2,2021-01-01\nHeat,4,", 4),
        ("Heat,2,2020-01-01\nHeat,,2021-01-01", 2),
    ],
)
def test_the_latest_rating_counts(exports, rows, stars):
    assert exports.typed(f"Title,Rating,Date\n{rows}") == {6: stars}
    files = [exports.write(f"Title,Rating,Date\n{row}", row[5:]) for row in rows.split("\n")]
    assert exports.said(*files) == {6: stars}


def test_no_candidate_of_an_ambiguous_seen_film_is_wanted(exports):
    said = exports.typed("Title,Rating\nSabrina,4\nHeat,4")
    assert (said[7], said[915]) == ("unwanted", "unwanted")


def test_a_letterboxd_zip_made_on_a_mac(exports):
    diary = f"{LETTERBOXD},Rating,Rewatch\n2024-01-01,Heat,1995,x,1,\n2024-01-01,Alien,1979,x,3,"
    files = {
        "me/ratings.csv": f"{LETTERBOXD},Rating\n2020-01-01,Heat,1995,x,4",
        "me/reviews.csv": diary,
        "me/orphaned/diary.csv": CASINO,
        "me/lists/best.csv": "Position,Name,Year,URL\n1,Casino,1995,x",
        "me/likes/reviews.csv": "Date,Content\n2020-01-01,x",
        "__MACOSX/me/._ratings.csv": "\0\5",
        "../me/.DS_Store": "\0",
    }
    path = exports.write(files, "me.zip")
    assert exports.said(path) == {6: 4, 1214: 3}
    assert exports.read(path).remarks.warnings == []


def test_only_its_name_tells_a_watchlist(exports):
    paths = exports.write(HEAT, "watched (1).csv"), exports.write(CASINO, "Watchlist copy.csv")
    assert exports.said(*paths) == {6: "seen", 16: "watchlist"}


def test_a_trakt_zip(exports):
    files = {
        "ratings-movies.json": trakt("Heat", 1995, rating=7, rated_at="2020-01-01T00:00:00.000Z"),
        "watched-history-2.json": trakt("Alien", 1979, watched_at="2020-01-01T00:00:00.000Z"),
        "lists/watchlist.json": trakt("Casino", 1995, listed_at="2020-01-01T00:00:00.000Z"),
        "collection-movies.json": trakt("Fargo", 1996),
        "watched-playback.json": trakt("Jaws", 1975),
        "lists-lists.json": '[{"name": "Up"}]',
        "ratings-seasons.json": "[]",
    }
    assert exports.typed(files, "trakt.zip") == {6: 3.5, 1214: "seen", 16: "watchlist"}


def test_ids_come_before_titles_and_a_stale_id_needs_the_exact_title(exports):
    rows = [
        "Const,Your Rating,Title,Year,Title Type",
        "tt0113277,8,Casino,1995,Movie",
        "tt0270288,6,Confessions of a Dangerous Mind,2002,Movie",
        "tt9999991,6,Alien,1979,Episodio TV",
        "tt0116282,,Fargo,1996,Movie",
    ]
    assert exports.typed("\n".join(rows)) == {6: 4, 6003: 3, 608: "watchlist"}


def test_corrections_stick(exports):
    exports.write(
        "Title;Year;movie_id\nsabrina;;915\nHeat;1995;tt0078748\nCasino;1995;", "corrections.csv"
    )
    mine = "Title,Year,Rating\nSabrina,,4\nHeat,1995,2\nCasino,1995,1"
    assert exports.typed(mine) == {915: 4, 1214: 2}


@pytest.mark.parametrize("row", [",,915", "Heat,1995,9l5", "Heat,,91555555", "Heat,1995,tt0999999"])
def test_a_correction_without_a_title_or_with_a_mistyped_id_is_named(exports, row):
    exports.write(f"title,year,movie_id\nCasino,1995,none\n{row}", "corrections.csv")
    with pytest.raises(MovierecError, match=f'the row "{row}" needs'):
        exports.typed("movieId,rating\n6,4")


def test_a_correction_of_a_title_without_letters_touches_no_other_row(exports):
    exports.write("title,year,movie_id\n?,,915", "corrections.csv")
    assert exports.typed("movieId,title,rating\n6,,4\n,?,3") == {6: 4, 915: 3}


def test_a_folder_names_what_it_could_not_read(exports):
    exports.write(HEAT, "MyRatings/watched.csv")
    exports.write("Name,Email\nAnn Lee,x", "MyRatings/friends.csv")
    exports.write("Casino", "MyRatings/README.md")
    exports.write("Casino", "MyRatings/~$films.xlsx")
    assert exports.said(exports.folder / "MyRatings") == {6: "seen"}
    [warning] = exports.read(exports.folder / "MyRatings").remarks.warnings
    assert warning.startswith("Not read: friends.csv does not seem to list films")


def test_a_missing_ratings_folder_is_an_empty_history(exports):
    assert len(saved_history(exports.matcher, Home(exports.folder))) == 0


def test_movierecs_own_list_is_only_a_list(exports):
    path = exports.write("rank,movie_id,title,predicted_rating\n1,6,Heat,4.5")
    with pytest.raises(MovierecError, match="not your own ratings"):
        exports.read(path)
    assert exports.catalog.movie_ids[exports.read(path, as_list=True).films].tolist() == [6]


def test_several_people(exports):
    path = exports.write(
        "userId,movieId,rating,timestamp\n10,16,2,7\n9,6,4,1000000001\n10,6,3,8\nx,0,3,1"
    )
    with pytest.raises(MovierecError, match="per_user=True"):
        exports.history(path)
    people = history_per_user(exports.read(path), exports.catalog)
    assert {user: (h.stars.tolist(), h.times.tolist()) for user, h in people.items()} == {
        "9": ([4], [1_000_000_001]),
        "10": ([3, 2], [8, 7]),
        "x": ([], []),
    }
    assert [len(films) for films in listed_per_user(exports.read(path)).values()] == [1, 0, 2]


@pytest.mark.parametrize(
    ("row", "users"), [("007,6,4", ["7", "007"]), ("8,6,", ["7", "8"]), ("8,6,4,", ["7", "8"])]
)
def test_an_irregular_row_of_the_data_sets_layout(exports, row, users):
    reading = exports.read(exports.write(f"userId,movieId,rating\n7,16,3\n{row}"))
    assert list(history_per_user(reading, exports.catalog)) == users


FORMATS = {
    "userId,movieId,rating,timestamp": "1,{id},{stars},{time}",
    "movieId,rating,timestamp": "{id},{stars},{time}",
    "Const,Your Rating,Date Rated": "tt{imdb:07},{ten},2020-01-{day:02}",
    f"{LETTERBOXD},Rating": '2020-01-{day:02},"{title}",{year},x,{stars}',
    "Film;Score /10;Seen on": "{title} ({year});{ten};{day}.1.2020",
}


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.lists(
        st.tuples(st.integers(0, 40), st.integers(1, 10), st.integers(1, 31)),
        min_size=1,
        unique_by=lambda row: row[::2],
    ),
    st.randoms(),
)
def test_row_order_and_format_do_not_change_the_history(exports, rows, random):
    def fields(film, ten, day):
        return {
            "id": catalog.movie_ids[film],
            "imdb": catalog.imdb_ids[film],
            "title": catalog.titles[film],
            "year": catalog.years[film],
            "stars": ten / 2,
            "ten": ten,
            "day": day,
            "time": 1_577_750_400 + 86_400 * day,
        }

    catalog = exports.catalog
    latest = {row[0]: fields(*row) for row in sorted(rows, key=lambda row: row[2])}
    expected = [(film, row["stars"], row["time"]) for film, row in sorted(latest.items())]
    for headings, line in FORMATS.items():
        random.shuffle(rows)
        lines = [headings, *(line.format(**fields(*row)) for row in rows)]
        history = exports.history(exports.write("\n".join(lines)))
        assert [*zip(history.films, history.stars, history.times, strict=True)] == expected
