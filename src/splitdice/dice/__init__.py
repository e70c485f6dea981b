"""Dice, keeps, leans, notation and randomness."""
