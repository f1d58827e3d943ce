"""Testing on held-out people, and figures that describe data."""
