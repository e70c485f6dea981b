"""The kinds of database, and what the store needs from each."""
