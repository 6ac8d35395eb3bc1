"""Figures for a period. Each is worked out from the list of records behind it, so the two always agree."""
