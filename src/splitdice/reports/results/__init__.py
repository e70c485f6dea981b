"""Each answer of analysis, described once as a `Report`, which every screen then draws."""
