"""TensorFlow, started quietly and kept on the processor, where a seed gives one result."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any
from unittest.mock import patch


def _start() -> Any:
    # Its native code writes to the descriptor before it reads any setting.
    sys.stderr.flush()
    stderr = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere, patch.dict(os.environ, TF_CPP_MIN_LOG_LEVEL="3"):  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
            import tensorflow

            with tensorflow.device("CPU"):
                tensorflow.matmul([[1.0]], [[1.0]])
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
    return tensorflow


tf = _start()


def on_processor[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Whatever GPUs the calling program has are left alone."""

    @wraps(function)
    def confined(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with tf.device("CPU"):
            return function(*arguments, **keywords)

    return confined


def adam(variables: Sequence[Any], rate: float, decay: float, steps: int) -> Any:
    """AdamW whose rate falls to zero over the steps. Biases are not decayed."""
    schedule = tf.keras.optimizers.schedules.CosineDecay(rate, max(steps, 1))
    optimizer = tf.keras.optimizers.AdamW(schedule, weight_decay=decay)
    optimizer.exclude_from_weight_decay([one for one in variables if len(one.shape) == 1])
    optimizer.build(variables)
    return optimizer


def compiled(step: Any) -> Any:
    return tf.function(step, autograph=False, reduce_retracing=True)
