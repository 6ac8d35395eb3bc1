"""The map and its pins."""
