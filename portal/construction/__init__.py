"""The pages of a site under construction."""
