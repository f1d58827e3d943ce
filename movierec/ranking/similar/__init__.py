"""Films like a given one. One film is compared with the rest; no matrix of pairs exists."""
