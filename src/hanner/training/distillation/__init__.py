"""Text for a teacher to label, and its labels."""
