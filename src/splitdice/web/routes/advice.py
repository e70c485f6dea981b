"""What each keep is worth, for a player who asks."""

from typing import cast

from splitdice.table.advising import advice_question
from splitdice.web.endpoints import PLAYERS, Endpoints
from splitdice.web.messages import Asking, Counsel
from splitdice.web.site import Site
from splitdice.web.visit import Visit

endpoints = Endpoints()


@endpoints("POST", "/api/tables/{table}/advice", PLAYERS)
async def get_advice(site: Site, visit: Visit, body: Asking) -> Counsel:
    """Learn what each keep on the table is worth, with best play after it."""
    question = advice_question(visit.room.story, await visit.seat(body.seat), body.prompt)
    job = "splitdice.web.counsel:counsel"
    return cast(Counsel, await site.worker.run(visit.grant.digest, job, *question, body.aim))
