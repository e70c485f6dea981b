"""From the text of a rules file to checked rules: the schema, the loader and expressions."""
