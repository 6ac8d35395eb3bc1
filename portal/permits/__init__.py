"""A permit's page, its terms and issue, and the office's changes to it."""
