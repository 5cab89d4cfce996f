"""Users' files: text, JSON and tables in, and every output."""
