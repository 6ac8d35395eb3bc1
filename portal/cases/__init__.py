"""Pages of a case that both sides open, each seeing their own part."""
