"""Hide personal data behind placeholders, and put it back. docs/redaction.md has the rules."""
