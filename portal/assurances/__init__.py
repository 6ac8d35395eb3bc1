"""Financial assurances: estimates, receipts, draws and releases."""
