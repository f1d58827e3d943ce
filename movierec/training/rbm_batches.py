"""The rows that the RBM learns from, made a batch at a time."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from movierec.arrays import Array, blocks, lookup, unit_rows
from movierec.config import RbmSettings
from movierec.datasets.dataset import Ratings
from movierec.datasets.tally import Progress
from movierec.models.batch import preference
from movierec.models.knn import UserKnn
from movierec.models.rbm import Rbm
from movierec.parallel import in_parallel
from movierec.profiles.history import histories_of
from movierec.training.embeddings import RowMaker, core_preferences
from movierec.training.matrices import dense_product
from movierec.training.rbm import RbmBatch, RbmTrainer
from movierec.training.splits import Situation, Split, dense_stars, training_split
from movierec.training.tensors import on_processor

# The weight decay setting holds for this many people. More people need less of it.
REFERENCE_PEOPLE, AMPLE_PEOPLE = 500, 2500
CENTRING_PEOPLE = 512
# Fewer newcomers than the rankers meet: each hides so many films that they would drown the rest.
SHARES = {Situation.NEXT: 0.45, Situation.UNDATED: 0.4, Situation.NEWCOMER: 0.15}


class RbmBatches:
    def __init__(self, ratings: Ratings, knn_ids: Array, knn: UserKnn, maker: RowMaker):
        self._ratings, self._knn, self._maker = ratings, knn, maker
        self._preferences = core_preferences(knn.ratings, maker.core)
        self.people = len(ratings)
        self._numbers = lookup(knn_ids, ratings.user_ids)

    def make(self, people: Array, rng: np.random.Generator | None = None) -> RbmBatch:
        """From whole histories or, given `rng`, from a random part of each."""
        core, histories = self._maker.core, histories_of(self._ratings, people)
        splits = [training_split(one, rng, SHARES) if rng else Split(one, one) for one in histories]
        rows = self._maker.rows([split.shown for split in splits])
        # Left among their own neighbours, a person would be shown the answers.
        nearest = self._knn.nearest(rows, self._numbers[people])
        peers = dense_product(nearest.as_scipy(), self._preferences)
        seen = dense_stars([split.shown for split in splits], core) > 0
        wanted = dense_stars([split.hidden for split in splits], core)
        wanted[wanted > 0] = preference(wanted[wanted > 0])
        return RbmBatch(unit_rows(rows), peers, seen, wanted)


@on_processor
def fit_rbm(
    batches: RbmBatches,
    patterns: Array,
    settings: RbmSettings,
    most_rows: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Rbm:
    people = batches.people
    sample = rng.permutation(people)[:CENTRING_PEOPLE]
    whole = (batches.make(sample[some]) for some in blocks(len(sample), settings.batch_size))
    totals = sum(np.array([batch.own, batch.peers]).sum(axis=1) for batch in whole)
    own_mean, peer_mean = np.divide(totals, len(sample))
    trainer = RbmTrainer(own_mean, peer_mean, patterns, settings, rng)
    epochs = np.array([settings.epochs, settings.fine_tune_epochs])
    rows = epochs * min(people, most_rows / max(epochs.sum(), 1))
    # Where rows are hardly repeated, larger batches learn as much in less time.
    size = min(settings.batch_size * (4 if people > most_rows / 2 else 1), people)
    steps = np.ceil(rows / size).astype(int).tolist()
    counted = np.clip(people, REFERENCE_PEOPLE, AMPLE_PEOPLE)
    decay = settings.weight_decay * REFERENCE_PEOPLE / counted
    done = count(1)

    def stream(length: int, hiding: bool) -> Iterator[RbmBatch]:
        rounds = [rng.permutation(people) for _ in range(length * size // people + 1)]
        order = np.concatenate(rounds)[: length * size].reshape(length, size)
        jobs = zip(order, rng.spawn(length), strict=True)
        made = in_parallel(lambda job: batches.make(job[0], job[1] if hiding else None), jobs)
        for batch in made:
            progress(next(done) / sum(steps))
            yield batch

    trainer.contrast(stream(steps[0], hiding=False), steps[0], decay)
    trainer.fine_tune(stream(steps[1], hiding=True), steps[1], decay)
    return trainer.result()
