"""Complaints, violations, orders, citations and appeals (195-13)."""
