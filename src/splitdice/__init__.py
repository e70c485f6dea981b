"""Tabletop games in which the dice pose a dilemma."""
