"""Backing an office up and bringing it back. docs/backup.md describes the format."""
