"""Learning the final adjustment, with a listwise softmax loss."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from movierec.arrays import Array
from movierec.models.model import Ranker
from movierec.profiles.history import DISLIKE, LIKE
from movierec.training.candidates import Shortlists
from movierec.training.recipes import Recipe
from movierec.training.tensors import adam, compiled, on_processor, tf

FEWEST_STEPS, STEPS, PASSES, BATCH, RATE = 200, 1000, 10, 112, 0.014
# A film known to be disliked competes with the liked ones as this many films would.
DISLIKE_WEIGHT = 8
TRAINED = ("direct_weights", "hidden_weights", "hidden_bias", "output_weights")


@on_processor
def fit_ranker(recipe: Recipe, lists: Shortlists, rng: np.random.Generator) -> Ranker:
    """The mean of several networks is one wider network."""
    scaled = _scaled(recipe, lists.signals, rng)
    members = [
        _fitted(_initialised(scaled, recipe, rng), recipe, lists, rng)
        for _ in range(recipe.members)
    ]
    direct, hidden, biases, outputs = ([getattr(one, name) for one in members] for name in TRAINED)
    return replace(
        scaled,
        direct_weights=np.mean(direct, axis=0),
        hidden_weights=np.hstack(hidden),
        hidden_bias=np.hstack(biases),
        output_weights=np.vstack(outputs) / len(members),
    )


def _fitted(start: Ranker, recipe: Recipe, lists: Shortlists, rng: np.random.Generator) -> Ranker:
    signals = recipe.signals
    variables = {name: tf.Variable(getattr(start, name)) for name in TRAINED}
    ranker, weights = replace(start, **variables), list(variables.values())

    liked = lists.allowed & (lists.stars >= LIKE)
    likes = liked.sum(axis=1, keepdims=True)
    wanted = (liked * likes.clip(max=recipe.likes_counted) / likes.clip(min=1)).astype(np.float32)
    handicaps = np.log(DISLIKE_WEIGHT) * ((lists.stars > 0) & (lists.stars <= DISLIKE))
    handicaps = np.where(lists.allowed, handicaps, -30).astype(np.float32)

    useful = np.flatnonzero(likes)
    steps = min(STEPS, max(PASSES * len(useful) // BATCH, FEWEST_STEPS)) if len(useful) else 0
    optimizer = adam(weights, RATE, recipe.weight_decay, steps)

    def step(table: Any, wanted: Any, handicaps: Any) -> None:
        rows = tf.reshape(tf.cast(table, tf.float32), (-1, len(signals)))
        with tf.GradientTape() as tape:
            scores = tf.reshape(ranker.forward(rows, tf), tf.shape(wanted)) + handicaps
            loss = -tf.reduce_sum(wanted * tf.nn.log_softmax(scores)) / BATCH
        optimizer.apply(tape.gradient(loss, weights, unconnected_gradients="zero"), weights)

    step = compiled(step)
    order = rng.permutation(np.resize(useful, steps * BATCH))
    for batch in order.reshape(-1, BATCH):
        step(lists.signals[batch], wanted[batch], handicaps[batch])
    return replace(start, **{name: variable.numpy() for name, variable in variables.items()})


def _scaled(recipe: Recipe, table: Array, rng: np.random.Generator) -> Ranker:
    """A ranker that knows the range of its signals, and has no weights yet."""
    rows = table.reshape(-1, len(recipe.signals))
    sample = rows[rng.integers(len(rows), size=40_000)].astype(np.float32)
    scale = np.where(np.ptp(sample, axis=0) > 0, sample.std(axis=0), 1)
    ranges = sample.min(axis=0), sample.max(axis=0), sample.mean(axis=0), scale
    return Ranker(recipe.shortlist, recipe.signals, *ranges, *[np.empty(0)] * len(TRAINED))


def _initialised(scaled: Ranker, recipe: Recipe, rng: np.random.Generator) -> Ranker:
    signals, units = len(recipe.signals), recipe.hidden_units
    return replace(
        scaled,
        # With nothing to learn from, the RBM's order stands.
        direct_weights=0.3 * np.array([[name == "rbm"] for name in recipe.signals], np.float32),
        hidden_weights=rng.standard_normal((signals, units), np.float32) / signals**0.5,
        hidden_bias=np.zeros(units, np.float32),
        output_weights=0.02 * rng.standard_normal((units, 1), np.float32),
    )
