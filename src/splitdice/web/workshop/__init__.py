"""The designer's workshop, the stakes calculator and the printed sheet."""
