"""The state machine that every game implements, and the rules file that describes one."""
