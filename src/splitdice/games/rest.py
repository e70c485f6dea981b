"""The rest flow."""

from splitdice.games.split import Plain


class Rest(Plain):
    solo_arc = False
