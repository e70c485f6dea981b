"""The mathematics of a story's states, which knows nothing of dice."""
