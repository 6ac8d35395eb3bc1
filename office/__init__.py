"""Work that spans the rooms below: deliveries, calendar changes, the sweep and the demo."""
