"""One standing for each case: its status, whether work may go ahead, and everything that is open on it."""
