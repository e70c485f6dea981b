"""A rules file under edit. Its text is the one source of truth, and keeps its comments."""
