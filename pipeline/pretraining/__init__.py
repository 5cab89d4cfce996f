"""The stages that make the shipped backbone and model. They have a dvc.yaml of their own."""
