"""Thin layers that put a `Tagger` to work: HTTP, spaCy and Ray."""
