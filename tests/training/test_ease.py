import numpy as np
from scipy import sparse

from movierec.arrays import SparseRows
from movierec.models.batch import preference
from movierec.training.ease import DROPOUT_ODDS, SHORT_LENGTH, USUAL_LENGTH, fit_ease


def test_each_column_is_the_regression_of_one_film_on_the_others(monkeypatch):
    monkeypatch.setattr("movierec.training.ease.PEOPLE_AT_ONCE", 25)
    monkeypatch.setattr("movierec.training.ease.PENALTY", 5)
    rng = np.random.default_rng(0)
    lengths = np.linspace(0.02, 0.3, 60)[:, None]  # for the sparse product and the dense one
    stars = rng.integers(1, 11, (60, 300)) / 2 * (rng.random((60, 300)) < lengths)
    core = np.arange(10, 300)
    links = fit_ease(SparseRows.of(sparse.csr_array(stars)), core, k=300)
    weights, liked = links.as_scipy().toarray(), np.where(stars > 0, preference(stars), 0)
    liked *= np.sqrt(USUAL_LENGTH / ((stars > 0).sum(axis=1, keepdims=True) + SHORT_LENGTH))
    for film in (10, 150, 299):
        others = core[core != film]
        gram = liked[:, others].T @ liked[:, others]
        penalties = np.diag(5 + DROPOUT_ODDS * gram.diagonal())
        expected = np.linalg.solve(gram + penalties, liked[:, others].T @ liked[:, film])
        np.testing.assert_allclose(weights[others, film], expected, rtol=0.01, atol=1e-5)
    assert not weights.diagonal().any()
    assert not weights[:10].any()
