"""Entities that are regular enough to find without a network. docs/values.md has the convention."""

QUANTITIES = ("DATE", "MONEY", "PERCENT", "TIME")
IDENTIFIERS = (
    "ACCOUNT",
    "BANK_CARD",
    "CREDIT_CODE",
    "EMAIL",
    "ID_NUMBER",
    "IP",
    "PASSPORT",
    "PHONE",
    "PLATE",
    "URL",
)
LABELS = QUANTITIES + IDENTIFIERS
