"""Staff's and applicants' accounts."""
