"""What needs each member of staff: the home page, the digest and the calendar feed."""
