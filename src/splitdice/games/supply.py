"""The supply flow."""

from splitdice.games.split import Plain


class Supply(Plain):
    solo_arc = True
