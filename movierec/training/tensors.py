"""TensorFlow, started quietly and set to give the same result every time."""

import os
import sys
from collections.abc import Sequence
from typing import Any


def _start() -> Any:
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
    # Its native code writes to the descriptor before it reads that setting.
    sys.stderr.flush()
    stderr = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
            import tensorflow

            tensorflow.get_logger().setLevel("ERROR")
            tensorflow.config.set_visible_devices([], "GPU")
            tensorflow.config.experimental.enable_op_determinism()
            tensorflow.matmul([[1.0]], [[1.0]])
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
    return tensorflow


tf = _start()


def adam(variables: Sequence[Any], rate: float, decay: float, steps: int) -> Any:
    """AdamW whose rate falls to zero over the steps. Biases are not decayed."""
    schedule = tf.keras.optimizers.schedules.CosineDecay(rate, max(steps, 1))
    optimizer = tf.keras.optimizers.AdamW(schedule, weight_decay=decay)
    optimizer.exclude_from_weight_decay([one for one in variables if len(one.shape) == 1])
    optimizer.build(variables)
    return optimizer


def compiled(step: Any) -> Any:
    return tf.function(step, autograph=False, reduce_retracing=True)
