"""Tables as people type and save them. Heat is film 6, Casino 16 and Alien 1214."""

import json
from datetime import UTC, datetime

import pytest
from openpyxl import Workbook

from movierec.errors import MovierecError

CLEAN = "Title,Year,Rating\nHeat,1995,4.5\nAlien,1979,3\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-32"),
        CLEAN.encode("utf-16-le"),
        CLEAN.upper().replace(",", " , "),
        f"{CLEAN}Average,,3.75\nTotal:,,7.5",
        f"```csv\n{CLEAN}```",
        "sep=;\nMy films, so far;;\n\nTitel;Jahr;Bewertung\nHeat;1.995;4,5\n;;\nAlien;1979;3",
        "| Film | Released | My score (1-10) |\n|---|---|---|\n| Heat | 1995 | 9 |\n|Alien||6|",
        "Movie,IMDb Rating,Rating,My rating\nHeat (1995),8.3,1,4.5\nAlien (1979),8.5,1,3",
        "Title,Rating,Score\nHeat,R,4.5\nAlien,PG-13,3",
        "Link,Stars\nhttps://www.imdb.com/title/tt0113277/?ref_=x,4.5\ntt0078748,3",
        "imdbID,Rating10\n113277.0,9\n78748,6",
        "Title,Rating,Remarks\nHeat,4.5,\nTitle,Rating,Remarks\nAlien,3\n,,checked",
        "My films\nHeat,1995,4.5\nAlien,1979,3\n",
        "- ~~Heat (1995) - 9/10~~\n- ~~Alien~~ 3/5",
        "1. Heat (1995) - 9/10\n2. Alien ★★★\n",
        '[{"title": "Heat", "year": 1995, "rating": 4.5}, {"title": "Alien", "rating": 3}]',
    ],
)
def test_the_same_table_saved_otherwise(exports, content):
    assert exports.typed(content) == {6: 4.5, 1214: 3}


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        *[(cell, 4) for cell in ("4/5", "8 / 10", "80%", "4 stars", "B+", "4 out of 5", "****")],
        *[
            (cell, 3.5)
            for cell in ("★★★½", "3½", "3 1/2", "3,5", "３．５", "3.5E+00", "3.5★", "★★★½☆")
        ],
        ("4-May", 4),
        ("08-Oct", 4),
        ("0", 0.5),
        ("n/a", "seen"),
        ("to watch", "watchlist"),
    ],
)
def test_notations_of_a_rating(exports, cell, said):
    rows = [{"Title": "Heat", "Rating": cell}, {"Title": "Alien", "Rating": "5/5"}]
    assert exports.typed(json.dumps(rows)) == {6: said, 1214: 5}


@pytest.mark.parametrize(
    ("ratings", "scale", "stars", "inferred"),
    [
        ((2, 4), None, (2, 4), [5]),
        ((2, 8), None, (1, 4), [10]),
        ((20, 73), None, (1, 3.65), [100]),
        ((2, "8/10"), None, (1, 4), [10]),
        ((2, "80%"), None, (2, 4), [5]),
        ((2, 4), 10, (1, 2), []),
    ],
)
def test_scales(exports, ratings, scale, stars, inferred):
    path = exports.write("Title,Rating\nHeat,{}\nAlien,{}".format(*ratings))
    assert tuple(exports.said(path, scale=scale).values()) == stars
    assert list(exports.read(path, scale=scale).remarks.scales.values()) == inferred


def test_one_slip_does_not_set_the_scale(exports):
    with pytest.raises(MovierecError, match=r'"45" \(for Heat\).*scale=100'):
        exports.typed("Title,Rating\nHeat,45\n" + "Alien,4\n" * 20)


def test_an_unreadable_rating_is_named_and_its_film_seen(exports):
    path = exports.write("Title,Rating\nHeat,great\nAlien,3\nCasino,4")
    assert exports.said(path) == {6: "seen", 16: 4, 1214: 3}
    assert '"great" (for Heat)' in exports.read(path).remarks.warnings[0]


@pytest.mark.parametrize("headings", ["IMDb Rating,Notes", "Rating,Votes", "Rating (IMDb),Notes"])
def test_a_crowds_rating_is_not_taken(exports, headings):
    assert exports.typed(f"Title,{headings}\nHeat,8.3,700") == {6: "seen"}


def test_unquoted_commas_and_stray_quotes_spoil_no_other_row(exports):
    rows = 'The Good, the Bad and the Ugly,1966,5\n"Crocodile" Dundee,1986,2\n"Casino,1995,1\n'
    content = CLEAN.replace("Heat", rows + "Heat")
    assert exports.typed(content) == {6: 4.5, 1201: 5, 1214: 3, 2470: 2}


