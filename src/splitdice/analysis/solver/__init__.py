"""Whole stories, solved: under a strategy, or under best play."""
