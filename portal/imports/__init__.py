"""Importing old records."""
