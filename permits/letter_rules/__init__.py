"""For each kind of letter here: what keeps it true while it waits, and what its sending brings about."""
