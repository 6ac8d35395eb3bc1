"""A case's account."""
