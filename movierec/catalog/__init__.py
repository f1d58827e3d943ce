"""Films: their ids and titles, and finding the one that is meant."""
