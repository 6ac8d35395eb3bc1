"""Backups, the recovery sheet, and releasing a restored office."""
