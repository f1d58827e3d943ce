import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from movierec.datasets import tables
from movierec.datasets.movielens import read_movielens
from movierec.errors import MovierecError
from movierec.home import STARTER_DATA
from tests.datasets.planted import MOVIELENS, write_folder, write_zip

HEADER = "userId,movieId,rating,timestamp\n"
RATINGS = [(5, 1, 4.5, 1000), (5, 3, 2.0, 2000), (9, 3, 5.0, 3000)]


def ratings_of(dataset):
    ratings = dataset.ratings
    stars = ratings.stars
    columns = (
        ratings.user_ids[stars.owners],
        dataset.listing.movie_ids[stars.columns],
        stars.values,
        ratings.times,
    )
    return list(zip(*(column.tolist() for column in columns), strict=True))


def test_every_file_is_read(tmp_path):
    reading = read_movielens(write_folder(tmp_path / "ml-tiny"))
    dataset, catalog = reading.dataset, reading.dataset.listing
    assert (dataset.name, reading.unusable) == ("ml-tiny", {})
    assert catalog.titles.tolist() == ["Café des Étoiles", "The Harbour", "NA"]
    assert catalog.counts.tolist() == [1, 2, 0]
    assert (catalog.imdb_ids.tolist(), catalog.tmdb_ids.tolist()) == ([101, 103, 0], [11, 0, 0])
    assert ratings_of(dataset) == RATINGS
    assert [dataset.tags.names[tag] for tag in dataset.tags.tags] == ["paris", "paris", "null"]
    assert dataset.genome.names.tolist() == ["007", "boats"]
    assert (dataset.genome.films.tolist(), dataset.genome.relevance.tolist()) == ([1], [[51, 255]])


def test_two_files_without_timestamps_are_enough(tmp_path):
    changes = dict.fromkeys(MOVIELENS.keys() - {"movies.csv"})
    folder = write_folder(tmp_path, changes | {"ratings.csv": "userId,movieId,rating\n5,1,4\n"})
    assert ratings_of(read_movielens(folder).dataset) == [(5, 1, 4.0, 0)]


@pytest.mark.parametrize("inside", ["", "ml-tiny/", "../../ml-tiny/"])
def test_a_zip_is_read_where_it_lies(tmp_path, inside):
    path = write_zip(tmp_path / "a" / "b" / "ml-tiny.zip", inside)
    for place in (path, path.parent):
        assert ratings_of(read_movielens(place).dataset) == RATINGS
    assert [found for found in tmp_path.rglob("*") if found.is_file()] == [path]


def test_a_zip_beside_its_folder_is_one_data_set_but_two_editions_need_a_choice(tmp_path):
    write_zip(tmp_path / "ml-tiny.zip")
    write_folder(tmp_path / "ml-tiny")
    assert read_movielens(tmp_path).dataset.name == "ml-tiny"
    write_zip(tmp_path / "ml-other.zip")
    with pytest.raises(MovierecError, match=r"ml-other\.zip, ml-tiny\. Name the one"):
        read_movielens(tmp_path)


def test_unusable_rows_are_counted_by_reason(tmp_path):
    bad = "5,77,4,1\nx,1,4,1\n5,8,9,1\n5,8,,1\n5,1,1.0,999\n9,8,3,soon\n,,,\n"
    reading = read_movielens(
        write_folder(tmp_path, {"ratings.csv": MOVIELENS["ratings.csv"] + bad})
    )
    assert ratings_of(reading.dataset) == [*RATINGS, (9, 8, 3.0, 0)]
    assert {fault.split(": ")[1][:17]: rows for (_, fault), rows in reading.unusable.items()} == {
        "the film is not i": 1,
        "an id is missing ": 1,
        "the rating is not": 2,
        "the person rated ": 1,
        "the timestamp is ": 1,
    }


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffUser ID;Movie ID;Rating;Timestamp\r\n5;1;4,5;1.000\r\n"
        "5;3;2;2.000\r\n9;3;5;3.000\r\n",
        *(
            HEADER.replace(",", separator)
            + '5_1_"4,5"_1.000\n5_3_2_2.000\n9_3_5_3.000\n'.replace("_", separator)
            for separator in ",\t|"
        ),
        *(
            (
                HEADER + "5.000,1.000,4.500,1000.000\n5.000,3.000,2.000,2000.000\n9,3,5,3000\n"
            ).replace(",", separator)
            for separator in ",;\t|"
        ),
        "Ratings\n\nrating\tmovieId\tuserId\ttimestamp\n"
        "5\t3\t9\t3000\n\n2\t3\t5\t2e3\n4.5\t1\t5\t1000",
        HEADER + '"5", 1.0, 4.5 ,1970-01-01 00:16:40,\r5,3,2,"2,000",\r9,3,５,3000,\r',
    ],
)
def test_resaved_ratings_read_the_same(tmp_path, text):
    reading = read_movielens(write_folder(tmp_path, {"ratings.csv": text}))
    assert (ratings_of(reading.dataset), reading.unusable) == (RATINGS, {})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_other_encodings_read_the_same(tmp_path, encoding):
    dataset = read_movielens(write_folder(tmp_path, encoding=encoding)).dataset
    assert (dataset.listing.titles[0], ratings_of(dataset)) == ("Café des Étoiles", RATINGS)


