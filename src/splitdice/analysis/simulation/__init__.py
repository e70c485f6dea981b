"""Estimates from games played out at random, for what cannot be solved."""
