"""A duel between two sheets, as two sides that the table's own rules move."""
