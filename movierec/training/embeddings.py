"""What is fitted by factorising the ratings: user KNN's embeddings, and the features of stars."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from scipy import sparse
from sklearn.preprocessing import normalize

from movierec.arrays import Array, SparseRows, coarse, half_precision, unit_rows
from movierec.datasets.dataset import Ratings
from movierec.models.batch import UserBatch, batches, preference
from movierec.models.descriptors import closeness, rarity
from movierec.models.knn import UserKnn, dense_rows
from movierec.models.model import ItemStats
from movierec.models.placement import STAR_STEP
from movierec.parallel import in_parallel
from movierec.profiles.history import History, histories_of
from movierec.training.content import Content
from movierec.training.item_stats import offsets
from movierec.training.matrices import dense_product, principal_axes

FEWEST_DIMENSIONS, MOST_DIMENSIONS, DIMENSION_PEOPLE = 48, 128, 40
KNN_DIMENSIONS = 80
# Sharing an obscure film says more than sharing a famous one.
POPULARITY_POWER = -0.5
# Below this mean preference, being rarer makes a film no more telling to the RBM.
RARE = 0.01
RESIDUAL_DIMENSIONS, AUDIENCE_DIMENSIONS = 32, 24
# Priors of the star features, in units of a person's noise.
CONSTANT, BASELINE, POPULARITY, AUDIENCE, SUBJECT, YEAR = 0.5, 0.5, 0.15, 0.6, 0.4, 0.2


def core_preferences(stars: SparseRows, core: Array) -> sparse.csr_array:
    """People × core films."""
    matrix = stars.with_values(preference(stars.values.astype(np.float32))).as_scipy()[:, core]
    matrix.eliminate_zeros()
    return matrix


def factorise(preferences: sparse.csr_array, stats: ItemStats) -> tuple[Array, Array]:
    """Core films × dimensions, twice: user KNN's basis, and starting weights for the RBM."""
    weights = np.exp(POPULARITY_POWER * stats.popularity[stats.core])
    rows = normalize(preferences @ sparse.diags_array(weights), copy=False)
    dimensions = np.clip(rows.shape[0] // DIMENSION_PEOPLE, FEWEST_DIMENSIONS, MOST_DIMENSIONS)
    axes = principal_axes(rows, int(dimensions))
    spreads = np.linalg.norm(rows @ axes, axis=0)
    usual = preferences.sum(axis=0) / preferences.shape[0]
    patterns = unit_rows(axes.T / np.sqrt(usual + RARE)).T * np.sqrt(len(usual))
    patterns *= spreads / spreads.max(initial=1e-12)
    return coarse(weights[:, None] * axes[:, :KNN_DIMENSIONS]), patterns.astype(np.float32)


class RowMaker:
    """Dense rows without the cost of scoring films outside the core."""

    def __init__(self, content: SparseRows, core: Array) -> None:
        self.core, self._links = core, content.as_scipy()[:, core]

    def rows(self, histories: Sequence[History]) -> Array:
        batch = UserBatch.of(histories)
        shape = batch.size, self._links.shape[0]
        liked = sparse.csr_array((batch.preference, (batch.people, batch.films)), shape)
        return dense_rows(batch, self.core, dense_product(liked, self._links))


def fit_user_knn(
    sample: Ratings, stats: ItemStats, maker: RowMaker, basis: Array, k: int
) -> UserKnn:
    stars = sample.stars.with_values(sample.stars.values.astype(np.float32))
    knn = UserKnn(k, basis, np.empty(0), stars, half_precision(offsets(stars, stats.baselines)))
    # A neighbour stands for their whole taste, not for what they watched last.
    undated = replace(sample, times=np.zeros_like(sample.times))
    people = histories_of(undated, np.arange(len(sample)))
    positions = in_parallel(
        lambda batch: knn.embed(maker.rows(people[batch])), batches(people, len(stats.core))
    )
    return replace(knn, positions=coarse(np.concatenate([*positions])))


def fit_leanings(stars: SparseRows, genres: Array) -> Array:
    """Films × genres: how the genres that a film's raters watch differ from everyone's."""
    rated = stars.binary().as_scipy()
    tastes = unit_rows(rated @ unit_rows(genres * rarity(genres.sum(axis=0), len(genres))))
    return coarse(unit_rows(rated.T @ (tastes - tastes.mean(axis=0))))


def fit_star_features(knn: UserKnn, stats: ItemStats, content: Content) -> Array:
    stars = knn.ratings
    weights = np.repeat((stars.sizes.clip(min=1) / 100) ** -0.25, stars.sizes).astype(np.float32)
    residuals = stars.values - stats.baselines[stars.columns] - knn.offsets[stars.owners]
    mass = stars.with_values(weights**2).total()

    def embed(job: tuple[Array, int, float]) -> Array:
        """Short rows whose dot products are near the shrunken cosines of the films' long ones."""
        values, dimensions, prior = job
        shrunken = values * ((mass + prior) ** -0.5)[stars.columns]
        # The axes should suit the films that people really ask about.
        asked = stars.with_values(shrunken * (mass**0.25)[stars.columns]).as_scipy().T
        axes = principal_axes(asked, dimensions)
        return np.asarray(stars.with_values(shrunken).as_scipy().T @ axes)

    audience, pattern = in_parallel(
        embed, [(weights, AUDIENCE_DIMENSIONS, 1), (weights * residuals, RESIDUAL_DIMENSIONS, 8)]
    )
    audience /= np.linalg.norm(audience, axis=1, keepdims=True).clip(min=1e-9) ** 0.5
    usual = np.exp(stats.popularity) / np.exp(stats.popularity).sum()
    # How far to trust the pattern of other people's ratings depends on how many there are.
    pattern_prior = np.interp(np.log10(len(stars)), (2.7, 4), (0.7, 1.8))
    features = [
        pattern_prior * pattern,
        np.full(stars.width, CONSTANT),
        BASELINE * (stats.baselines - usual @ stats.baselines),
        POPULARITY * (stats.popularity - usual @ stats.popularity),
        AUDIENCE * audience,
        SUBJECT * content.summary,
        YEAR * closeness(content.years, 10),
    ]
    # An even step suits features that are only ever summed, and compresses well.
    return half_precision(np.round(np.column_stack(features) / STAR_STEP) * STAR_STEP)
