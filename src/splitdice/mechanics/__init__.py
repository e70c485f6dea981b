"""A move resolved: keeps, readings, effects and tracks."""
