"""Changes to applications. Each takes the actor and the time."""
