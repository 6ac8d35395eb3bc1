"""Letters and notices: their wording, their issue and their delivery."""
