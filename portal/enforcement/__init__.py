"""Complaints, violations, remedies and appeals."""
