"""Backing an office up and bringing it back. docs/maintainers/backup-format.md describes the format."""
