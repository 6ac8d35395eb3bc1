"""The plans that an approval names."""
