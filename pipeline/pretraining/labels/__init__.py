"""The project's own labels: offsets into the pinned downloads, and their reader."""
