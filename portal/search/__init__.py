"""The lists of cases and permits, and parcels."""
