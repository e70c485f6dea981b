"""The designer's workshop and the stakes calculator."""
