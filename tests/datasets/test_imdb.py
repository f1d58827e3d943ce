import gzip

import numpy as np
import pytest

from movierec.catalog.films import Kind
from movierec.datasets import tsv
from movierec.datasets.imdb import read_imdb
from movierec.datasets.metadata import genre_bits
from movierec.datasets.tally import NO_ID, Tally, quietly
from movierec.errors import MovierecError
from tests.datasets.planted import write_imdb


def read(folder, tally=None):
    return read_imdb(folder, Tally() if tally is None else tally, quietly)


def resave(folder, change):
    for path in folder.iterdir():
        path.write_bytes(change(path.read_bytes()))


@pytest.mark.parametrize("block", [1, 60, 1 << 20])
@pytest.mark.parametrize("saved", ["plain", "packed", "by Notepad"])
def test_the_files_give_every_fact(tmp_path, monkeypatch, saved, block):
    monkeypatch.setattr(tsv, "BLOCK_BYTES", block)
    folder, tally = write_imdb(tmp_path, packed=saved == "packed"), Tally()
    if saved == "by Notepad":
        resave(folder, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n").rstrip())
    imdb = read(folder, tally)
    assert imdb.imdb_ids.tolist() == [101, 103]
    assert imdb.titles.tolist() == ['"Star Café', "The Harbour"]
    assert imdb.original_titles.tolist() == ["Café des Étoiles", ""]
    assert (imdb.years.tolist(), imdb.runtimes.tolist()) == ([1985, 1999], [95, 0])
    assert (imdb.votes.tolist(), imdb.ratings.tolist()) == ([1200, 40], [7.5, 10])
    assert imdb.genres.tolist() == [genre_bits(["Drama", "Music"]), 0]
    assert [imdb.directors.names_of(row) for row in (0, 1)] == [["Bo Two", "Ann One"], ["Ann One"]]
    assert [imdb.writers.names_of(row) for row in (0, 1)] == [[], ["Bo Two"]]
    assert imdb.actors.names_of(0) == ["Ève Five", '"Cy" Three', "Nan", "Ann One"]
    assert tally == {("title.crew.tsv", "skipped: the person is not in name.basics.tsv"): 1}


def test_which_titles_are_kept_and_which_are_known_only_by_id(tmp_path):
    types = ["movie", "tvMovie", "short", "video", "tvSeries", "videoGame", "tvEpisode", "novelty"]
    # Each type without votes, then with few, then with many.
    titles = [(1000 * tier + at, kind) for tier in (1, 2, 3) for at, kind in enumerate(types)]
    more = {
        "title.basics": "".join(f"tt{n}|{kind}|T|T|0|2000|\\N|9|\\N\n" for n, kind in titles),
        "title.ratings": "".join(f"tt{n}|5.0|{5 if n < 3000 else 5000}\n" for n, _ in titles[8:]),
    }
    imdb = read(write_imdb(tmp_path, more=more))
    kept = [1000, 1001, 2000, 2001, 2002, 2003, 3000, 3001, 3002, 3003, 3004, 3005, 3007]
    assert imdb.imdb_ids.tolist()[2:] == kept
    assert imdb.imdb_ids[imdb.kinds == Kind.NOT_A_FILM].tolist() == [3004, 3005, 3007]
    ids = np.arange(-5, 9000)
    assert ids[imdb.not_films.holds(ids)].tolist() == [200, *(n for n, _ in titles if n % 10 > 3)]


def test_namesakes_are_two_people(tmp_path):
    more = {"title.crew": "tt0000103|nm06|\\N\n", "name.basics": "nm06|Ann One\n"}
    directors = read(write_imdb(tmp_path, more=more)).directors
    assert directors.names_of(1) == ["Ann One", "Ann One"]
    assert len(set(directors.rows.row(1)[0])) == 2


def test_odd_rows_are_counted(tmp_path):
    more = {"title.crew": "\nnonsense|a|b\ntt12345678901|a|b\ntt0000101|nm01\nt"}
    tally = Tally()
    read(write_imdb(tmp_path, more=more), tally)
    assert (tally["title.crew.tsv", NO_ID], tally["title.crew.tsv", tsv.RAGGED]) == (3, 1)


def test_title_basics_is_enough(tmp_path):
    for path in write_imdb(tmp_path).iterdir():
        if path.name != "title.basics.tsv":
            path.unlink()
    assert read(tmp_path).runtimes.tolist() == [95, 0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:-20], "is damaged"),
        (lambda data: data[:40] + bytes(10) + data[50:], "is damaged"),
        (lambda data: b"<html>Sign in</html>", "is damaged"),
        (lambda data: gzip.compress(gzip.decompress(data).decode().encode("cp1252")), "UTF-8"),
        (lambda data: gzip.compress(b"nconst\tname\n"), "should have the columns"),
        (lambda data: b"", "should have the columns"),
    ],
)
def test_a_bad_file_is_named(tmp_path, change, message):
    names = write_imdb(tmp_path, packed=True) / "name.basics.tsv.gz"
    names.write_bytes(change(names.read_bytes()))
    with pytest.raises(MovierecError, match=rf"name\.basics\.tsv\.gz .*{message}"):
        read(tmp_path)


def test_a_missing_file_is_named(tmp_path):
    (write_imdb(tmp_path) / "name.basics.tsv").unlink()
    with pytest.raises(MovierecError, match=r"has no name\.basics"):
        read(tmp_path)
