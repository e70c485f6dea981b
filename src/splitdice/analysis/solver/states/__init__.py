"""A story as states: where the tracks can stand, and what a roll offers there."""
