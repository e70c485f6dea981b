"""The pool flow."""

from splitdice.games.split import Plain


class HitPool(Plain):
    solo_arc = False
