"""The pages of the workshop, the stakes calculator and the sheet, and the API behind them."""

import asyncio
from functools import cache
from typing import Any

import msgspec
from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, HTMLResponse, Response
from msgspec.structs import replace

from splitdice.errors import UnreadableError
from splitdice.games.catalogue import builtin_source, rules_from
from splitdice.reports.sheet import ASSETS, sheet_markup
from splitdice.rules.json_schema import rules_schema_text
from splitdice.rules.panels import Ladder
from splitdice.rules.schema import Rules
from splitdice.web.endpoints import READERS, Endpoints
from splitdice.web.guard import client_of
from splitdice.web.messages import HouseRules
from splitdice.web.pages import templates
from splitdice.web.site import Site, site_of
from splitdice.web.visit import Visit
from splitdice.web.workshop.calculator import stakes_ladder
from splitdice.web.workshop.drafts import draft_rules, reviewed
from splitdice.web.workshop.messages import (
    Draft,
    Edit,
    Idea,
    Inquiry,
    Job,
    Sheet,
    SheetWish,
    StakesWish,
    Study,
)

router = APIRouter(include_in_schema=False)
endpoints = Endpoints()
_SHORT_FILE = 8_000
"""A file this short is too quick to slow a table, so it need not wait for the analysis process."""
_schema_text = cache(rules_schema_text)


@router.get("/workshop")
async def workshop(request: Request) -> HTMLResponse:
    site_of(request).worker.warm()
    return templates.TemplateResponse(request, "workshop.html")


@router.get("/workshop/stakes")
def calculator(request: Request) -> HTMLResponse:
    return templates.TemplateResponse(request, "stakes.html")


@router.get("/sheet")
def sheet(request: Request) -> HTMLResponse:
    return templates.TemplateResponse(request, "sheet.html")


@router.get("/sheet.css")
def sheet_style() -> FileResponse:
    return FileResponse(ASSETS / "sheet.css", media_type="text/css")


@router.get("/sheet.js")
def sheet_script() -> FileResponse:
    return FileResponse(ASSETS / "sheet.js", media_type="text/javascript")


@router.get("/rules.schema.json")
def rules_schema() -> Response:
    return Response(_schema_text(), media_type="application/schema+json")


@endpoints("GET", "/api/games/{game}/rules")
async def game_rules(game: str) -> HouseRules:
    """Get the rules file of a built-in game."""
    return HouseRules(rules=await asyncio.to_thread(builtin_source, game))


@endpoints("POST", "/api/workshop/ideas")
async def begin_draft(request: Request, body: Idea) -> Draft:
    """Write a first rules file from the answers to three questions."""
    draft: Draft = await _worked(request, "begin", body)
    return draft


@endpoints("POST", "/api/workshop/edits")
async def edit_draft(request: Request, body: Edit) -> Draft:
    """Change a rules file, keeping its comments, and find its first mistake.

    A mistake in the rules is part of the reply, not a refusal.
    """
    if not body.changes and body.rolls is None and len(body.rules) <= _SHORT_FILE:
        return await asyncio.to_thread(reviewed, body.rules)
    draft: Draft = await _worked(request, "revise", body)
    return draft


@endpoints("POST", "/api/workshop/studies")
async def study_draft(request: Request, body: Inquiry) -> Study:
    """Get the charts and findings of a rules file.

    Work past the server's budget of time or memory is refused with the code `limit`.
    """
    study: Study = await _worked(request, "study", body)
    return study


@endpoints("POST", "/api/workshop/stakes")
async def calculate_stakes(body: StakesWish) -> Ladder:
    """Get the ladder and the odds for outcomes, tags and an approach."""
    return await asyncio.to_thread(stakes_ladder, body)


@endpoints("POST", "/api/sheets")
async def make_sheet(site: Site, body: SheetWish) -> Sheet:
    """Get the sheet for pencil play of a built-in game or a rules file."""
    return await _sheet(site, await asyncio.to_thread(_wished, body))


@endpoints("GET", "/api/tables/{table}/sheet", READERS)
async def table_sheet(site: Site, visit: Visit) -> Sheet:
    """Get the sheet for pencil play of this table's game, under its settings and names."""
    story = visit.room.story
    return await _sheet(site, replace(story.game.rules, forces=story.state.forces))


async def _worked(request: Request, function: str, job: Job) -> Any:
    """The result as the JSON that the analysis process wrote, which is passed on unread."""
    client = (client_of(request.scope), job.client)
    return await site_of(request).worker.run(client, f"{__package__}.study:{function}", job)


def _wished(wish: SheetWish) -> Rules:
    if wish.game is not None and wish.rules is None:
        return rules_from(builtin_source(wish.game), wish.game)
    if wish.rules is not None and wish.game is None:
        return draft_rules(wish.rules)
    raise UnreadableError("Name either a game, by its id, or the text of a rules file.")


async def _sheet(site: Site, rules: Rules) -> Sheet:
    if len(rules.source) <= _SHORT_FILE:
        return Sheet(rules.title, await asyncio.to_thread(sheet_markup, rules))
    markup = await site.worker.run(object(), "splitdice.reports.sheet:sheet_markup", rules)
    return Sheet(rules.title, msgspec.json.decode(markup, type=str))
