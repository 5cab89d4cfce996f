"""The `hanner` command."""
