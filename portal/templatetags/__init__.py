"""The tags and filters of the portal's templates."""
