"""Scores, reports and the speed benchmark."""
