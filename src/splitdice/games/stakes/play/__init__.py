"""Multi-Outcome Resolution at a table."""
