"""Training the RBM: contrastive divergence, then fine-tuning to predict what a row leaves out."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import astuple

from movierec.arrays import Array, coarse
from movierec.config import RbmSettings
from movierec.models.rbm import Rbm
from movierec.training.tensors import adam, compiled, tf

# The neighbours' row is much longer than the person's own, so its weights take smaller steps.
PEER_STEP = 0.03
CONTRASTIVE_STEP = 0.1
DROPOUT = 0.2
SMALLEST_PROBABILITY = 1e-3


class RbmBatch(NamedTuple):
    """People × core films."""

    own: Array
    peers: Array
    seen: Array  # films that are no candidates
    wanted: Array  # preferences for the hidden films


def contrastive_gradients(rbm: Rbm, own: Any, peers: Any, seed: Any, steps: int = 1) -> Rbm:
    """The gradient of the negative log-likelihood, estimated by `steps` of Gibbs sampling."""
    seeds = iter(tf.unstack(tf.random.split(seed, 3 * steps)))

    def draw(probabilities: Any) -> Any:
        chances = tf.random.stateless_uniform(tf.shape(probabilities), next(seeds))
        return tf.cast(chances < probabilities, tf.float32)

    def statistics(own: Any, peers: Any) -> Rbm:
        hidden = rbm.hidden(own, peers, tf)
        own, peers = own - rbm.own_centre, peers - rbm.peer_centre
        share = hidden / tf.cast(tf.shape(hidden)[0], tf.float32)
        return Rbm(
            own_weights=tf.matmul(own, share, transpose_a=True),
            own_bias=tf.reduce_mean(own, 0),
            own_centre=tf.zeros_like(rbm.own_centre),
            peer_weights=tf.matmul(peers, share, transpose_a=True),
            peer_bias=tf.reduce_mean(peers, 0),
            peer_centre=tf.zeros_like(rbm.peer_centre),
            hidden_bias=tf.reduce_mean(hidden, 0),
        )

    data = statistics(own, peers)
    for _ in range(steps):
        hidden = draw(rbm.hidden(own, peers, tf) + 0.5) - 0.5
        own = draw(tf.sigmoid(rbm.own_logits(hidden, tf)))
        peers = draw(tf.sigmoid(rbm.peer_logits(hidden, tf)))
    pairs = zip(astuple(statistics(own, peers)), astuple(data), strict=True)
    return Rbm(*(dreamt - real for dreamt, real in pairs))


class RbmTrainer:
    def __init__(
        self,
        own_mean: Array,
        peer_mean: Array,
        patterns: Array,
        settings: RbmSettings,
        rng: np.random.Generator,
    ) -> None:
        """The first hidden units start from the columns of `patterns`, and the rest at random."""

        def weights(scale: float) -> Array:
            shape = len(own_mean), settings.hidden_units
            return scale * rng.standard_normal(shape, np.float32)

        def log_odds(mean: Array) -> Any:
            chance = mean.clip(SMALLEST_PROBABILITY, 1 - SMALLEST_PROBABILITY)
            return tf.Variable(np.log(chance / (1 - chance)))

        self._settings, self._rng = settings, rng
        own_weights = np.hstack([patterns, weights(0.03)])[:, : settings.hidden_units]
        self._rbm = Rbm(
            own_weights=tf.Variable(own_weights),
            own_bias=log_odds(own_mean),
            own_centre=tf.constant(own_mean),
            peer_weights=tf.Variable(weights(0.03 * PEER_STEP)),
            peer_bias=log_odds(peer_mean),
            peer_centre=tf.constant(peer_mean),
            hidden_bias=tf.Variable(tf.zeros(settings.hidden_units)),
        )

    def result(self) -> Rbm:
        return Rbm(*(coarse(np.asarray(part)) for part in astuple(self._rbm)))

    def contrast(self, batches: Iterable[RbmBatch], steps: int, decay: float) -> None:
        def gradients(batch: RbmBatch, seed: Any) -> Rbm:
            return contrastive_gradients(self._rbm, batch.own, batch.peers, seed)

        self._descend(gradients, batches, steps, CONTRASTIVE_STEP, decay)

    def fine_tune(self, batches: Iterable[RbmBatch], steps: int, decay: float) -> None:
        rbm = self._rbm

        def gradients(batch: RbmBatch, seed: Any) -> Rbm:
            # Long histories count for more than short ones, but not in proportion.
            wanted = batch.wanted * tf.math.rsqrt(tf.reduce_sum(batch.wanted, 1, True) + 1e-6)
            with tf.GradientTape() as tape:
                hidden = rbm.hidden(batch.own, batch.peers, tf)
                hidden = tf.nn.experimental.stateless_dropout(hidden, DROPOUT, seed)
                logits = tf.where(batch.seen, -30.0, rbm.own_logits(hidden, tf))
                loss = -tf.reduce_mean(tf.reduce_sum(wanted * tf.nn.log_softmax(logits), 1))
            return Rbm(*tape.gradient(loss, astuple(rbm), unconnected_gradients="zero"))

        self._descend(gradients, batches, steps, 1, decay)

    def _descend(
        self,
        gradients: Callable[[RbmBatch, Any], Rbm],
        batches: Iterable[RbmBatch],
        steps: int,
        pace: float,
        decay: float,
    ) -> None:
        def own_side(rbm: Rbm) -> list[Any]:
            return [rbm.own_weights, rbm.own_bias, rbm.hidden_bias]

        def peer_side(rbm: Rbm) -> list[Any]:
            return [rbm.peer_weights, rbm.peer_bias]

        rbm, rate = self._rbm, pace * self._settings.learning_rate
        optimizers = {
            own_side: adam(own_side(rbm), rate, decay, steps),
            peer_side: adam(peer_side(rbm), rate * PEER_STEP, decay / PEER_STEP, steps),
        }

        def step(batch: RbmBatch, seed: Any) -> None:
            found = gradients(batch, seed)
            for side, optimizer in optimizers.items():
                optimizer.apply(side(found), side(rbm))

        step = compiled(step)
        for batch in batches:
            step(batch, self._rng.integers(2**31, size=2))
