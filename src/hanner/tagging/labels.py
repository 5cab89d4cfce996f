"""The labels that the ready model has learned."""

NAME_LABELS = ("PER", "LOC", "ORG")
HOLDERS = ("WORK", "EVENT", "LAW")
"""These may hold a name, as 关于给予王芳处分的决定 does."""
THING_LABELS = (*HOLDERS, "TITLE", "PRODUCT")
