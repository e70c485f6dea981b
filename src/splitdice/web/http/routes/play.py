"""Play: a seat's view, its answers, and what they would do."""

from splitdice.engine.prompts import Choose, Keep
from splitdice.errors import IllegalMoveError, StaleMoveError
from splitdice.reports.document import Block
from splitdice.reports.manual import manual_page
from splitdice.service.advice import KeepAdvice, advise
from splitdice.service.requests import Action, AsSeat
from splitdice.service.visit import Visit
from splitdice.table.prompt_views import OptionView, answer_view
from splitdice.text import quoted
from splitdice.web.http.endpoints import PLAYERS, READERS, Endpoints
from splitdice.web.http.messages import Asking, Moved, Seen, Trial
from splitdice.web.replies import HttpRefusedError
from splitdice.web.site import Site

endpoints = Endpoints()


@endpoints("POST", "/api/tables/{table}/moves", PLAYERS, hurried=True)
async def make_move(visit: Visit, body: Action) -> Moved:
    """Answer a prompt, narrate, undo, or turn advice on or off.

    A `request` that the seat has used before changes nothing, so a retry is always safe.
    """
    seat = await visit.seat(body.seat)
    try:
        await visit.act(body, seat)
    except StaleMoveError as error:
        raise HttpRefusedError("stale", str(error), await visit.view(seat)) from None
    return Moved(await visit.view(seat))


@endpoints("GET", "/api/tables/{table}/view", READERS)
async def get_view(visit: Visit, query: AsSeat) -> Seen:
    """See the table as one seat does."""
    return Seen(visit.grant.role, await visit.view(await visit.seat(query.seat)))


@endpoints("POST", "/api/tables/{table}/preview", PLAYERS)
async def preview_answer(visit: Visit, body: Trial) -> OptionView:
    """See what a keep, a reroll, a placement or a choice would do, without making it."""
    story, seat = visit.table.story, await visit.seat(body.seat)

    def preview() -> OptionView:
        prompt = story.position.find(seat, body.prompt)
        if not isinstance(prompt, Choose | Keep):
            raise IllegalMoveError(f"{quoted(prompt.id)} has no options, so it has no preview.")
        return answer_view(story, prompt, body.value)

    return await visit.table.consult(preview)


@endpoints("POST", "/api/tables/{table}/advice", PLAYERS)
async def get_advice(site: Site, visit: Visit, body: Asking) -> KeepAdvice:
    """Learn what each keep on the table is worth, with best play after it."""
    return await advise(site.service, visit, await visit.seat(body.seat), body.prompt, body.aim)


@endpoints("GET", "/api/tables/{table}/manual", (*READERS, "invite"))
async def table_manual(visit: Visit) -> list[Block]:
    """Get the page that teaches this table's game, under its settings."""
    return await visit.table.consult(lambda: manual_page(visit.table.story.game.rules))
