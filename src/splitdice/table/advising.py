"""Whether a seat may ask for advice, and about what."""

from splitdice.dice.die import Dice
from splitdice.engine.prompts import Keep
from splitdice.engine.state import Seat
from splitdice.errors import IllegalMoveError
from splitdice.mechanics.tracking import Values
from splitdice.rulebook.rules import Rules
from splitdice.table.story import Story


def advice_question(
    story: Story, seat: Seat, prompt_id: str | None = None
) -> tuple[Rules, Values, Dice]:
    """What `analysis.advice` needs to weigh the keep that `seat` has to make."""
    game = story.game
    if not story.advice_allowed:
        raise IllegalMoveError("The GM has turned advice off at this table.")
    if not game.solo_arc:
        raise IllegalMoveError(
            f"There is no advice at this table: in {game.rules.title}, what a keep is worth "
            "depends on more than its scoring."
        )
    for prompt in story.position.offered(seat):
        if isinstance(prompt, Keep) and prompt_id in (None, prompt.id):
            return game.rules, game.values(story.state, seat), prompt.dice
    raise IllegalMoveError("Advice is about a keep, and there is none to make. Roll first.")
