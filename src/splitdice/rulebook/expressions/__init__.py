"""The small language in which any number of a move may be written. Nothing reaches `eval`."""
