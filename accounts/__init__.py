"""Users and their staff roles."""
