"""Clears, once a day, what nobody will want again."""
