"""What needs each member of staff, away from the home page: the digest and the calendar feed."""
