"""A site under construction."""