def test_a_sample_that_ends_inside_a_character_is_still_utf8(tmp_path, monkeypatch):
    cut = MOVIELENS["movies.csv"].encode().index("É".encode()) + 1
    monkeypatch.setattr(tables, "SAMPLE_BYTES", cut)
    assert read_movielens(write_folder(tmp_path)).dataset.listing.titles[0] == "Café des Étoiles"


def test_a_genre_has_one_spelling(tmp_path):
    movies = "movieId,title,genres\n1,A,Drama\n3,B,DRAMA | War.\n8,C,Drama\n"
    catalog = read_movielens(write_folder(tmp_path, {"movies.csv": movies})).dataset.listing
    assert catalog.genre_names == ("Drama", "War")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"movies.csv": None}, "has no movies.csv"),
        ({"ratings.csv": ""}, "is empty"),
        ({"ratings.csv": HEADER}, "no usable rating"),
        ({"ratings.csv": "5,1,4.5,1000\n"}, "needs a header"),
        ({"ratings.csv": HEADER + "5,77,4,1\n"}, "not in movies.csv"),
        ({"ratings.csv": HEADER + "5,1,8,1\n5,3,9,1\n9,1,4,1\n"}, "Rescale"),
        ({"ratings.csv": HEADER + "5,1,4,5,1000\n"}, "more cells than its header"),
        ({"ratings.csv": HEADER + "5,1,4,5,6,1000\n"}, "more cells than its header"),
        ({"ratings.csv": HEADER + "5,3,2,1\n5,1,4,5,6,1000\n"}, "line 3 has more cells"),
        ({"ratings.csv": "userId,movieId,rating,rating\n5,1,4,2\n"}, "two columns called rating"),
        ({"movies.csv": 'movieId,title,genres\n1,"Open,Drama\n'}, "not a well-formed table"),
        ({"genome-tags.csv": "tagId,tag\n" + "1,x\n" * 300_000}, "over the limit"),
    ],
)
def test_a_wrong_file_gets_its_cause(tmp_path, changes, message):
    with pytest.raises(MovierecError, match=message):
        read_movielens(write_folder(tmp_path, changes))


def test_a_zip_bomb_is_refused_unread(tmp_path):
    path = write_zip(tmp_path / "bomb.zip", changes={"ratings.csv": HEADER + "0" * 5_000_000})
    with pytest.raises(MovierecError, match="unpacks to over 50 times"):
        read_movielens(path)


def test_a_damaged_zip_is_refused(tmp_path):
    path = write_zip(tmp_path / "ml-tiny.zip")
    whole = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        inside = archive.getinfo("ml-tiny/ratings.csv").header_offset + 60
    for damaged in (whole[:-40], whole[:inside] + bytes(8) + whole[inside + 8 :], b"<html>"):
        path.write_bytes(damaged)
        with pytest.raises(MovierecError, match="damaged"):
            read_movielens(path)


