"""Run a trained model from its folder. Nothing here imports torch."""
