"""The state machine that every game implements: prompts, facts and characters."""
