"""`splitdice play`: a table on one keyboard."""

from splitdice.cli.play.entry import command

__all__ = ["command"]
