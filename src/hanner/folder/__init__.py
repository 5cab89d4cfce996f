"""A model on disk. Nothing here imports torch."""