@pytest.mark.parametrize("packing", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_an_oddly_packed_zip_is_refused_unread(tmp_path, packing):
    with pytest.raises(MovierecError, match="Unpack it first"):
        read_movielens(write_zip(tmp_path / "ml-tiny.zip", packing=packing))


ROW = st.tuples(
    st.sampled_from([0, 7, 2**40]), st.sampled_from([1, 3, 8]), st.integers(1, 5), st.integers(0, 3)
)


@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(st.lists(ROW, min_size=1, max_size=15))
def test_the_latest_rating_is_kept_whatever_the_order(tmp_path_factory, rows):
    text = HEADER + "".join(",".join(map(str, row)) + "\n" for row in rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "CHUNK_ROWS", 4)
        reading = read_movielens(write_folder(tmp_path_factory.mktemp("ml"), {"ratings.csv": text}))
    latest = {row[:2]: row for row in sorted(rows, key=lambda row: row[3])}
    assert ratings_of(reading.dataset) == sorted(latest.values())
    assert reading.unusable.total() == len(rows) - len(latest)


def test_the_full_catalogue_keeps_every_film_and_accent(tmp_path, real_data):
    movies = (real_data / "ml-latest-catalogue" / "movies.csv").read_text(encoding="utf-8")
    catalog = read_movielens(write_folder(tmp_path, {"movies.csv": movies})).dataset.listing
    assert len(catalog) == 86_537
    assert catalog.titles[catalog.find(np.array([293]))[0]] == "Léon: The Professional"


def test_ctrl_c_does_not_wait_for_the_whole_genome(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "CHUNK_ROWS", 1)
    scores = MOVIELENS["genome-scores.csv"] + "3,1,0.5\n" * 1000
    chunks = []

    def report(step, share_done):
        if step == "Reading ratings":
            raise KeyboardInterrupt
        chunks.append(share_done)

    with pytest.raises(KeyboardInterrupt):
        read_movielens(write_folder(tmp_path / "ml", {"genome-scores.csv": scores}), report)
    assert len(chunks) < 500


def test_kaggles_names_and_dates(tmp_path):
    names = {"ratings": "rating", "movies": "movie", "links": "link", "tags": "tag"}
    dated = HEADER + "".join(
        f"{user},{film},{stars},1970-01-01 00:{time // 60}:{time % 60:02}\n"
        for user, film, stars, time in RATINGS
    )
    for path in [*write_folder(tmp_path, {"ratings.csv": dated}).iterdir()]:
        path.rename(path.with_stem(names.get(path.stem, path.stem.replace("-", "_"))))
    dataset = read_movielens(tmp_path).dataset
    assert ratings_of(dataset) == RATINGS
    assert dataset.listing.imdb_ids.tolist() == [101, 103, 0]
    assert (len(dataset.tags.tags), len(dataset.genome.films)) == (3, 1)


FLAGS = "|0|0|0|0|1|1" + "|0" * 13
OLD_EDITIONS = {
    "ml-100k": {
        "u.data": "9\t3\t5\t3000\n5\t1\t4.5\t1000\n5\t3\t2\t2000\n",
        "u.item": f'1|Café: 1, 2 (1985)|01-Jan-1985||x{FLAGS}\n3|"Big" Bay (1999)|||x{FLAGS}\n',
        "u1.base": "",
    },
    "ml-1m": {
        "ratings.dat": "5::1::4.5::1000\n5::3::2::2000\n9::3::5::3000\n",
        "movies.dat": '1::Café: 1, 2 (1985)::Children\'s|Comedy\n3::"Big" Bay (1999)::Comedy\n',
        "tags.dat": '5::1::"so, so::1\n',
    },
}


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
@pytest.mark.parametrize("edition", OLD_EDITIONS)
def test_old_editions_as_grouplens_packs_them(tmp_path, edition, encoding):
    with zipfile.ZipFile(path := tmp_path / f"{edition}.zip", "w") as archive:
        for name, text in OLD_EDITIONS[edition].items():
            archive.writestr(f"{edition}/{name}", text.encode(encoding))
    reading = read_movielens(path)
    listing = reading.dataset.listing
    assert (ratings_of(reading.dataset), reading.unusable) == (RATINGS, {})
    assert listing.titles.tolist() == ["Café: 1, 2", '"Big" Bay']
    assert listing.genres_of(0) == ["Children", "Comedy"]


def test_one_file_of_an_old_edition_is_not_called_damaged(tmp_path):
    (path := tmp_path / "ratings.dat").write_text("5::1::4::1000\n")
    with pytest.raises(MovierecError, match="is one file"):
        read_movielens(path)


def test_the_starter_keeps_every_film_and_accent():
    listing = read_movielens(STARTER_DATA).dataset.listing
    assert len(listing) == 9125
    assert listing.titles[listing.find(np.array([293]))[0]] == "Léon: The Professional"
