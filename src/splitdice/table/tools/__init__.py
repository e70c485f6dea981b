"""Tools that work on the story as a whole: its journal, its luck and its rules."""
