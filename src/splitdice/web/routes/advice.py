"""What each keep is worth, for a player who asks."""

from typing import cast

from splitdice.errors import IllegalMoveError
from splitdice.rules.prompts import Keep
from splitdice.web.endpoints import PLAYERS, Endpoints
from splitdice.web.messages import Asking, Counsel
from splitdice.web.site import Site
from splitdice.web.visit import Visit

endpoints = Endpoints()


@endpoints("POST", "/api/tables/{table}/advice", PLAYERS)
async def get_advice(site: Site, visit: Visit, body: Asking) -> Counsel:
    """Learn what each keep on the table is worth, with best play after it."""
    story = visit.room.story
    game = story.game
    if not story.advice_allowed:
        raise IllegalMoveError("The GM has turned advice off at this table.")
    if not game.solo_arc:
        raise IllegalMoveError(
            f"There is no advice at this table: in {game.rules.title}, what a keep is worth "
            "depends on more than its scoring."
        )
    seat = await visit.seat(body.seat)
    for prompt in story.position.offered(seat):
        if isinstance(prompt, Keep) and body.prompt in (None, prompt.id):
            question = (game.rules, game.values(story.state, seat), prompt.dice, body.aim)
            job = "splitdice.web.counsel:counsel"
            return cast(Counsel, await site.worker.run(visit.grant.digest, job, *question))
    raise IllegalMoveError("Advice is about a keep, and there is none to make. Roll first.")
