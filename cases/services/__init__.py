"""Changes to what all rooms share. Each takes the actor and the time."""
