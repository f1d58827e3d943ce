"""Seen or still to see, and whose rating. Heat is film 6, Casino 16, Fargo 608 and Alien 1214."""

import pytest
from openpyxl import Workbook
from openpyxl.styles import Font

from movierec.errors import MovierecError


def workbook(path, **sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "content",
    [
        "Title,Status\nHeat,Finished\nAlien,Someday",
        "Title,Seen?\nHeat,✓\nAlien,",
        "Title,Watched\nHeat,2024-01-02\nAlien,",
        "Title,Watched\nHeat,at the Rex\nAlien,",
        "Title,Gesehen\nHeat,ja\nAlien,nein",
        "Title,Have I seen it?,Rating\nHeat,Y,0\nAlien,N,0",
        "Title,playCount\nHeat,2\nAlien,0",
        "Title,To watch\nHeat,\nAlien,x",
        "Title,Remarks\nHeat,long\nAlien,haven't seen yet",
        "Heat,1995,x\nAlien,1979,",
        "| Film | Seen |\n|--|--|\n| Heat | [x] |\n| Alien | [ ] |",
        "* [X] Heat\n* [ ] Alien",
        "☑ Heat\n☐ Alien",
        "Heat ✓\nAlien",
        "Heat\nAlien (not seen)",
        "Seen:\nHeat\n\nStill to see:\nAlien",
        "Heat\nMovies to watch this winter\nAlien",
        "# Films I want to see\n## Horror\n- Alien\n# Favourites\n- Heat",
        "Title,Year\nHeat,1995\nTO WATCH,\nAlien,1979",
        "Watched,To watch\nHeat,Alien",
        "Seen\n\nHeat\nHeat (1995)\n\nTo watch\n\nHorror\n- Alien",
        "Genre,Title\nCrime,~~Heat~~\n~~Horror~~,Alien",
        "- ~~Heat (1995)~~\n- Alien (1979)",
        "# To watch\n1. ~~Heat~~ (1995)\n2. Alien",
        "| Film | Year |\n|--|--|\n| ~~Heat~~ | ~~1995~~ |\n| Alien | 1979 |",
        "H\u0336e\u0336a\u0336t\u0336\nAlien",
        "Title,Progress\nHeat,Complete\nAlien,Someday",
        '{"seen": [{"title": "Heat"}], "toWatch": [{"title": "Alien"}], "shows": [{"name": "Up"}]}',
    ],
)
def test_a_film_still_to_see_is_not_seen(exports, content):
    assert exports.typed(content) == {6: "seen", 1214: "watchlist"}


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("# Watched\n- Heat\n# Coming up\n- Alien", '"Coming up"'),
        ("**Watched**\n* Heat\n\n**On the list**\n* Alien", '"On the list"'),
        ("Watched\n=======\n1. Heat\nSoon\n====\n1. Alien", '"Soon"'),
        ("Watched\n- Heat (1995)\n\nComing up\n- Alien (1979)", '"Coming up"'),
        ("# Films\n- Alien\n## Watched\n### 2024\n- Heat", "no heading"),
    ],
)
def test_another_heading_beside_watched_is_still_to_see_and_named(exports, content, named):
    path = exports.write(content, "films.md")
    assert exports.said(path) == {6: "seen", 1214: "watchlist"}
    assert f"under {named} as still to see" in exports.read(path).remarks.warnings[0]


@pytest.mark.parametrize(
    "content",
    [
        "Seen\nHeat (1995)\n\nFargo\nAlien (1979)",
        "Seen\n- Heat\nFargo\n- Alien",
        "Watched\n- Heat\n- Fargo\n\n2024\n- Alien",
        "Seen:\nHeat\nFargo\nFavourites:\nAlien",
    ],
)
def test_a_bare_title_a_year_or_favourites_leave_the_films_below_seen(exports, content):
    assert exports.typed(content) == {6: "seen", 608: "seen", 1214: "seen"}


def test_a_heading_over_rated_films_and_a_film_without_a_year_are_seen(exports):
    text = "# Watched\nHeat (1995)\nFargo\nJaws (1975)\n# Best\nAlien 5/5\nCasino (1995)"
    assert exports.typed(text) == {6: "seen", 608: "seen", 1387: "seen", 1214: 5, 16: "seen"}


def test_a_title_struck_through_in_a_workbook_is_seen(exports):
    book = Workbook()
    for row in (["Title", "Year"], ["Heat", 1995], ["Alien", 1979]):
        book.active.append(row)
    book.active["A2"].font = Font(strike=True)
    book.save(path := exports.folder / "mine.xlsx")
    assert exports.said(path) == {6: "seen", 1214: "watchlist"}


