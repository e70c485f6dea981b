"""The JSON API: how a route is declared and described, and the routes themselves."""
