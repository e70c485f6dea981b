"""Force dice: the meter alone, and the whole game of Fortes, challenges and duels."""
