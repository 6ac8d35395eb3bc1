"""Reading a site under construction. Nothing here writes."""
