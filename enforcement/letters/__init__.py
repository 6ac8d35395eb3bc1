"""The documents of enforcement and appeals."""
