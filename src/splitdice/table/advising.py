"""Whether a seat may ask for advice, and about what."""

from typing import NamedTuple

from splitdice.analysis.computer.answers import is_a_decision
from splitdice.engine.prompts import AnyPrompt
from splitdice.engine.state import Seat
from splitdice.errors import IllegalMoveError
from splitdice.games.catalogue import game_for
from splitdice.mechanics.decision import Decision
from splitdice.mechanics.tracking import ending_at
from splitdice.table.computers import Question, question_of
from splitdice.table.story import Story


class Quandary(NamedTuple):
    """Advice sees what the computer would see in that seat."""

    question: Question
    decision: Decision | None
    """The same, if it is a part of one roll that can be solved by itself."""


def quandary_of(story: Story, seat: Seat, prompt_id: str | None = None) -> Quandary:
    """The decision that `seat` has to make, at that prompt or else at its most pressing."""
    if not story.advice_allowed:
        raise IllegalMoveError("The GM has turned advice off at this table.")
    asked = (one for one in story.offered(seat) if prompt_id in (None, one.id))
    prompt = next((one for one in asked if is_a_decision(story.position, one)), None)
    if prompt is None:
        raise IllegalMoveError("Advice is about a choice, and there is none to make. Roll first.")
    return Quandary(question_of(story, prompt), _alone(prompt))


def _alone(prompt: AnyPrompt) -> Decision | None:
    if not (decision := prompt.decision) or not decision.is_open:
        return None
    now = decision.situation
    if ending_at(now.rules, now.values):
        raise IllegalMoveError("This character's tracks have reached an ending, so no keep counts.")
    is_own = not (now.move.has_flow or now.move.party)
    return decision if is_own or game_for(now.rules).solo_arc else None
