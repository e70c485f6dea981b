"""Multi-Outcome Resolution: one roll read against several targets."""
