"""The pages of the workshop and the stakes calculator, and the API behind them."""

import asyncio
from functools import cache
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response

from splitdice.engine.panels import Ladder
from splitdice.rulebook.json_schema import rules_schema_text
from splitdice.web.endpoints import Endpoints
from splitdice.web.guard import client_of
from splitdice.web.pages import templates
from splitdice.web.sent_rules import SHORT_FILE
from splitdice.web.site import site_of
from splitdice.web.workshop.calculator import stakes_ladder
from splitdice.web.workshop.drafts import reviewed
from splitdice.web.workshop.messages import (
    Draft,
    Edit,
    Idea,
    Inquiry,
    Job,
    StakesWish,
    Study,
)

router = APIRouter(include_in_schema=False)
endpoints = Endpoints()
_schema_text = cache(rules_schema_text)


@router.get("/workshop")
async def workshop(request: Request) -> HTMLResponse:
    site_of(request).worker.warm()
    return templates.TemplateResponse(request, "workshop.html")


@router.get("/workshop/stakes")
def calculator(request: Request) -> HTMLResponse:
    return templates.TemplateResponse(request, "stakes.html")


@router.get("/rules.schema.json")
def rules_schema() -> Response:
    return Response(_schema_text(), media_type="application/schema+json")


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
    if not body.changes and body.rolls is None and len(body.rules) <= SHORT_FILE:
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


async def _worked(request: Request, function: str, job: Job) -> Any:
    """The result as the JSON that the analysis process wrote, which is passed on unread."""
    client = (client_of(request.scope), job.client)
    return await site_of(request).worker.run(client, f"{__package__}.study:{function}", job)
