"""Waiting for heavy work."""
