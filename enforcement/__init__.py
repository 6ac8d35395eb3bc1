"""Complaints, violations, orders, citations and appeals belong here. None is built yet."""
