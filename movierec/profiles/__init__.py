"""A person's exports in, one history out."""
