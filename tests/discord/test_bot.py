import asyncio
import gzip

import discord
import pytest

from splitdice.discord import fitting, launch
from splitdice.discord.controls import Order
from splitdice.engine.state import GM
from splitdice.errors import SplitdiceError
from splitdice.service.requests import NoteAction
from splitdice.service.service import Service
from splitdice.store.tables import Store
from tests import house
from tests.discord.hall import controls, in_hall, parts

ROLL = "B2 B3 R3 R5"


async def tracks(hall, seat=1):
    return (await hall.story()).state.character(seat).tracks


@in_hall
async def test_a_first_roll_with_the_pages_previews(hall):
    await hall.start("classic", settings="goal=2")
    await hall.type(hall.ann, ROLL)
    assert "**R3 R5** 8 success · Red 0 → 2 (Retires Ann: red)" in hall.hand(hall.ann).content
    assert "Ann is to keep" in hall.board().content
    await hall.press(hall.ann, "B3 R5")
    assert "Ann keeps B3 R5: 8, success; +1 Red." in hall.public()
    await hall.press(hall.ann, "Undo your keep")
    assert await tracks(hall) == (0, 0)


@in_hall
async def test_buttons_and_modals_work_after_a_restart_and_a_week(hall):
    await hall.start("classic")
    shown = await hall.press(hall.ann, "Type real dice")
    await hall.restart()
    await hall.fill(hall.ann, shown, **{parts(shown)[0][0]: ROLL})
    await hall.env.advance_time(7 * 24 * 3600)
    await hall.restart()
    await hall.ann.click(hall.board(), label="Play")
    await hall.press(hall.ann, "R3 R5")
    assert await tracks(hall) == (2, 0)
    assert hall.public().count("Ann joins the table.") == 1


@in_hall
async def test_a_stale_button_says_so_and_shows_the_current_prompt(hall):
    await hall.start("classic")
    old = hall.hand(hall.ann)
    await hall.slash(hall.ann, "play")
    await hall.type(hall.ann, ROLL)
    await hall.ann.click(old, label="Roll")
    redrawn = next(m for m in hall.channel.history(viewer=hall.ann) if m.id == old.id)
    assert "moved on" in redrawn.content
    assert "Keep 2 dice" in redrawn.content


@in_hall
async def test_a_double_click_acts_once(hall, monkeypatch):
    await hall.start(
        house.HEAD + "tracks.n = {}\nmoves.go = { dice.a = {}, effects = [{ change.n = 1 }] }"
    )
    obey = hall.bot.obey

    async def twice(interaction, custom_id):
        await interaction.response.defer()
        await asyncio.gather(obey(interaction, custom_id), obey(interaction, custom_id))

    monkeypatch.setattr(hall.bot, "obey", twice)
    await hall.press(hall.ann, "Roll")
    assert await tracks(hall) == (1,)


@in_hall
async def test_only_the_seat_that_is_asked_can_answer(hall, monkeypatch):
    await hall.start("classic")
    anns, obey = controls(hall.hand(hall.ann))[0].custom_id, hall.bot.obey
    assert Order.read(anns).seat == 1
    monkeypatch.setattr(hall.bot, "obey", lambda interaction, _: obey(interaction, anns))
    await hall.press(hall.bo, "Roll")
    assert "another seat" in hall.hand(hall.bo).content
    await hall.cy.click(hall.board(), label="Play")
    assert "/join" in hall.hand(hall.cy).content
    assert not any((await hall.story()).state.rolls)


@in_hall
async def test_no_secret_is_posted_or_shown_to_another(hall):
    await hall.start("the-village", settings="treachery=story")
    await hall.type(hall.ann, "B1 B2 R5 R6")
    await hall.press(hall.ann, "B2 R6")
    await hall.slash(hall.ann, "roll", dice="1d6", comment="xyzzy", secret=True)
    await hall.fill(
        hall.gm, await hall.open(hall.gm, "Journal…", "Whisper"), To=["Ann"], Text="xyzzy"
    )
    await hall.fill(
        hall.gm,
        await hall.open(hall.gm, "Characters…", "Add a character"),
        Name="xyzzy",
        **{"Hidden until revealed": ["Yes"]},
    )
    for command in ("play", "sheet", "journal"):
        await hall.slash(hall.bo, command)
    seen = hall.channel.history(viewer=hall.bo)
    files = [(await file.read()).decode() for message in seen for file in message.attachments]
    everything = "\n".join([*(m.content + repr(m.components) for m in seen), *files])
    assert "Ann gets 8, success." in files[0]
    assert not any(secret in everything for secret in ("xyzzy", "R6", "Pressure 1"))
    assert "xyzzy" in (await hall.slash(hall.ann, "play")).content