def test_a_struck_row_keeps_a_title_that_is_a_number_and_its_date(exports):
    book = Workbook()
    for row in (["Title", "Date watched"], [300, "2024-01-03"], ["Alien", ""]):
        book.active.append(row)
    for cell in book.active[2]:
        cell.font = Font(strike=True)
    book.save(path := exports.folder / "mine.xlsx")
    assert sorted(exports.said(path).values()) == ["seen", "watchlist"]
    assert not [note for note in exports.read(path).remarks.warnings if "date" in note]


def test_a_title_is_no_heading(exports):
    said = exports.typed("Someone to Watch Over Me\nThings to Do in Denver When You're Dead\nHeat")
    assert said[6] == "seen"


def test_unknown_statuses_are_told_by_the_ratings_or_else_named(exports):
    path = exports.write("Title,Status,Rating\nHeat,Vu,4\nAlien,À voir,\nFargo,Vu,")
    assert exports.said(path) == {6: 4, 608: "seen", 1214: "watchlist"}
    assert 'took "À voir" to mean still to see' in exports.read(path).remarks.warnings[0]
    with pytest.raises(MovierecError, match='"Vu" and "À voir" could mean seen or not'):
        exports.typed("Title,Status\nHeat,Vu\nAlien,À voir")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        *[(name, "watchlist") for name in ("haven't seen", "FilmsToWatch2024", "to_be_watched")],
        *[(name, "seen") for name in ("otto seen", "watched", "photos")],
    ],
)
def test_what_a_files_name_says(exports, name, said):
    assert exports.typed("Title\nHeat", f"{name}.csv") == {6: said}


def test_a_workbooks_sheets_share_its_name_and_scale(exports):
    lists = {"Films": [["Title"], ["Alien"]], "Seen": [["Heat"]], "Series": [["Title"], ["Fargo"]]}
    path = workbook(exports.folder / "Watch List.xlsx", **lists)
    assert exports.said(path) == {6: "seen", 1214: "watchlist"}
    rated = {"a": [["Title", "Rating"], ["Heat", 4]], "b": [["Title", "Rating"], ["Alien", 9]]}
    assert exports.said(workbook(exports.folder / "mine.xlsx", **rated)) == {6: 2, 1214: 4.5}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Title,Rating,My Score\nHeat,8.3,", "seen"),
        ("Title,Rating,Stars\nHeat,8.3,4", 4),
        ("Title,Rating,Rating\nHeat,8.3,4", 4),
        ("title,vote_count,rating\nHeat,7000,4", 4),
        ("title,rating,userrating\nHeat,8.3,4", 2),
        ("Titre;Note\nHeat;16", 4),
        ("Title,Type,Rating\nHeat,Video game adaptation,4", 4),
        ("Title,Season,Rating\nHeat,Summer 2023,4", 4),
        ("Title,Episode,Rating\nHeat,12,4", 4),
    ],
)
def test_columns_are_judged_by_their_cells(exports, content, said):
    assert exports.typed(content) == {6: said}


@pytest.mark.parametrize(
    "rows",
    [
        "Medium\nHeat,Film\nFargo,Limited series",
        "Season\nHeat,\nFargo,2",
        "Typ\nHeat,\nFargo,Serie",
    ],
)
def test_a_series_is_not_its_namesake(exports, rows):
    assert exports.typed(f"Title,{rows}") == {6: "seen"}


@pytest.mark.parametrize("ratings", [(45, 30), (11, 8), (0.9, 0.7)])
def test_an_unusual_scale_is_asked_for(exports, ratings):
    with pytest.raises(MovierecError, match=r"\(for Heat\).*fits no usual scale"):
        exports.typed("Title,Rating\nHeat,{}\nAlien,{}".format(*ratings))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<html><body>Heat</body></html>", "XML or HTML"),
        ("Название;Оценка\nБрат;5".encode("cp1251"), "not saved as Unicode"),
        ("タイトル,評価\n七人の侍,5".encode("cp932"), "oddly encoded"),
    ],
)
def test_a_folder_gives_the_true_cause_of_a_refusal(exports, content, cause):
    exports.write("Title,Rating\nHeat,4", "in/a.csv")
    [warning] = exports.read(exports.write(content, "in/b.csv").parent).remarks.warnings
    assert cause in warning


def test_a_later_download_overrules_an_earlier(exports):
    names = "ratings.csv", "ratings (2).csv", "ratings (10).csv"
    files = {name: f"Title,Rating\nHeat,{stars}" for stars, name in enumerate(names, 1)}
    for name, content in files.items():
        exports.write(content, f"in/{name}")
    assert exports.said(exports.folder / "in") == exports.typed(files, "all.zip") == {6: 3}
