import pytest

from movierec.catalog.films import Kind
from movierec.datasets.metadata import Facts, Omdb
from movierec.datasets.omdb import plot_keywords, read_omdb
from movierec.datasets.tally import Tally
from movierec.errors import MovierecError


def omdb(tmp_path, text, tally=None):
    (tmp_path / "omdb.csv").write_text(text, encoding="utf-8")
    return read_omdb(tmp_path / "omdb.csv", Tally() if tally is None else tally, lambda _: None)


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


def test_the_plot_language_country_certificate_and_type_are_kept(tmp_path):
    text = 'Title,Plot,Language,Country,Rated,Type\nA,A storm.,"French, Breton",France,PG,series\n'
    (film,) = omdb(tmp_path, text)
    assert (film.plot, film.languages) == ("A storm.", ("French", "Breton"))
    assert (film.countries, film.certificates) == (("France",), ("PG",))
    assert film.kind == Kind.NOT_A_FILM
