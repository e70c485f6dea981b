"""Fast ways to weigh a move, each for one shape of question."""
