"""The worlds flow."""

from splitdice.games.split import Plain


class Worlds(Plain):
    solo_arc = False
