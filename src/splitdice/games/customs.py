"""The customs flow."""

from splitdice.games.split import Plain


class Customs(Plain):
    solo_arc = False
