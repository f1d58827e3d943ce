"""The command line: the only code that prints or prompts."""

import os

# movierec spreads batches over the cores itself. The threads of NumPy's BLAS would only fight it,
# and they make small products many times slower on a busy machine. BLAS reads this when loaded.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
