"""Entities that are regular enough to find without a network."""
