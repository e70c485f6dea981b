"""The routes of the JSON API, and its socket."""
