"""Films you will love, from the ratings you already have."""

__version__ = "0.1.0"
