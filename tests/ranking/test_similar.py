import csv

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import cosine_similarity, sigmoid_kernel

from movierec import Recommender
from movierec.catalog.matching import Matcher, Query
from movierec.errors import MovierecError
from movierec.ranking.similar import Measure, compare, knows_little, similar
from tests.datasets.planted import write_folder
from tests.families import families
from tests.fitted import scorer_of
from tests.support import measured
from tests.today import LANTERN


def like(scorer, title, measure=Measure.BLEND, top=10):
    catalog = scorer.catalog
    film = Matcher(catalog).search(title)[0]
    found = similar(scorer, film, measure, np.arange(len(catalog)), top)
    return {catalog.titles[alike.film]: alike for alike in found}


def with_all(scorer, film, measure):
    return compare(scorer, measure, film, np.arange(len(scorer.catalog)))


@pytest.fixture(scope="module")
def scorer(starter):
    return starter.scorer


@pytest.fixture(scope="module")
def small(real_data):
    return scorer_of(real_data / "ml-latest-small")


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    scores = "movieId,tagId,relevance\n1,1,0.2\n1,2,1\n3,1,0\n3,2,0.8\n4,1,1\n4,2,0.2\n"
    movies = (
        "movieId,title,genres\n1,Aft (1990),War\n3,Bow (1950),Crime\n4,Spy (1990),War\n8,Nil,\n"
    )
    changes = {"genome-scores.csv": scores, "movies.csv": movies}
    return scorer_of(write_folder(tmp_path_factory.mktemp("ml"), changes))


def test_genres_gives_the_published_ten_for_goldeneye(small):
    assert "; ".join(like(small, "GoldenEye", Measure.GENRES)) == (
        "Broken Arrow; Cliffhanger; Executive Decision; Surviving the Game; The Rock; "
        "Chain Reaction; Maximum Risk; Die Hard 2; Anaconda; Con Air"
    )


def test_plot_gives_nine_of_the_published_ten_for_the_avengers(real_data, tmp_path):
    top250 = next((real_data / "imdb-top250").glob("*.csv"))
    recommender = Recommender(tmp_path)
    recommender.ingest(imdb=top250)
    found = like(recommender.workspace.scorer, "The Avengers (2012)", Measure.PLOT)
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
        scores = {film: with_all(small, film, method) for film in {pair[0] for pair in pairs}}
        return roc_auc_score([ok for *_, ok in pairs], [scores[a][b] for a, b, _ in pairs])

    blend, genres = auc(Measure.BLEND), auc(Measure.GENRES)
    print(f"{len(pairs)} pairs: blend {blend:.3f}, genres {genres:.3f}")
    assert blend >= max(0.815, genres + 0.08)


def test_genres_is_the_cosine_of_genres_and_decade(scorer):
    catalog = scorer.catalog
    decades = catalog.years[:, None] // 10 == np.arange(187, 203)
    rows = np.hstack([catalog.genres, decades])
    assert with_all(scorer, 9, Measure.GENRES) == pytest.approx(
        cosine_similarity(rows[[9]], rows)[0]
    )
    assert "; ".join(like(scorer, "GoldenEye", Measure.GENRES)) == (
        "Broken Arrow; Cliffhanger; Executive Decision; Surviving the Game; The Rock; "
        "Chain Reaction; Maximum Risk; Die Hard 2; Anaconda; Con Air"
    )


def test_plot_is_the_cosine_of_bags_of_genres_makers_three_actors_and_keywords(tmp_path):
    (tmp_path / "plots.csv").write_text(
        "Title,Year,Genre,Director,Actors,Plot\n"
        'Heat,1995,"Crime, Drama",Ann,"Bo, Cy, Di, Ed",The thief and the detective.\n'
        'Casino,1995,Crime,Flo,"Cy, Gus",A thief in the desert.\n'
        'Jumanji,1995,Fantasy,Ann,"Ed, Hal",A game of the jungle.\n'
    )
    bags = CountVectorizer().fit_transform(
        [
            "crime drama ann bo cy di thief detective",
            "crime flo cy gus thief desert",
            "fantasy ann ed hal game jungle",
        ]
    )
    recommender = Recommender(tmp_path / "home")
    recommender.ingest(imdb=tmp_path / "plots.csv")
    found = like(recommender.workspace.scorer, "Heat (1995)", Measure.PLOT)
    assert list(found) == ["Casino", "Jumanji"]
    cosines = [alike.similarity for alike in found.values()]
    assert cosines == pytest.approx(cosine_similarity(bags)[0, 1:], abs=1e-5)


