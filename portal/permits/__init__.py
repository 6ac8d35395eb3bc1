"""Changes to an issued permit: amendments, plan changes, transfers, partial releases and phases."""
