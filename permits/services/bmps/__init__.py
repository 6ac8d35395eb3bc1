"""Permanent practices: their agreements, upkeep and special charges."""
