"""The traitor flow."""

from splitdice.games.split import Plain


class Traitor(Plain):
    solo_arc = True
