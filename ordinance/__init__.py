"""The law as pure Python: no Django, no database, no clock."""
