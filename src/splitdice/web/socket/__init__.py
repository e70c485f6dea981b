"""The WebSocket on which a table's changes are pushed."""
