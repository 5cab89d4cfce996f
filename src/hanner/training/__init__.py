"""Train a network, keep it in a model folder, and export it."""
