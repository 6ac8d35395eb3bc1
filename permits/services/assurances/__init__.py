"""Financial assurances (195-8C)."""
