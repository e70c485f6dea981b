"""What a set of rules does: odds, arcs, best play, simulation and findings."""
