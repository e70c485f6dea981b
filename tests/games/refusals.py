"""Check that a move is refused with its reason, and that it changes nothing."""

from contextlib import contextmanager

import pytest

from splitdice.engine.state import GM
from splitdice.errors import SplitdiceError


@contextmanager
def refused(play, reason):
    before = play.story.state, play.story.length, play.told(GM)
    with pytest.raises(SplitdiceError, match=reason):
        yield
    assert (play.story.state, play.story.length, play.told(GM)) == before
