"""Permits, their financial assurances and their close-out."""
