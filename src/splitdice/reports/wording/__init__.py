"""A compiled move in plain words, for the manual, the printed sheet and the workshop."""

from splitdice.reports.wording.expressions import Phrases
from splitdice.reports.wording.moves import (
    band_test,
    effect_sentence,
    move_in_words,
    roll_steps,
)

__all__ = ["Phrases", "band_test", "effect_sentence", "move_in_words", "roll_steps"]
