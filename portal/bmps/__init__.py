"""Ponds and other permanent practices: agreements, close-out and upkeep."""
