"""Applications of every kind: their versions, the review clock, comments and decisions."""
