"""The sentence model, which gives texts of like meaning vectors that are close."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from movierec.arrays import Array, Vectors, blocks, hashes, lookup, unit_rows
from movierec.datasets.tally import Progress
from movierec.parallel import in_parallel
from movierec.storage.records import StoredFormat

MOST_TOKENS, TEXTS_AT_ONCE = 128, 64
STEP = 1 / 400  # of a vector in bytes: no part of one is much beyond 0.3
NO_TELEMETRY = "ORT_DISABLE_TELEMETRY"


class SentenceModel(Struct, frozen=True):
    """The bytes of its two files."""

    tokenizer: Array
    network: Array


class Embedded(Struct, frozen=True):
    """Texts that have been through the model, so that none need go through it twice."""

    hashes: Array  # ascending
    vectors: Vectors


SENTENCE_MODEL = StoredFormat("sentence model", 1, SentenceModel, "run `ingest(text_model=True)`")


class Encoder:
    def __init__(self, model: SentenceModel) -> None:
        from tokenizers import Padding, Tokenizer, Truncation

        tokenizer = Tokenizer.from_str(model.tokenizer.tobytes().decode())
        tokenizer.padding, tokenizer.truncation = Padding(), Truncation(MOST_TOKENS)
        self._tokenizer, self._session = tokenizer.compile(), _session(model.network.tobytes())
        self.width = self._through_network(["film"]).shape[1]
        self.kept = Embedded(np.zeros(0, np.uint64), Vectors.of(np.zeros((0, self.width)), STEP))

    def encode(self, texts: Sequence[str]) -> Array:
        """A row at length one for each text, or zeros for an empty one."""
        places = lookup(self.kept.hashes, hashes(texts))
        rows = np.zeros((len(texts), self.width), np.float32)
        rows[places >= 0] = self.kept.vectors.take(places[places >= 0])
        new = [at for at in np.flatnonzero(places < 0).tolist() if texts[at]]
        for block in blocks(len(new), TEXTS_AT_ONCE):
            rows[new[block]] = self._through_network([texts[at] for at in new[block]])
        return rows

    def knows(self, word: str) -> bool:
        """Whether the model has a token for the whole word, between its two marks."""
        return len(self._tokenizer.encode_batch([word])[0].ids) <= 3

    def keep(self, texts: Sequence[str], progress: Progress) -> None:
        """Have these texts, and no others, ready."""
        # A batch is padded to its longest text.
        ordered, parts = sorted({*texts}, key=lambda text: (len(text), text)), []
        batches = [ordered[block] for block in blocks(len(ordered), 4 * TEXTS_AT_ONCE)]
        for rows in in_parallel(self.encode, batches):
            parts.append(Vectors.of(rows, STEP))
            progress(len(parts) / len(batches))
        keys, order = np.unique(hashes(ordered), return_index=True)
        self.kept = Embedded(keys, Vectors(Vectors.joined(parts).steps[order], STEP))

    def _through_network(self, texts: list[str]) -> Array:
        encodings = self._tokenizer.encode_batch(texts)
        ids = np.array([one.ids for one in encodings], np.int64)
        mask = np.array([one.attention_mask for one in encodings], np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        wanted = {one.name: inputs[one.name] for one in self._session.get_inputs()}
        tokens = self._session.run(None, wanted)[0]
        return unit_rows(np.einsum("btw,bt->bw", tokens, mask.astype(np.float32)))


def _session(network: bytes) -> Any:
    """ONNX Runtime reports its use to Microsoft, unless it starts with this variable set."""
    before = os.environ.get(NO_TELEMETRY)
    os.environ[NO_TELEMETRY] = "1"
    try:
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # which is all that its older releases heed
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4  # it would print what it also raises
        options.intra_op_num_threads = 1  # threads of its own would not survive a fork
        return onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
    finally:
        if before is None:
            del os.environ[NO_TELEMETRY]
        else:
            os.environ[NO_TELEMETRY] = before
