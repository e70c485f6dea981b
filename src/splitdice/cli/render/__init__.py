"""Tables, dice and results, drawn for a terminal."""
