"""The "Correct this" page, which serves every subject's `corrections.py`."""
