"""Work that spans the packages below: mail, the sweep, settings, reports, records in and out, and the demo."""
