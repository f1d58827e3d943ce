"""Films you will love, from the ratings you already have."""

import os

__version__ = "0.1.0"

# movierec spreads batches over the cores itself. The threads of NumPy's BLAS would only fight it,
# and they make small products many times slower on a busy machine. BLAS reads this when loaded.
if "OPENBLAS_NUM_THREADS" not in os.environ:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    import numpy  # noqa: F401

    del os.environ["OPENBLAS_NUM_THREADS"]
