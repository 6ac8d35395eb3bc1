"""Letters, the print tray and mail that failed."""
