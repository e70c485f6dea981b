"""The terminal front end, one module to a command."""
