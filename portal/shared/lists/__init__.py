"""Filtering, matching, sorting and paging a list."""
