"""Joining, signing in, an account's address, and who is online for a case."""
