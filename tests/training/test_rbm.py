from itertools import product

import numpy as np
from msgspec.structs import asdict, replace

from movierec.config import RbmSettings
from movierec.models.rbm import Rbm
from movierec.training.rbm import RbmBatch, RbmTrainer, contrastive_gradients
from movierec.training.tensors import tf

FILMS, UNITS = 3, 2
LEARNED = ("own_weights", "own_bias", "peer_weights", "peer_bias", "hidden_bias")


def states(units):
    return np.array(list(product([0.0, 1.0], repeat=units)))


def tiny_rbm(rng):
    return Rbm(
        own_weights=rng.normal(0, 0.8, (FILMS, UNITS)),
        own_bias=rng.normal(0, 0.5, FILMS),
        own_centre=rng.random(FILMS),
        peer_weights=rng.normal(0, 0.8, (FILMS, UNITS)),
        peer_bias=rng.normal(0, 0.5, FILMS),
        peer_centre=rng.random(FILMS),
        hidden_bias=rng.normal(0, 0.5, UNITS),
    )


def exact_loss(rbm, rows):
    """The negative log-likelihood, from the energy of every possible state."""

    def log_weights(visible):
        own, peers = visible[:, :FILMS] - rbm.own_centre, visible[:, FILMS:] - rbm.peer_centre
        drive = own @ rbm.own_weights + peers @ rbm.peer_weights + rbm.hidden_bias
        hidden = np.logaddexp.reduce(drive @ (states(UNITS) - 0.5).T, axis=1)
        return own @ rbm.own_bias + peers @ rbm.peer_bias + hidden

    return np.logaddexp.reduce(log_weights(states(2 * FILMS))) - log_weights(rows).mean()


def exact_gradient(rbm, rows, step=1e-6):
    slopes = []
    for name in LEARNED:
        for place in np.ndindex(getattr(rbm, name).shape):
            moved = getattr(rbm, name).copy()
            moved[place] += step
            slopes.append(exact_loss(replace(rbm, **{name: moved}), rows) - exact_loss(rbm, rows))
    return np.array(slopes) / step


def sampled_gradient(rbm, rows, steps):
    rbm = Rbm(**{name: tf.constant(part, tf.float32) for name, part in asdict(rbm).items()})
    chains = np.tile(rows, (20_000, 1)).astype(np.float32)
    found = contrastive_gradients(rbm, chains[:, :FILMS], chains[:, FILMS:], [1, 2], steps)
    return np.concatenate([getattr(found, name).numpy().ravel() for name in LEARNED])


def test_contrastive_divergence_against_the_exact_gradient():
    rng = np.random.default_rng(0)
    rbm, rows = tiny_rbm(rng), rng.integers(2, size=(5, 2 * FILMS)).astype(float)
    exact = exact_gradient(rbm, rows)
    assert np.abs(exact).max() > 0.2
    np.testing.assert_allclose(sampled_gradient(rbm, rows, steps=15), exact, atol=0.006)
    one_step = sampled_gradient(rbm, rows, steps=1)
    assert one_step @ exact / np.linalg.norm(one_step) / np.linalg.norm(exact) > 0.98


def test_contrastive_divergence_alone_recovers_planted_groups():
    rng = np.random.default_rng(0)
    tastes = np.kron(np.eye(3, dtype=np.float32), np.ones(10, np.float32))

    def some_people():
        own = tastes[rng.integers(3, size=64)] * (rng.random((64, 30)) < 0.6)
        return RbmBatch(own, np.zeros_like(own), own > 0, own)

    settings = RbmSettings(hidden_units=8, learning_rate=0.5)
    trainer = RbmTrainer(
        np.full(30, 0.2, np.float32),
        np.zeros(30, np.float32),
        np.empty((30, 0), np.float32),
        settings,
        rng,
    )
    trainer.contrast((some_people() for _ in range(200)), 200, decay=0)
    rbm, shown = trainer.result(), tastes * np.tile(np.arange(10) < 4, 3)
    scores = rbm.own_logits(rbm.hidden(shown, np.zeros_like(shown)))
    best = np.argsort(-np.where(shown > 0, -np.inf, scores), axis=1)[:, :6]
    assert (best // 10 == np.arange(3)[:, None]).all()