def test_the_default_tells_families_of_films_apart_better_than_genres_do(starter):
    kin = families(starter)
    films, family = np.concatenate(kin), np.repeat(range(len(kin)), [*map(len, kin)])
    pairs = ~np.eye(len(films), dtype=bool)

    def auc(measure):
        scores = np.array([compare(starter.scorer, measure, film, films) for film in films])
        return measured(roc_auc_score((family[:, None] == family)[pairs], scores[pairs]))

    assert auc(Measure.BLEND) >= auc(Measure.GENRES) + 0.04


def test_ratings_is_the_cosine_of_rating_columns(starter):
    columns = starter.dataset.ratings.stars.as_scipy().T.toarray()
    expected = cosine_similarity(columns[[9]], columns)[0]
    assert with_all(starter.scorer, 9, Measure.RATINGS) == pytest.approx(expected, abs=1e-5)


def test_tags_is_the_sigmoid_kernel_and_its_digits_tell_films_apart(planted, scorer):
    rows = planted.model.tagging.ngrams.rows.as_scipy().toarray()
    assert with_all(planted, 0, Measure.TAGS) == pytest.approx(sigmoid_kernel(rows)[0])
    assert len({alike.similarity for alike in like(scorer, "Shrek", Measure.TAGS, 99).values()}) > 5


def test_genome_is_the_cosine_of_relevance_among_scored_films(planted):
    found = like(planted, "Aft", Measure.GENOME)
    assert list(found) == ["Bow", "Spy"]
    assert found["Bow"].similarity == pytest.approx(1 / np.hypot(0.2, 1), abs=1e-5)
    assert found["Bow"].shares == "tags: boats"
    assert "boats" in like(planted, "Aft")["Bow"].shares


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (Measure.PLOT, "The data has no plot.*ingest\\(imdb"),
        (Measure.GENOME, "Nil has no genome.*update"),
        (Measure.RATINGS, "Nil has no ratings"),
    ],
)
def test_a_method_without_its_data_says_how_to_add_it(planted, method, message):
    with pytest.raises(MovierecError, match=message):
        like(planted, "Nil", method)


@pytest.mark.parametrize("method", ["tags", "ratings", "genome"])
def test_a_film_that_only_imdb_knows_is_said_to_be_outside_movielens(today, method):
    with pytest.raises(MovierecError, match=f"from MovieLens, and {LANTERN.title} .* is not one"):
        today.similar(LANTERN.title, method=method)


def test_a_film_that_nothing_describes_still_gets_finite_scores(planted):
    assert np.isfinite([alike.similarity for alike in like(planted, "Nil").values()]).all()


def test_the_default_finds_series_and_fans(scorer):
    assert set(like(scorer, "Toy Story", top=2)) == {"Toy Story 2", "Toy Story 3"}
    assert {"My Neighbor Totoro", "Princess Mononoke"} <= like(scorer, "Spirited Away").keys()
    assert "liked by the same people" in like(scorer, "Toy Story")["Toy Story 2"].shares
    assert "series" in like(scorer, "The Matrix")["The Matrix Reloaded"].shares


def test_an_obscure_film_is_not_like_whatever_its_one_rater_saw(starter):
    counts = starter.catalog.counts
    for film in np.flatnonzero(counts == 1)[::150]:
        found = similar(starter.scorer, film, Measure.BLEND, np.arange(len(counts)), 10)
        assert np.median(counts[[alike.film for alike in found]]) > 1


def test_little_is_known_of_a_film_without_a_crowd_or_a_genome(starter, planted):
    search = Matcher(starter.catalog).search
    assert knows_little(starter.scorer, search("Wendy and Lucy")[0])
    assert not knows_little(starter.scorer, search("Toy Story")[0])
    assert [knows_little(planted, film) for film in range(4)] == [False, False, False, True]
