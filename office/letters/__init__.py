"""How a letter leaves, and what its leaving brings about."""
