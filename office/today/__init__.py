"""Each member of staff's own list."""
