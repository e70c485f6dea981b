"""What the workshop sends and gets."""
