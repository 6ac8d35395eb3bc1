"""Bringing in the spreadsheets that the office kept before."""
