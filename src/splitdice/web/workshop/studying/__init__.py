"""Jobs that need NumPy. They run in the analysis process: the server must not import them."""
