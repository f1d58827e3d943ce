"""Fitting: everything that needs TensorFlow, scikit-learn or SciPy."""
