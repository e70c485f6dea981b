"""Orders of play that put their own prompts around a move."""
