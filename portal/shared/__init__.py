"""What the subjects of the portal share. It imports none of them."""
