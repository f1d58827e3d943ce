import numpy as np
import pytest
from movierec.training.features import build_features, content_matrix
from msgspec.structs import replace

from movierec.catalog.films import Catalog
from movierec.catalog.terms import Terms
from movierec.datasets.movielens import read_movielens
from movierec.training import features as builder
from tests.datasets.planted import MOVIELENS, write_folder


@pytest.fixture
def dataset(tmp_path):
    return read_movielens(write_folder(tmp_path)).dataset


def test_a_film_has_its_best_genome_tags_or_else_its_users_tags(dataset, monkeypatch):
    monkeypatch.setattr(builder, "TAGS_PER_FILM", 1)
    features = build_features(dataset)
    assert [features.tags.names_of(film) for film in range(3)] == [["paris"], ["boats"], []]
    assert set(features.ngrams.names_of(1)) == {"crime", "drama", "crime drama", "boats"}
    assert features.title_words.names_of(0) == ["cafe", "des", "etoiles"]


def test_a_shared_director_brings_films_together(dataset):
    features, bare = build_features(dataset), Catalog.of(dataset.listing)
    directed = replace(bare, directors=Terms.of([["Ann"], ["Ann"], [], ["Ann"]]))
    before, after = (content_matrix(dataset, features, details) for details in (bare, directed))
    assert not (before @ before.T).toarray()[0, 1]
    assert (after @ after.T).toarray() == pytest.approx(np.array([[1, 1, 0], [1, 1, 0], [0, 0, 0]]))


def test_films_with_no_genres_tags_or_words_are_no_error(tmp_path):
    changes = dict.fromkeys(MOVIELENS.keys() - {"ratings.csv"})
    changes["movies.csv"] = "movieId,title,genres\n1,A,\n3,It,\n"
    dataset = read_movielens(write_folder(tmp_path, changes)).dataset
    content = content_matrix(dataset, build_features(dataset), Catalog.of(dataset.listing))
    assert content.shape == (2, 0)
