"""How a person's account reaches a case."""
