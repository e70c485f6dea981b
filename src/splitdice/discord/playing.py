"""What a button, a menu or a modal does. Every reply is ephemeral, so none can leak a secret."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import aiohttp
import discord
import msgspec

from splitdice import limits
from splitdice.dice.die import spelled
from splitdice.dice.pool import Pool
from splitdice.dice.typed import example_roll
from splitdice.discord import forms
from splitdice.discord.controls import Order, button, mark, panel_of
from splitdice.discord.desk import Desk
from splitdice.discord.fitting import ANSWER_SECONDS, as_file, messages, one_message, plain, quiet
from splitdice.discord.hand import GROUP, MORE, Hand, Leaf, mark_of
from splitdice.discord.subjects import has_subjects, subjects_of
from splitdice.discord.wording import line_text
from splitdice.engine.prompts import AnyField, Choose, Keep, Text, Value
from splitdice.engine.state import ONLOOKER
from splitdice.errors import IllegalMoveError, SplitdiceError, StaleMoveError
from splitdice.service.advice import KeepAdvice, advise
from splitdice.service.refusals import RefusedError, problem_of
from splitdice.service.requests import Action, AnswerAction, UndoAction
from splitdice.service.visit import Visit
from splitdice.table.log import Answer
from splitdice.table.prompt_views import PromptView, tool_views
from splitdice.table.tools.rule_changes import ACCEPT
from splitdice.table.typed import typed_choice

_STALE = "The table has moved on since that was asked. This is where it stands now."
_BOTH_KEPT = "Someone else changed that meanwhile, so it now has both their lines and yours."
_UNSHOWN = "\nTo show everyone: /play, then Journal, then Reveal."
_PENDING = "answer.json"
_log = logging.getLogger("splitdice")


class Exchange:
    """One interaction, from its arrival to its reply."""

    def __init__(self, desk: Desk, interaction: discord.Interaction[Any]) -> None:
        self._desk, self._interaction = desk, interaction
        self._data: dict[str, Any] = dict(interaction.data or {})
        message = interaction.message
        self._in_hand = bool(message and message.flags.ephemeral)

    async def defer(self) -> None:
        """A hand is redrawn where it is. Anything else gets a new, private reply."""
        response = self._interaction.response
        if not response.is_done():
            await (
                response.defer() if self._in_hand else response.defer(ephemeral=True, thinking=True)
            )

    async def say(self, text: str, *files: discord.File) -> None:
        await self.defer()
        content, whole = one_message(text)
        await self._interaction.followup.send(
            content, files=[*files, *whole], ephemeral=True, **quiet()
        )

    async def refuse(self, error: Exception) -> None:
        if isinstance(error, SplitdiceError):
            return await self.say(plain(problem_of(error).message))
        _log.error("The bot failed at an interaction.", exc_info=error)
        await self.say("Something went wrong on the server. Use /play to see where things stand.")

    async def show(
        self,
        visit: Visit,
        notice: str = "",
        prompt_mark: str = "",
        page: int = 0,
        leaf: Leaf | None = None,
    ) -> None:
        length, hand = visit.table.story.length, await self._hand(visit)
        prompt = hand.find(prompt_mark) or hand.main
        controls = hand.controls(prompt, page, leaf or Leaf())
        try:
            advice = await self._advice(visit, prompt)
        except SplitdiceError as error:
            advice, notice = None, f"{notice}\n{error}".strip()
        await self._draw(hand.text(prompt, page, notice, advice), panel_of(*controls))
        if not (prompt or leaf):
            self._await_news(visit, hand, length)

    def _await_news(self, visit: Visit, drawn: Hand, length: int) -> None:
        """`length` is the story's, from before the hand was read."""
        if feed := self._desk.feed(self._interaction.channel_id):
            feed.idle_hands.keep(self._interaction.user.id, partial(self._redraw, visit, drawn))
            if visit.table.story.length != length:
                feed.idle_hands.wake()

    async def _redraw(self, before: Visit, drawn: Hand) -> None:
        """Discord allows it for a quarter of an hour. The seat may have been lost meanwhile."""
        with suppress(discord.HTTPException, aiohttp.ClientError, OSError, SplitdiceError):
            visit = await self._desk.seats.visit(self._interaction)
            if (visit.table.id, visit.grant.seat) != (before.table.id, before.grant.seat):
                return
            length = visit.table.story.length
            # An edit that changed nothing would tell of someone's secret move.
            if await self._hand(visit) == drawn:
                self._await_news(visit, drawn, length)
            else:
                await self.show(visit)

    async def _advice(self, visit: Visit, prompt: PromptView | None) -> KeepAdvice | None:
        if not (prompt and prompt.advisable):
            return None
        aim = await self._desk.seats.advice_wanted(visit.table.id, self._interaction.user.id)
        if aim is None:
            return None
        await self.defer()
        return await advise(self._desk.service, visit, visit.grant.seat, prompt.id, aim or None)

    async def act(self, visit: Visit, action: Action) -> None:
        self._desk.note_mover(self._interaction.channel_id, visit.grant.seat)
        await visit.act(action, visit.grant.seat)

    async def roll(self, visit: Visit, action: AnswerAction) -> None:
        """Use a tool that rolls dice, and reply with what came of it."""
        await self.act(visit, action)
        lines, seat = (await visit.table.view(visit.grant.seat)).journal, visit.grant.seat
        told = next(one for one in reversed(lines) if (one.what, one.seat) == ("free-roll", seat))
        await self.say(plain(told.text) + (_UNSHOWN if told.secret else ""))

    async def obey(self, order: Order) -> None:
        # A modal has to be the first reply, so the table is looked at before any deferral.
        looking = asyncio.ensure_future(self._look(order))
        if order.verb in ("open", "type", "upon"):
            await asyncio.wait([looking], timeout=ANSWER_SECONDS / 2)
        if not looking.done():
            await self.defer()
        visit, hand = await looking
        try:
            await self._carry_out(order, visit, hand)
        except SplitdiceError as error:
            await self.defer()
            await self.show(visit, problem_of(error).message, order.prompt)
            if typed := [
                text
                for text in self._entered.values()
                if isinstance(text, str) and len(text) > limits.NAME_LENGTH
            ]:
                await self.say("You had written:\n" + plain("\n".join(typed)))

    @property
    def _entered(self) -> forms.Entered:
        return forms.entered(self._data.get("components", ()))

    async def _look(self, order: Order) -> tuple[Visit, Hand]:
        visit = await self._desk.seats.visit(self._interaction)
        if visit.table.id != order.table:
            raise RefusedError("stale", "That belongs to an earlier table. Use /play for this one.")
        if order.seat not in (ONLOOKER, visit.grant.seat):
            raise RefusedError("forbidden", "That is for another seat. Use /play for your own.")
        return visit, await self._hand(visit)

    async def _hand(self, visit: Visit) -> Hand:
        table, seat = visit.table, visit.grant.seat
        feed = self._desk.feed(self._interaction.channel_id)
        return Hand(
            await table.view(seat),
            await table.consult(lambda: tool_views(table.story, seat)),
            await feed.whispers.unread(seat) if feed else (),
        )

    async def _carry_out(self, order: Order, visit: Visit, hand: Hand) -> None:
        picked: list[str] = self._data.get("values", [])
        if order.verb == "open" and picked == [MORE]:
            page, group = Leaf.read(order.arg)
            return await self.show(visit, leaf=Leaf(page + 1, group))
        if order.verb == "open" and picked and picked[0].startswith(GROUP):
            return await self.show(visit, leaf=Leaf(0, picked[0].removeprefix(GROUP)))
        if order.verb == "read":
            return await self._read_whispers(visit, hand, int(order.arg))
        if order.verb == "show":
            return await self.show(visit)
        if order.verb == "undo":
            await self.defer()
            await self.act(visit, UndoAction(request=self._request(order), stamp=order.arg))
            return await self.show(visit)
        prompt = hand.find(order.prompt or picked[0])
        if prompt is None:
            raise StaleMoveError(_STALE)
        order = order._replace(prompt=mark_of(prompt))
        if has_subjects(prompt):
            return await self._work_upon(order, visit, hand, prompt)
        if order.verb == "type" or (
            order.verb == "open" and _asked(prompt) and prompt.type == "form"
        ):
            return await self._ask(order, prompt.text, _asked(prompt))
        await self.defer()
        if order.verb == "more" or (
            order.verb == "open" and (prompt.options or (picked and prompt.type == "throw"))
        ):
            return await self.show(
                visit, "", order.prompt, int(order.arg) if order.verb == "more" else 0
            )
        value = await self._value(order, visit, prompt, picked)
        if prompt.previewed and order.verb != "sure":
            return await self._show_dry_run(order, visit, prompt, value)
        await self._answer(order, visit, prompt, value)

    async def _answer(
        self, order: Order, visit: Visit, prompt: PromptView, value: Value, notice: str = ""
    ) -> None:
        request = self._request(order)
        await self.act(
            visit, AnswerAction(request=request, prompt=prompt.id, value=value, stamp=prompt.stamp)
        )
        await self.show(visit, notice)

    async def _read_whispers(self, visit: Visit, hand: Hand, last: int) -> None:
        """They come whole, in messages that no later press redraws."""
        await self.defer()
        for text in messages(line_text(line) for line in hand.unread if line.number <= last):
            await self.say(text)
        if feed := self._desk.feed(self._interaction.channel_id):
            feed.whispers.mark_read(visit.grant.seat, last)
            await feed.save()
        await self.show(visit)

    async def _work_upon(self, order: Order, visit: Visit, hand: Hand, tool: PromptView) -> None:
        """List the tool's subjects, open the one that is picked, or take what was typed for it."""
        table, picked = visit.table, "".join(self._data.get("values", ()))
        subjects = await table.consult(lambda: subjects_of(table.story, visit.grant.seat, tool))
        if not subjects:
            raise IllegalMoveError("You have nothing of that kind.")
        if order.verb == "open" or picked == MORE:
            page = int(order.arg) + 1 if picked == MORE else 0
            controls = hand.subject_controls(tool, subjects, page)
            return await self._draw(f"**{plain(tool.text)}**", panel_of(*controls))
        wanted, _, seen = (picked or order.arg.partition(".")[2]).partition(".")
        if (subject := next((one for one in subjects if one.mark == wanted), None)) is None:
            raise StaleMoveError(_STALE)
        if picked and subject.fields:
            return await self._ask(order, tool.text, subject.fields, subject.mark, subject.seen)
        await self.defer()
        typed = await forms.answer(subject.fields, self._entered, self._uploaded)
        notice = "Done." if seen == subject.seen else _BOTH_KEPT
        order = order._replace(arg=f"{order.arg} {wanted}")
        await self._answer(order, visit, tool, subject.answer(typed, seen), notice)

    def _request(self, order: Order) -> str:
        """The same for both of a double click, so that it acts once."""
        return f"discord-{mark(*map(str, order))}"

    async def _value(
        self, order: Order, visit: Visit, prompt: PromptView, picked: list[str]
    ) -> Value:
        match order.verb:
            case "pick":
                keys = {mark(one.option.key): one.option.key for one in prompt.options}
                return keys[order.arg or picked[0]]
            case "dice":
                return f"reroll {spelled(sorted(prompt.free[int(place)] for place in picked))}"
            case "sure":
                assert self._interaction.message
                (pending,) = (
                    one for one in self._interaction.message.attachments if one.filename == _PENDING
                )
                return msgspec.json.decode(
                    await pending.read(), type=dict[str, str | int | list[str]]
                )
            case "form":
                values = await forms.answer(_asked(prompt), self._entered, self._uploaded)
                if prompt.type == "form":
                    return values
                real, text = (
                    visit.table.story.find(visit.grant.seat, prompt.id),
                    str(values["answer"]),
                )
                return typed_choice(real, text) if isinstance(real, Choose | Keep) else text
        return ""

    async def _ask(self, order: Order, title: str, fields: Sequence[AnyField], *about: str) -> None:
        if self._interaction.response.is_done():
            raise RefusedError("too-fast", "The table took a moment to open. Press that again.")
        # Its own name, so that a tool which is used twice acts twice.
        order = order._replace(verb="form", arg=".".join([mark(str(self._interaction.id)), *about]))
        await self._interaction.response.send_modal(forms.modal(order, title, fields))

    async def _uploaded(self, file_id: str, limit: int) -> bytes:
        file = self._data["resolved"]["attachments"][file_id]
        forms.checked_size(file["size"], limit)
        client: discord.Client = self._interaction.client
        return await client.http.get_from_cdn(file["url"])

    async def _show_dry_run(
        self, order: Order, visit: Visit, prompt: PromptView, value: Value
    ) -> None:
        """The answer waits in the message itself, as a file, until it is confirmed."""
        lines = await visit.table.dry_run(
            Answer(seat=visit.grant.seat, prompt=prompt.id, value=value)
        )
        text = "\n".join(["**This is what would happen.**", *(plain(line.text) for line in lines)])
        if isinstance(value, dict) and any(field.id == ACCEPT.id for field in prompt.fields):
            value = value | {ACCEPT.id: "yes"}
        go_on = button(order._replace(verb="sure"), "Go ahead", 0, main=True)
        back = button(order._replace(verb="show"), "Leave it", 0)
        await self._draw(
            text, panel_of(go_on, back), as_file(msgspec.json.encode(value).decode(), _PENDING)
        )

    async def _draw(self, text: str, view: discord.ui.View, *files: discord.File) -> None:
        if feed := self._desk.feed(self._interaction.channel_id):
            feed.idle_hands.drop(self._interaction.user.id)
        await self.defer()
        content, whole = one_message(text)
        await self._interaction.edit_original_response(
            content=content,
            view=view,
            attachments=[*files, *whole],
            allowed_mentions=discord.AllowedMentions.none(),
        )


def _asked(prompt: PromptView) -> Sequence[AnyField]:
    """A form's fields, or one field for an answer in words."""
    if prompt.type == "form":
        asked = (field for field in prompt.fields if not field.unasked)
        return [field for field in asked if not (prompt.previewed and field.id == ACCEPT.id)]
    example = (
        example_roll(Pool(prompt.groups))
        if prompt.type == "throw"
        else prompt.options[0].option.key
    )
    return [Text(id="answer", label=f"Like {example}", limit=limits.NOTE_LENGTH)]
