"""What an office decides for itself."""
