"""Dice, pools, notation and randomness."""
