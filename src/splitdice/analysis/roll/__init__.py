"""The exact odds of one move."""
