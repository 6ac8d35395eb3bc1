"""Changes to complaints, violations and appeals. Each takes the actor and the time."""
