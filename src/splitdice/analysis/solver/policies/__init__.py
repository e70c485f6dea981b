"""Best play, once solved: how its stories go, and how to say it."""
