"""A permit, from issue to termination."""