@in_hall
async def test_users_text_mentions_nobody_and_only_a_willing_player_is_pinged(hall):
    await hall.start("master-and-apprentice")
    await hall.slash(hall.ann, "narrate", text=f"@everyone {hall.cy.mention} **loud**")
    assert "@\u200beveryone Cy \\*\\*loud" in hall.public()
    await hall.slash(hall.bo, "ping")
    hall.may_ping = {hall.bo.id}
    await hall.slash(hall.ann, "play")
    await hall.type(hall.ann, ROLL)
    assert hall.bo.mention not in hall.public()
    await hall.press(hall.ann, "R3 R5")
    await hall.slash(hall.ann, "narrate", text="And so.")
    loud = [m for m in hall.channel.history() if not (m.flags.ephemeral or m.flags.silent)]
    assert [message.content for message in loud] == [f"{hall.bo.mention} Your go."]


@in_hall
async def test_a_big_pool_is_kept_by_typing(hall):
    await hall.start("dice-pool", settings="size=50")
    await hall.type(hall.ann, "B1 " * 50 + "R6 " * 50)
    await hall.type(hall.ann, "B1 " * 7 + "R6 " * 43)
    assert (await tracks(hall))[:2] == (43, 7)


@in_hall
async def test_rerolls_slots_and_long_lists(hall):
    await hall.start(house.JUGGLE)
    await hall.type(hall.ann, "ball 1 8 club 2 3")
    await hall.choose(hall.ann, "Reroll only", "ball 1")
    await hall.type(hall.ann, "7")
    await hall.press(hall.ann, "ball 7 8 club 3")
    await hall.press(hall.ann, "height 8, catch 7")
    assert await tracks(hall) == (2, 0)

    ways = ", ".join(f"{{ n = {n} }}" for n in range(1, 201))
    move = f"moves.go = {{ dice.a = {{}}, effects = [{{ choose = [{ways}] }}] }}"
    await hall.start(f"{house.HEAD}tracks.n = {{}}\n{move}", replace=True)
    await hall.press(hall.ann, "Roll")
    await hall.press(hall.ann, "More choices")
    await hall.choose(hall.ann, "Choose", "+20 N")
    assert await tracks(hall) == (20,)


@in_hall
async def test_a_wide_form_puts_its_rest_on_lines(hall):
    await hall.start("horizon", settings="stages=100")
    shown = await hall.open(hall.ann, "Table…", "Rename Fate")
    await hall.fill(hall.ann, shown, Name="Flood", **{"The rest": "stage 100: Deluge"})
    (names,) = (await hall.story()).state.character(1).names
    assert (names.label, names.stages[0], names.stages[-1]) == ("Flood", "A rumour", "Deluge")


@in_hall
async def test_a_change_of_rules_is_shown_first(hall):
    await hall.start(house.HEIST)
    shown = await hall.open(hall.gm, "Rules…", "Load another version of the rules")
    await hall.fill(
        hall.gm,
        shown,
        **{"Rules file": ("new.toml", house.HEIST.replace("= 6", "= 9").encode("utf-16"))},
    )
    assert "Heat now runs from 0 to 9" in hall.hand(hall.gm).content
    await hall.restart()
    await hall.press(hall.gm, "Go ahead")
    assert (await hall.story()).game.rules.values["alarm"] == 9


@in_hall
async def test_moves_made_elsewhere_appear_and_long_ones_are_split(hall):
    await hall.start("classic")
    visit = await hall.service.tables.enter_as((await hall.story()).header.id, GM)
    await visit.act(NoteAction(request="1", text="*word* " * 570), GM)
    await hall.slash(hall.ann, "narrate", text="Indeed.")
    assert hall.public().count("\\*word\\*") == 570


