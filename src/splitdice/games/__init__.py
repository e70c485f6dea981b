"""The built-in games, as data and as code, and their catalogue."""
