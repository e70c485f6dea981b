"""The slash commands. Every reply is private."""

from contextlib import suppress
from ipaddress import ip_address
from typing import Any, TypeAlias
from urllib.parse import urlsplit

import msgspec
from discord import app_commands

from splitdice import limits
from splitdice.analysis.computer.goals import seats_aim
from splitdice.dice.notation.grammar import is_notation
from splitdice.discord import completing
from splitdice.discord.asking import Asked, parts_of, private
from splitdice.discord.fitting import as_file, plain
from splitdice.discord.notebook import notebook
from splitdice.discord.random_tables import random
from splitdice.discord.starting import start
from splitdice.discord.wording import sheet_lines
from splitdice.engine.state import GM
from splitdice.errors import IllegalMoveError
from splitdice.reports.journal import journal_markdown
from splitdice.rulebook.rules import Rules
from splitdice.service import seating
from splitdice.service.requests import AnswerAction, NoteAction, UndoAction
from splitdice.table.sharing import reader_of_copy
from splitdice.table.typed import typed_character, typed_seat

Note: TypeAlias = app_commands.Range[str, 1, limits.NOTE_LENGTH]


@app_commands.command(
    description="Take a seat at this channel's table, or go back to one of yours."
)
@app_commands.describe(
    name="Your name at the table. The host gives GM to go back to that seat.",
    link="Or the link to a seat that you have in the browser.",
)
@app_commands.autocomplete(name=completing.free_seats)
@private
async def join(interaction: Asked, name: str | None = None, link: str | None = None) -> None:
    desk, exchange = parts_of(interaction)
    seated = await (
        desk.seats.take(interaction, link) if link else desk.seats.join(interaction, name)
    )
    await exchange.show(await desk.seats.visit(interaction), f"You are {seated}.")


@app_commands.command(description="Make a move: see what is asked of you, and all that you may do.")
@private
async def play(interaction: Asked) -> None:
    desk, exchange = parts_of(interaction)
    await exchange.show(await desk.seats.visit(interaction))


@app_commands.command(description="Roll any dice, such as 2d6+1 or 4d6kh3.")
@app_commands.describe(
    dice="Such as 2d6+1.",
    comment="What it is for.",
    secret="Only you and the GM see it.",
    faces="Real dice, if you rolled them, such as: 3 4",
)
@private
async def roll(
    interaction: Asked, dice: str, comment: str = "", secret: bool = False, faces: str = ""
) -> None:
    desk, exchange = parts_of(interaction)
    visit = await desk.seats.visit(interaction)
    value: dict[str, Any] = {"dice": dice, "comment": comment, "faces": faces}
    value["secret"] = "yes" if secret else "no"
    await exchange.roll(
        visit, AnswerAction(request=str(interaction.id), prompt="free-roll", value=value)
    )


@app_commands.command(description="Show a character's sheet, as far as you may know it.")
@app_commands.describe(who="A character, or a mention of their player. Default: your own.")
@app_commands.autocomplete(who=completing.characters)
@private
async def sheet(interaction: Asked, who: str | None = None) -> None:
    desk, exchange = parts_of(interaction)
    visit = await desk.seats.visit(interaction, seated=False)
    view = await visit.table.view(visit.grant.seat)
    named = who and typed_character(visit.table.story.state, who, view.seat)
    shown = [
        one for one in view.characters if (one.seat == named if who else one.keeper == view.seat)
    ]
    sheets = ("\n".join(sheet_lines(one)) for one in shown or view.characters)
    await exchange.say("\n\n".join(sheets) or "Nobody has joined yet.")


@app_commands.command(description="Add to the story, in your character's name.")
@app_commands.describe(text="What happens, or what you say.")
@private
async def narrate(interaction: Asked, text: Note) -> None:
    desk, exchange = parts_of(interaction)
    await exchange.act(
        await desk.seats.visit(interaction), NoteAction(request=str(interaction.id), text=text)
    )
    await exchange.say("It is in the journal.")


@app_commands.command(description="Whisper to the GM, or as the GM to a player.")
@app_commands.describe(text="Only the two of you can read it.", to="The player, if you are the GM.")
@app_commands.autocomplete(to=completing.hearers)
@private
async def whisper(interaction: Asked, text: Note, to: str = "GM") -> None:
    desk, exchange = parts_of(interaction)
    visit = await desk.seats.visit(interaction)
    state = visit.table.story.state
    hearer = typed_seat(state, to)
    if (hearer == GM) == (visit.grant.seat == GM):
        raise IllegalMoveError(
            "Name the player to whisper to."
            if hearer == GM
            else "A player whispers only to the GM."
        )
    value: dict[str, Any] = {"to": str(hearer), "text": text}
    await exchange.act(
        visit, AnswerAction(request=str(interaction.id), prompt="whisper", value=value)
    )
    if feed := desk.feed(interaction.channel_id):
        await feed.settled()
    told = (
        "has been told, and it waits until they read it"
        if feed and hearer in feed.whispers.reached
        else "gets no direct message from the bot, but will find it when they next look"
    )
    await exchange.say(plain(f"Whispered. {state.name(hearer)} {told}."))