def test_a_file_past_the_limit_is_compressed():
    file = fitting.as_file("story " * 2_000_000, "journal.md")
    assert gzip.decompress(file.fp.read()).count(b"story") == 2_000_000
    assert file.filename == "journal.md.gz"


@in_hall
async def test_a_deleted_board_comes_back_and_a_deleted_channel_is_let_go(hall):
    await hall.start("classic")
    await (
        hall.bot.get_partial_messageable(hall.channel.id)
        .get_partial_message(hall.board().id)
        .delete()
    )
    await hall.press(hall.ann, "Roll")
    assert "Ann is to keep" in hall.board().content
    hall.env.inject_error("POST", "/channels/*/messages", status=404, code=10003)
    await hall.slash(hall.ann, "narrate", text="Anyone?")
    assert await hall.bot.desk.seats.places() == []


@in_hall
async def test_a_slow_table_is_deferred_within_the_limit(hall, monkeypatch):
    await hall.start("classic")
    visit, answered = hall.bot.desk.seats.visit, []

    async def never_before_the_reply(interaction, **how):
        while not interaction.response.is_done():
            await asyncio.sleep(0.01)
        answered.append(True)
        return await visit(interaction, **how)

    monkeypatch.setattr(hall.bot.desk.seats, "visit", never_before_the_reply)
    monkeypatch.setattr("splitdice.discord.playing.ANSWER_SECONDS", 0.02)
    await hall.press(hall.ann, "Type real dice")
    assert "Press that again" in hall.hand(hall.ann).content
    await hall.slash(hall.ann, "sheet")
    assert len(answered) == 2


@in_hall
async def test_the_host_also_plays_and_gets_odds_and_a_link(hall):
    await hall.start("classic", players=0)
    assert "You are Gem" in (await hall.slash(hall.gm, "join")).content
    assert "Success (82.64%)" in (await hall.slash(hall.gm, "odds")).content
    assert "18 (1.62%)" in (await hall.slash(hall.gm, "odds", of="4d6kh3")).content
    assert "#key=" in (await hall.slash(hall.gm, "link")).content
    assert "You are the GM" in (await hall.slash(hall.gm, "join", name="gm")).content
    assert "GM's seat" in (await hall.slash(hall.ann, "join", name="gm")).content
    assert "moderator" in (await hall.slash(hall.ann, "start", game="stakes", replace=True)).content


@in_hall
async def test_a_missing_permission_and_a_bad_file_say_what_to_do(hall):
    said = await hall.slash(hall.gm, "start", rules=("mine.toml", b"format = 2\ntitel = 'x'"))
    assert 'Did you mean "title"' in said.content
    overwrites = {hall.guild.default_role: discord.PermissionOverwrite(attach_files=False)}
    hall.channel = hall.guild.create_text_channel("locked", overwrites=overwrites)
    assert "needs Attach Files" in (await hall.slash(hall.gm, "start", game="classic")).content


def test_a_missing_extra_or_token_says_what_to_do(monkeypatch):
    monkeypatch.delenv(launch.TOKEN, raising=False)
    with pytest.raises(SplitdiceError, match=launch.TOKEN):
        launch.check()
    monkeypatch.setattr(launch, "find_spec", lambda _: None)
    with pytest.raises(SplitdiceError, match=r"start\.py serve --discord"):
        launch.check()


def test_a_refused_token_says_where_to_get_another(hall, monkeypatch):
    async def refuse(*_):
        raise discord.LoginFailure

    async def start():
        async with launch.running(Service(Store(hall)), str):
            pytest.fail("It started.")

    monkeypatch.setenv(launch.TOKEN, "wrong")
    monkeypatch.setattr(discord.Client, "login", refuse)
    with pytest.raises(SplitdiceError, match="Bot page"):
        asyncio.run(start())


@in_hall
async def test_the_invitation_asks_for_no_more_than_it_needs(hall):
    assert "scope=bot+applications.commands&permissions=274877942784" in hall.bot.invitation
    assert hall.bot.intents == discord.Intents(guilds=True)
