"""Tag text with an exported model. Nothing here imports torch."""
