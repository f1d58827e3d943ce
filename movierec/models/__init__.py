"""Weights, and the NumPy that scores with them."""
