"""The duel flow."""

from splitdice.games.split import Plain


class Duel(Plain):
    solo_arc = False