@app_commands.command(description="Take back your last move. The GM takes back anyone's.")
@private
async def undo(interaction: Asked) -> None:
    desk, exchange = parts_of(interaction)
    visit = await desk.seats.visit(interaction)
    await exchange.act(visit, UndoAction(request=str(interaction.id)))
    await exchange.show(visit)


@app_commands.command(
    description="The exact odds of a move as your character stands, or of any dice."
)
@app_commands.describe(of="A move, or dice such as 4d6kh3.", strategy="Such as: success,blue")
@app_commands.autocomplete(of=completing.moves)
@private
async def odds(interaction: Asked, of: str | None = None, strategy: str = "total") -> None:
    desk, exchange = parts_of(interaction)
    tracks: dict[str, int] = {}
    rules: Rules | str
    if of and is_notation(of):
        rules, of = of, None
    else:
        visit = await desk.seats.visit(interaction, seated=False)
        game, state, _ = visit.table.story.position
        rules, seat = game.rules, visit.grant.seat
        if seat in state.active and not state.character(seat).ending:
            tracks = dict(zip(rules.tracks, game.values(state, seat), strict=True))
    job = "splitdice.discord.odds:odds_lines"
    lines = await desk.service.workers.run(
        ("discord", interaction.user.id), job, rules, of, strategy, tracks
    )
    await exchange.say(plain("\n".join(msgspec.json.decode(lines, type=list[str]))))


@app_commands.command(description="Show advice with each of your decisions, from now on.")
@app_commands.describe(aim="What to play for, such as: longest", wanted="False puts it away.")
@private
async def advise(interaction: Asked, aim: str = "", wanted: bool = True) -> None:
    desk, exchange = parts_of(interaction)
    visit = await desk.seats.visit(interaction)
    if wanted:
        seats_aim(visit.table.story.position, aim)
    await desk.seats.want_advice(visit.table.id, interaction.user.id, aim if wanted else None)
    await exchange.show(visit, f"Advice is {'on' if wanted else 'put away'}.")


@app_commands.command(description="Fetch the journal as a file.")
@app_commands.describe(
    story_only="Leave out the bookkeeping.",
    secrets="Include the secrets that you know. Default: yes for a player, no for the GM.",
)
@private
async def journal(
    interaction: Asked, story_only: bool = False, secrets: bool | None = None
) -> None:
    desk, exchange = parts_of(interaction)
    table, grant = await desk.seats.visit(interaction, seated=False)
    reader = reader_of_copy(grant.seat, secrets)
    file = await table.consult(
        lambda: as_file(journal_markdown(table.story, reader, story_only=story_only), "journal.md")
    )
    await exchange.say("Here is the story so far.", file)


@app_commands.command(description="Get a link that opens your seat in a browser.")
@private
async def link(interaction: Asked) -> None:
    desk, exchange = parts_of(interaction)
    visit = await desk.seats.visit(interaction)
    if desk.link(visit.table.id, "") is None:
        raise IllegalMoveError(
            "No other device can reach the server, so a link would not open. Its host can start "
            f"it with --share or --lan, or on that machine run: splitdice link {visit.table.id}"
        )
    key = await seating.replace_key(desk.service, visit, visit.grant.seat)
    address = desk.link(visit.table.id, key) or ""
    await exchange.say(
        f"<{address}>\nKeep it, and keep it to yourself. "
        f"Any earlier link to this seat has stopped working.{_reach_of(address)}"
    )


@app_commands.command(description="Say whether to mention you when it is your go.")
@app_commands.describe(wanted="False stops the mentions.")
@private
async def ping(interaction: Asked, wanted: bool = True) -> None:
    desk, exchange = parts_of(interaction)
    visit = await desk.seats.visit(interaction)
    await desk.seats.give(visit.table.id, interaction.user.id, visit.grant.seat, wanted)
    await exchange.say(
        "You will be mentioned when it is your go." if wanted else "You will not be mentioned."
    )


def _reach_of(address: str) -> str:
    with suppress(ValueError):
        if ip_address(urlsplit(address).hostname or "").is_private:
            return " It opens only on the server's own network."
    return ""


COMMANDS: tuple[app_commands.Command[Any, ..., None], ...] = (
    start,
    join,
    play,
    roll,
    random,
    sheet,
    narrate,
    whisper,
    undo,
    odds,
    advise,
    journal,
    notebook,
    link,
    ping,
)
