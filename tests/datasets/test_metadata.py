import pytest

from movierec.datasets.imdb import read_imdb
from movierec.datasets.joining import join_catalog
from movierec.datasets.metadata import IMDB, OMDB, Facts, Omdb, imdb_path, omdb_path
from movierec.datasets.movielens import read_movielens
from movierec.datasets.omdb import plot_keywords, read_omdb
from movierec.datasets.tally import Tally, quietly
from movierec.errors import MovierecError
from movierec.home import Home
from movierec.storage import mapped
from tests.datasets.planted import write_folder, write_imdb


def omdb(tmp_path, text, tally=None):
    (tmp_path / "omdb.csv").write_text(text, encoding="utf-8")
    return read_omdb(tmp_path / "omdb.csv", Tally() if tally is None else tally, lambda _: None)


@pytest.mark.parametrize("packed", [False, True])
def test_imdb_files_give_runtimes_directors_and_the_leading_cast(tmp_path, packed):
    tally = Tally()
    titles = read_imdb(write_imdb(tmp_path / "imdb", packed), tally, quietly)
    assert titles.imdb_ids.tolist() == [101, 103]
    assert titles.facts(0) == Facts(
        minutes=95, directors=("Bo Two", "Ann One"), actors=("Ève Five", '"Cy" Three', "Nan")
    )
    assert titles.facts(1) == Facts(directors=("Ann One",))
    assert tally == {("title.crew.tsv", "skipped: the person is not in name.basics.tsv"): 1}


def test_title_basics_alone_gives_runtimes(tmp_path):
    folder = write_imdb(tmp_path / "imdb")
    for name in ("title.crew", "title.principals", "name.basics"):
        (folder / f"{name}.tsv").unlink()
    assert read_imdb(folder, Tally(), quietly).facts(0) == Facts(minutes=95)


def test_a_cut_or_missing_imdb_file_is_named(tmp_path):
    names = write_imdb(tmp_path / "imdb", packed=True) / "name.basics.tsv.gz"
    names.write_bytes(names.read_bytes()[:-20])
    with pytest.raises(MovierecError, match=r"name\.basics\.tsv\.gz is damaged"):
        read_imdb(names.parent, Tally(), quietly)
    names.unlink()
    with pytest.raises(MovierecError, match=r"has no name\.basics"):
        read_imdb(names.parent, Tally(), quietly)


def test_an_omdb_row(tmp_path):
    tally = Tally()
    text = """Title,Year,Genre,Director,Actors,Plot,imdbID
1984,1984–1985,"Drama, Sci-Fi",Ann One (co-director),"A, Jr., B, C, D",N/A,tt0000105
Nothing Known,2001,N/A,N/A,,,tt0000106
"""
    assert omdb(tmp_path, text, tally) == [
        Facts(105, "1984", 1984, 0, ("Drama", "Sci-Fi"), ("Ann One",), ("A, Jr.", "B", "C"))
    ]
    assert tally.total() == 1


def test_runtimes_as_people_write_them(tmp_path):
    written = ["95 min", "95", "95.0", "1 h 35 min", "1h35m", "1:35", "01:35:00", "95 Minutes"]
    films = omdb(tmp_path, "Title,Runtime\n" + "".join(f"A,{cell}\n" for cell in written))
    assert [film.minutes for film in films] == [95] * len(written)


def test_a_table_that_describes_nothing_is_refused(tmp_path):
    with pytest.raises(MovierecError, match="no title with any of: plot"):
        omdb(tmp_path, "Title,Rating\nHeat,5\n")


def test_keywords_leave_out_stop_words_and_punctuation():
    plot = "The old keeper's lighthouse, and a storm. It never ends..."
    assert plot_keywords(plot) == ("old", "keeper", "lighthouse", "storm", "ends")


def test_a_second_omdb_file_adds_to_the_first():
    first = Omdb([Facts(1, "A", minutes=90, keywords=("sea",)), Facts(0, "B", minutes=80)])
    both = first.adding([Facts(1, "A", minutes=95)])
    assert both.films == [Facts(0, "B", minutes=80), Facts(1, "A", minutes=95, keywords=("sea",))]


def test_both_sources_join_by_id_or_title_and_other_films_are_appended(tmp_path):
    home = Home(tmp_path / "home")
    films = [
        Facts(101, "Star Cafe", directors=("Di Rector",)),
        Facts(0, "the harbour", 1999, minutes=120),
        Facts(777, "The Harbour", 2020, 88, genres=("Drama", "Sport")),
    ]
    mapped.save(omdb_path(home), Omdb(films), OMDB)
    mapped.save(imdb_path(home), read_imdb(write_imdb(tmp_path / "imdb"), Tally(), quietly), IMDB)
    details = join_catalog(home, read_movielens(write_folder(tmp_path / "ml")).dataset.listing)
    assert details.runtimes.tolist() == [95, 120, 0, 88]
    assert [details.directors.names_of(film) for film in (0, 1)] == [["Di Rector"], ["Ann One"]]
    extended = details
    assert (extended.label(3), extended.genres_of(3)) == ("The Harbour (2020)", ["Drama"])
