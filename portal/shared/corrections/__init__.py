"""How a subject declares what can be corrected."""
