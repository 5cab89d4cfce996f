"""Pinned corpora, fonts and vectors, and how they reach this machine."""
