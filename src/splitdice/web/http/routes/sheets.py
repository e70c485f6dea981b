"""Sheets for pencil play."""

import asyncio

import msgspec
from msgspec.structs import replace

from splitdice.reports.sheet import sheet_markup
from splitdice.rulebook.rules import Rules
from splitdice.service.sent_rules import SHORT_FILE, sent_rules
from splitdice.service.visit import Visit
from splitdice.web.http.endpoints import READERS, Endpoints
from splitdice.web.http.messages import RulesWish, Sheet
from splitdice.web.site import Site

endpoints = Endpoints()


@endpoints("POST", "/api/sheets")
async def make_sheet(site: Site, body: RulesWish) -> Sheet:
    """Get the sheet for pencil play of a built-in game or a rules file."""
    return await _sheet(
        site, await asyncio.to_thread(sent_rules, body.game, body.rules, body.settings)
    )


@endpoints("GET", "/api/tables/{table}/sheet", READERS)
async def table_sheet(site: Site, visit: Visit) -> Sheet:
    """Get the sheet for pencil play of this table's game, under its settings and names."""
    story = visit.table.story
    return await _sheet(site, replace(story.game.rules, forces=story.state.forces))


async def _sheet(site: Site, rules: Rules) -> Sheet:
    if len(rules.source) <= SHORT_FILE:
        return Sheet(rules.title, await asyncio.to_thread(sheet_markup, rules))
    markup = await site.service.workers.run(object(), "splitdice.reports.sheet:sheet_markup", rules)
    return Sheet(rules.title, msgspec.json.decode(markup, type=str))
