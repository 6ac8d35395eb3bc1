"""An account's email address, and putting right who is online for a case."""
