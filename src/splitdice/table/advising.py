"""Whether a seat may ask for advice, and about what."""

from collections.abc import Iterator

from splitdice.engine.state import Seat
from splitdice.errors import IllegalMoveError
from splitdice.games.catalogue import game_for
from splitdice.mechanics.decision import Decision
from splitdice.mechanics.tracking import ending_at
from splitdice.table.story import Story


def decision_of(story: Story, seat: Seat, prompt_id: str | None = None) -> Decision:
    """The decision that `seat` has to make, at that prompt or else at its most pressing."""
    if not story.advice_allowed:
        raise IllegalMoveError("The GM has turned advice off at this table.")
    decision, game = next(_decisions(story, seat, prompt_id), None), story.game
    if decision is None and (game.solo_arc or game.rules.procedure != "plain"):
        raise IllegalMoveError("Advice is about a choice, and there is none to make. Roll first.")
    if decision is None or not _is_weighable(decision):
        raise IllegalMoveError(
            f"There is no advice here: in {game.rules.title}, what a keep is worth "
            "depends on more than its scoring."
        )
    if ending_at(decision.situation.rules, decision.situation.values):
        raise IllegalMoveError("This character's tracks have reached an ending, so no keep counts.")
    return decision


def _decisions(story: Story, seat: Seat, prompt_id: str | None = None) -> Iterator[Decision]:
    for prompt in story.position.offered(seat):
        if (decision := prompt.decision) and decision.is_open and prompt_id in (None, prompt.id):
            yield decision


def _is_weighable(decision: Decision) -> bool:
    rules = decision.situation.rules
    return decision.situation.move.flow == "split" or game_for(rules).solo_arc
