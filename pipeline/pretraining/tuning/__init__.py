"""A fine-tuned BERT with eight labels: its gold, its training, its scores and its labelling."""
