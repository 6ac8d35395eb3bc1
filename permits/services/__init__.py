"""Changes to permits. Each takes the actor and the time."""
