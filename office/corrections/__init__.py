"""Corrections that span the packages below."""
