"""Endings ask the standing what is still open, and settle each thing before the rooms below record the end."""
