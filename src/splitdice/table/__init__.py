"""A game in play: its log, replay, undo and what each seat sees."""
