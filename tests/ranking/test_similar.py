import csv

import numpy as np
import pytest
from movierec.ranking.similar.crowd import Spreads
from movierec.ranking.similar.methods import Library, Method
from movierec.training.features import build_features
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import cosine_similarity, sigmoid_kernel

from movierec.catalog.matching import Matcher, Query
from movierec.datasets.joining import join_catalog
from movierec.datasets.metadata import OMDB, Omdb, omdb_path
from movierec.datasets.movielens import read_movielens
from movierec.datasets.omdb import read_omdb
from movierec.datasets.tally import Tally
from movierec.errors import MovierecError
from movierec.home import STARTER_DATA, Home
from movierec.storage import mapped
from tests.datasets.planted import write_folder


def library_of(path, home, omdb=None):
    dataset, home = read_movielens(path).dataset, Home(home)
    if omdb:
        mapped.save(omdb_path(home), Omdb(read_omdb(omdb, Tally(), lambda _: None)), OMDB)
    details, stars = join_catalog(home, dataset.listing), dataset.ratings.stars
    catalog = details
    return Library(catalog, build_features(dataset), stars, Spreads.of(stars))


def like(library, title, method=Method.BLEND, top=10):
    film = Matcher(library.catalog).search(title)[0]
    found = library.similar(film, method, np.arange(len(library.catalog)), top)
    return {library.catalog.titles[alike.film]: alike for alike in found}


def dense(rows):
    matrix = np.zeros((len(rows), rows.width))
    matrix[rows.owners, rows.columns] = rows.values
    return matrix


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    return library_of(STARTER_DATA, tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="module")
def small(real_data, tmp_path_factory):
    return library_of(real_data / "ml-latest-small", tmp_path_factory.mktemp("home"))


@pytest.fixture
def planted(tmp_path):
    scores = "movieId,tagId,relevance\n1,1,0.2\n1,2,1\n3,1,0\n3,2,0.8\n4,1,1\n4,2,0.2\n"
    movies = (
        "movieId,title,genres\n1,Aft (1990),War\n3,Bow (1950),Crime\n4,Spy (1990),War\n8,Nil,\n"
    )
    changes = {"genome-scores.csv": scores, "movies.csv": movies}
    return library_of(write_folder(tmp_path / "ml", changes), tmp_path)


def test_genres_gives_the_published_ten_for_goldeneye(small):
    assert "; ".join(like(small, "GoldenEye", Method.GENRES)) == (
        "Broken Arrow; Cliffhanger; Executive Decision; Surviving the Game; The Rock; "
        "Chain Reaction; Maximum Risk; Die Hard 2; Anaconda; Con Air"
    )


def test_plot_gives_nine_of_the_published_ten_for_the_avengers(real_data, tmp_path):
    top250 = next((real_data / "imdb-top250").glob("*.csv"))
    found = like(library_of(STARTER_DATA, tmp_path, top250), "The Avengers (2012)", Method.PLOT)
    published = {
        *("Guardians of the Galaxy Vol. 2", "Aliens", "Guardians of the Galaxy", "The Martian"),
        *("Terminator 2: Judgment Day", "The Terminator", "The Thing", "Interstellar"),
        *("Spider-Man: Homecoming", "The Matrix"),
    }
    assert len(published & found.keys()) >= 9
    assert "cast: Robert Downey Jr." in found["Spider-Man: Homecoming"].shares


def test_the_default_agrees_with_people_better_than_genres_do(small, real_data):
    with (real_data / "more-like-this" / "ratings.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    matcher = Matcher(small.catalog)
    ones, others = (
        matcher.match([Query(row[f"title_{side}"], int(row[f"year_{side}"])) for row in rows])
        for side in (1, 2)
    )
    pairs = [
        (one.film, other.film, row["rating"] == "OK")
        for one, other, row in zip(ones, others, rows, strict=True)
        if min(one.film, other.film) >= 0
    ]

    def auc(method):
        scores = {film: small.compare(film, method).scores for film in {pair[0] for pair in pairs}}
        return roc_auc_score([ok for *_, ok in pairs], [scores[a][b] for a, b, _ in pairs])

    blend, genres = auc(Method.BLEND), auc(Method.GENRES)
    print(f"{len(pairs)} pairs: blend {blend:.3f}, genres {genres:.3f}")
    assert blend >= genres + 0.06


def test_ratings_is_the_cosine_of_rating_columns(starter):
    columns = dense(starter.stars).T
    expected = cosine_similarity(columns[[9]], columns)[0]
    assert starter.compare(9, Method.RATINGS).scores == pytest.approx(expected, abs=1e-5)


def test_tags_is_the_sigmoid_kernel_and_its_digits_tell_films_apart(planted, starter):
    rows = dense(planted.features.ngrams.rows)
    assert planted.compare(0, Method.TAGS).scores == pytest.approx(sigmoid_kernel(rows)[0])
    assert len({alike.similarity for alike in like(starter, "Shrek", Method.TAGS, 99).values()}) > 5


def test_genome_is_the_cosine_of_relevance_among_scored_films(planted):
    found = like(planted, "Aft", Method.GENOME)
    assert list(found) == ["Bow", "Spy"]
    assert found["Bow"].similarity == pytest.approx(1 / np.hypot(0.2, 1), abs=1e-5)
    assert found["Bow"].shares == "tags: boats"
    assert "boats" in like(planted, "Aft")["Bow"].shares


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (Method.PLOT, "The data has no plot.*ingest --imdb"),
        (Method.GENOME, "Nil has no genome.*ingest --download"),
        (Method.RATINGS, "Nil has no ratings"),
    ],
)
def test_a_method_without_its_data_says_how_to_add_it(planted, method, message):
    with pytest.raises(MovierecError, match=message):
        like(planted, "Nil", method)


def test_a_film_that_nothing_describes_still_gets_finite_scores(planted):
    assert np.isfinite([alike.similarity for alike in like(planted, "Nil").values()]).all()


def test_the_default_finds_series_and_fans(starter):
    assert set(like(starter, "Toy Story", top=2)) == {"Toy Story 2", "Toy Story 3"}
    assert {"My Neighbor Totoro", "Princess Mononoke"} <= like(starter, "Spirited Away").keys()
    assert "liked by the same people" in like(starter, "Toy Story")["Toy Story 2"].shares
    assert "title: matrix" in like(starter, "The Matrix")["The Matrix Reloaded"].shares


def test_an_obscure_film_is_not_like_whatever_its_one_rater_saw(starter):
    counts = starter.catalog.counts
    for film in np.flatnonzero(counts == 1)[::150]:
        found = starter.similar(film, Method.BLEND, [], 10)
        assert np.median(counts[[alike.film for alike in found]]) > 1


def test_little_is_known_of_a_film_without_a_crowd_or_a_genome(starter, planted):
    search = Matcher(starter.catalog).search
    assert starter.knows_little(search("Wendy and Lucy")[0])
    assert not starter.knows_little(search("Toy Story")[0])
    assert [planted.knows_little(film) for film in range(4)] == [False, False, False, True]
