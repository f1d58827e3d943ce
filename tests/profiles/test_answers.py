import csv
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from movierec.profiles.answers import ANSWERS, save_answer, take_back
from movierec.profiles.services import Status
from tests.catalog.films import catalog_of


def test_answers_are_read_back_and_the_latest_counts(exports):
    path = exports.folder / "MyRatings" / ANSWERS
    for answer in [
        (0, Status.RATED, 2),
        (0, Status.RATED, 4.5),
        (1, Status.SEEN),
        (2, Status.WATCHLIST),
        (2, Status.NOT_INTERESTED),
        (3, Status.WATCHLIST),
    ]:
        save_answer(path, exports.catalog, *answer)
    assert exports.said(path.parent) == {1: 4.5, 2: "seen", 3: "unwanted", 4: "watchlist"}


def test_an_answer_overrules_an_older_rating_but_dates_no_viewing(exports):
    path = exports.folder / ANSWERS
    save_answer(path, exports.catalog, 0, Status.RATED, 5)
    save_answer(path, exports.catalog, 1, Status.SEEN)
    export = exports.write("movieId,rating,timestamp\n1,2,1000000000\n6,4,1100000000\n")
    for paths in ((path, export), (export, path)):
        assert exports.said(*paths) == {1: 5, 2: "seen", 6: 4}
        assert exports.history(*paths).times.tolist() == [0, 0, 1_100_000_000]


def test_a_file_resaved_by_a_spreadsheet_loses_nothing(exports):
    resaved = (
        "Title;Movie_ID;status;rating;rated_at;Notes\r\nHeat;6;rated;3,5;31.01.2024 20:00;so, so"
    )
    path = exports.write(resaved.encode("utf-16"), ANSWERS)
    save_answer(path, exports.catalog, 0, Status.RATED, 5)
    assert exports.said(path) == {6: 3.5, 1: 5}
    assert '"so, so"' in path.read_text("utf-8")


def test_no_cell_is_a_formula(tmp_path):
    save_answer(path := tmp_path / ANSWERS, catalog_of("=1+1 (2000)"), 0, Status.SEEN)
    [row] = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert row["title"] == "'=1+1"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Title,Rating\nHeat,9", 4.5),
        ("movieId,Title,Rating\n6,Heat,9", 4.5),
        ("movie_id,status,rating,rated_at,Notes\n6,rated,4,,Отлично".encode("cp1251"), 4),
    ],
)
def test_a_file_that_a_rewrite_would_spoil_is_left_alone(exports, content, said):
    path = exports.write(content, f"MyRatings/{ANSWERS}")
    before = path.read_bytes()
    for film in (0, 1):
        save_answer(path, exports.catalog, film, Status.RATED, 5)
    take_back(path, exports.catalog, 1)
    assert path.read_bytes() == before
    assert exports.said(path.parent) == {6: said, 1: 5}


def test_an_undated_file_never_overrules_an_answer(exports):
    save_answer(exports.folder / "in" / ANSWERS, exports.catalog, 0, Status.RATED, 5)
    exports.write("Title,Rating\nToy Story,1", "in/ratings.csv")
    assert exports.said(exports.folder / "in") == {1: 5}
    with (exports.folder / "in" / ANSWERS).open("a") as file:
        file.write("1,,,,rated,3,\n")
    assert exports.said(exports.folder / "in") == {1: 3}


def test_writers_at_once_lose_no_answer(exports):
    path = exports.folder / ANSWERS
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda film: save_answer(path, exports.catalog, film, Status.SEEN), range(8)))
    assert len(exports.said(path)) == 8


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_linked_private_file_stays_linked_and_private(exports):
    kept = exports.write("movie_id,status,rating,rated_at\n6,rated,3,\n", "elsewhere/films.csv")
    kept.chmod(0o600)
    (link := exports.folder / ANSWERS).symlink_to(kept)
    for film in (0, 1):
        save_answer(link, exports.catalog, film, Status.RATED, 5)
    take_back(link, exports.catalog, 1)
    assert link.is_symlink()
    assert exports.said(kept) == {6: 3, 1: 5}
    assert kept.stat().st_mode & 0o777 == 0o600
