"""What the network knows of a text before training. Nothing here imports torch."""