def test_a_stray_quote_does_not_split_another_rows_review(exports):
    rows = 'Heat,4,"Better than\nCasino"\nAlien,3,"So "good" it hurts"\n'
    assert exports.typed(f"Title,Rating,Review\n{rows}") == {6: 4, 1214: 3}


def test_one_film_in_json_needs_no_list(exports):
    assert exports.typed('{"title": "Heat", "rating": 4}') == {6: 4}


@pytest.mark.parametrize("heading", ["timestamp", "date"])
@pytest.mark.parametrize(
    "cell", ["1445710000", "1445710000000", "1,445,710,000", "1.445.710.000", "1,44571E+09"]
)
def test_spellings_of_a_timestamp(exports, heading, cell):
    history = exports.history(exports.write(f"movieId;rating;{heading}\n1;4;{cell}\n6;3;"))
    assert history.times.tolist() == [1_445_710_000, 0]


def test_a_blank_timestamp_changes_no_other(exports):
    history = exports.history(exports.write("movieId,rating,timestamp\n1,4,7\n2,4,43904\n6,3,"))
    assert history.times.tolist() == [7, 43904, 0]


def test_an_unreadable_date_is_named(exports):
    reading = exports.read(exports.write("Title,Rating,Date\nHeat,4/5,14 mars 2020\nUp,3/5,?"))
    [warning] = reading.remarks.warnings
    assert '"14 mars 2020" could not be read' in warning


@pytest.mark.parametrize(
    "date",
    ["2020-03-14", "14/03/2020", "3/14/20", "14.3.2020", "14-Mar-20", "March 14 2020", "43904"],
)
def test_spellings_of_a_date(exports, date):
    history = exports.history(exports.write(f"Title,Rating,Date\nHeat,4,{date}"))
    assert history.times.tolist() == [datetime(2020, 3, 14, tzinfo=UTC).timestamp()]


def test_dates_that_could_be_either_way_round_are_mentioned(exports):
    reading = exports.read(exports.write("Title,Rating,Date\nHeat,4,01/02/2020"))
    assert "month first" in reading.remarks.warnings[0]


def test_a_workbook(exports):
    book = Workbook()
    for row in (["My films"], [], ["Title", "Year", "Rating"], ["Heat", 1995.0, 0.9]):
        book.active.append(row)
    book.active["C4"].number_format = "0%"
    book.active.append([2012, 2009, datetime(2024, 5, 2)])
    later = book.create_sheet("To watch")
    later.append(["Film"])
    later.append(["Casino"])
    book.save(path := exports.folder / "films.xlsx")
    assert exports.said(path) == {6: 4.5, 72378: 2, 16: "watchlist"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Name,Email\nAnn Lee,ann@example.org", "does not seem to list films"),
        ("Date,Payee,Amount\n2020-01-01,Rent,40\n2020-02-01,Rent,40", "needs a column headed"),
        ("Year,Rating\n1995,4", 'starts with "Year, Rating"'),
        ("Title,Year,Rating\nHeat,1995,4,5", "more cells than there are headings"),
        ("Title,Rating\nHeat,7/5", "beyond the top rating of 5"),
        ('[{"title": "Heat", "rat', "not valid JSON"),
        ('["Heat", "Alien"]', "not a list like"),
        ('[{"title": "Heat"}, "Alien"]', "not a list like"),
        (bytes(range(256)) * 4, "not a text file|does not seem|needs a column"),
    ],
)
def test_what_cannot_be_read_is_explained(exports, content, message):
    with pytest.raises(MovierecError, match=message):
        exports.typed(content)


def test_an_encoding_that_loses_a_film_is_named(exports):
    text = "Title,Year,Rating\nHeat,1995,4\nAmélie,2001,5\nNo Such Film,1990,3\n"

    def warnings(content):
        return exports.read(exports.write(content)).remarks.warnings

    [warning] = warnings(text.encode("mac_roman"))
    assert "not saved as Unicode" in warning
    assert "AmŽlie" in warning
    assert warnings(text.encode("cp1252")) == warnings(text.replace("Such", "Süch")) == []


def test_a_few_ratings_among_words_are_kept(exports):
    text = "Title,Year,Rating\nHeat,1995,4\nAlien,1979,TBD\nCasino,1995,TBD\n"
    assert exports.typed(text)[6] == 4


def test_a_blank_among_days_of_viewing_is_still_to_see(exports):
    text = "Title,Year,Date watched\nHeat,1995,2024-01-05\nAlien,1979,\n"
    assert exports.typed(text) == {6: "seen", 1214: "watchlist"}


def test_a_missing_file_is_named(exports, tmp_path):
    with pytest.raises(MovierecError, match=r"missing\.csv"):
        exports.read(tmp_path / "missing.csv")
