"""Documents laid out for the Register of Deeds (Wis. Stat. 59.43(2m))."""
