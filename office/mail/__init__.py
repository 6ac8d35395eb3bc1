"""The office's email."""
