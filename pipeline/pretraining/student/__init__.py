"""The small network that learns from the teacher: the backbone, and then the ready model."""
