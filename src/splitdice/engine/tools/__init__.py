"""What a seat can do to the table beside playing. No screen shows these until they are wanted."""
