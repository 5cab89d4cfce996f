"""Labelled text: documents, tags, file formats and the public corpora."""
