"""MovieLens and IMDb files in, a compact data set out."""
