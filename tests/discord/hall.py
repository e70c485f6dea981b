"""A Discord server that simcord keeps offline, with the bot on a real service and database."""

import asyncio
import functools
from contextlib import AsyncExitStack, asynccontextmanager

import simcord

from splitdice.discord.bot import Bot
from splitdice.discord.fitting import FILE_BYTES, MESSAGE
from splitdice.engine.state import GM
from splitdice.service.service import Service
from splitdice.store.tables import Store

BUTTON, MENU, TEXT, UPLOAD = 2, 3, 4, 19


def in_hall(test):
    """Run an async test, with a `Hall` in place of the fixture `hall`."""

    @functools.wraps(test)
    def run(*args, hall, **fixtures):
        async def whole():
            async with opened(hall) as ready:
                await test(*args, hall=ready, **fixtures)

        asyncio.run(whole())

    return run


@asynccontextmanager
async def opened(db):
    hall = Hall(db)
    try:
        async with simcord.run(await hall.new_bot(), settle_timeout=60) as env:
            hall.furnish(env)
            yield hall
            hall.check_requests()
    finally:
        await hall.server.aclose()


class Hall:
    def __init__(self, db):
        self.db, self.server, self.site = db, AsyncExitStack(), "http://127.0.0.1"
        self.may_ping = set()

    async def new_bot(self):
        self.service = Service(Store(self.db))
        # simcord's clock stands still if a second short sleep begins while it advances for one.
        self.service.storage.give_way = lambda: asyncio.sleep(0)
        await self.server.enter_async_context(self.service.running())
        self.bot = Bot(self.service, self.link)
        return self.bot

    def link(self, table, key):
        return self.site and f"{self.site}/t/{table}#key={key}"

    def furnish(self, env):
        self.env, self.guild = env, env.create_guild()
        self.channel = self.guild.create_text_channel("table")
        self.people = [
            self.guild.add_member(env.create_user(n)) for n in ("Gem", "Ann", "Bo", "Cy")
        ]
        self.gm, self.ann, self.bo, self.cy = self.people

    async def restart(self, meanwhile=None):
        """A new process: nothing is left but the database, and what Discord shows.

        `meanwhile` is given the stored table, while the bot is off.
        """
        table_id = (await self.story()).header.id
        await self.env.settle()
        self.bot.desk.close()
        await self.server.aclose()
        if meanwhile:
            with Store(self.db) as store:
                meanwhile(store.open(table_id))
        await self.env.restart_bot(await self.new_bot())

    async def start(self, game, players=2, **options):
        source = {"rules": ("house.toml", game.encode())} if "\n" in game else {"game": game}
        said = await self.slash(self.gm, "start", **source, **options)
        assert "You are the GM" in said.content
        for person in self.people[1 : 1 + players]:
            await self.slash(person, "join")

    async def story(self):
        place = await self.bot.desk.seats.place(self.channel.id)
        return (await self.service.tables.enter_as(place.table_id, GM)).table.story

    async def slash(self, person, name, /, **options):
        """The reply, which must be private."""
        result = await person.slash(self.channel, name, **options)
        assert result.ephemeral
        return self.hand(person)

    def hand(self, person):
        """The latest message that only this person sees."""
        return [m for m in self.channel.history(viewer=person) if m.flags.ephemeral][-1]

    async def press(self, person, label):
        return await person.click(self.hand(person), label=label)

    async def choose(self, person, hint, *labels):
        hand = self.hand(person)
        menu = next(
            one for one in controls(hand) if getattr(one, "placeholder", "").startswith(hint)
        )
        values = [next(o.value for o in menu.options if o.label == label) for label in labels]
        return await person.select(hand, values, custom_id=menu.custom_id)

    async def open(self, person, *labels):
        """Go down the menu of all else: to a group, then a tool, then what that works on."""
        await self.slash(person, "play")
        for label in labels:
            shown = await self.choose(person, ("Something else", "Which"), label)
        return shown

    async def fill(self, person, shown, **by_label):
        """Submit a modal. A part that is not named stays as it was shown."""
        values = {}
        for label, part in parts(shown):
            given = by_label.get(label)
            if part["type"] == MENU:
                picked = [
                    o
                    for o in part["options"]
                    if (o["label"] in given if given else o.get("default"))
                ]
                values[part["custom_id"]] = [option["value"] for option in picked]
            elif given is not None or part.get("value"):
                values[part["custom_id"]] = part["value"] if given is None else given
        return await person.submit_modal(shown, values)

    async def type(self, person, text):
        label = next(
            one.label
            for one in controls(self.hand(person))
            if getattr(one, "label", "").startswith("Type")
        )
        shown = await self.press(person, label)
        return await self.fill(person, shown, **{parts(shown)[0][0]: text})

    def public(self):
        return "\n".join(m.content for m in self.channel.history() if not m.flags.ephemeral)

    def board(self):
        return [m for m in self.channel.history() if not m.flags.ephemeral and m.components][-1]

    def check_requests(self):
        """What simcord does not enforce: mentions, and the sizes of files."""
        for request in self.env.http_requests:
            body = request.json if isinstance(request.json, dict) else {}
            body = body.get("data") or body
            if body.get("content"):
                assert len(body["content"]) <= MESSAGE
                assert body["allowed_mentions"]["parse"] == []
                assert set(map(int, body["allowed_mentions"].get("users", ()))) <= self.may_ping
        for message in self.channel.history(viewer=self.gm):
            assert all(file.size <= FILE_BYTES for file in message.attachments)


def controls(message):
    return [one for row in message.components for one in row.children]


def parts(shown):
    return [(one["label"], one["component"]) for one in shown.modal["components"]]
