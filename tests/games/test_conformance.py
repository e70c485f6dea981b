"""What every game in the catalogue must do, under its enumerated settings."""

from contextlib import suppress
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from splitdice.engine import machine
from splitdice.engine.prompts import Choose, Form, Keep
from splitdice.engine.state import GM, ONLOOKER
from splitdice.errors import SplitdiceError
from splitdice.games.borrowing import borrowable_games
from splitdice.games.catalogue import GAME_IDS, game_for, load_rules, rules_from
from splitdice.games.plain import Plain
from splitdice.reports.journal import journal_markdown
from splitdice.service.views import TAIL, Views
from splitdice.table.archive import export_text, replay_export
from splitdice.table.log import Join, Note, Undo
from splitdice.table.pieces import whole
from splitdice.table.snapshots import restored, snapshot_of
from splitdice.table.story import Story
from splitdice.table.table import Table
from splitdice.table.view import view_of
from tests import house
from tests.games.random_play import open_keys, random_answer
from tests.steps import games as steps

MOVES = 70
TRIES = 60
NEED_A_FILE_OR_LINE = {
    "load-rules",
    "add-tables",
    "import-character",
    "edit-line",
    "remove-line",
    "reveal-line",
}
MAY_HAVE_TO_WAIT = (
    "change-setting",
    "add-move",
    "oppose-move",
    "remove-entry",
    "correct-hand",
    "remove-move",
)
"""Tools that are always listed, and that refuse while dice are down or a list is empty."""
NAMES = ["Ann", "Bo", "Cy", "Di"]


def variants():
    """A seven's worth only moves a band, so one game stands for all that have that setting."""
    for game_id in GAME_IDS:
        yield pytest.param(game_id, {}, id=game_id)
        for name, setting in load_rules(game_id).settings.items():
            for choice in setting.choices:
                if choice != setting.default and (name != "seven" or game_id == "the-village"):
                    yield pytest.param(game_id, {name: choice}, id=f"{game_id}-{name}={choice}")
    for name, source in (house.ALL | steps.ALL).items():
        yield pytest.param(source, {}, id=name)
    yield from (pytest.param(game, {}, id=game) for game in steps.IN_THE_GALLERY)
    moves = "".join(f'moves.{game}.use = "{game}"\n' for game in borrowable_games())
    yield pytest.param(house.HEAD + moves, {}, id="every-game-as-a-move")


def everyone(story):
    return [ONLOOKER, GM, *story.state.seats]


def check_position(story):
    position = story.position
    hash(story.state)
    seats = [GM, *story.state.seats]
    main = [p for seat in seats for p in position.offered(seat) if p.urgency != "side"]
    # Rules may leave no move on offer, but only if each has a condition.
    may_stall = all(move.test.fixed is None for move in story.game.rules.moves.values())
    assert main or position.outcome or may_stall or not story.state.seats, "play is stuck"
    assert all(prompt.seat in seats for prompt in position.due), "play waits for an absent seat"
    for seat in seats:
        offered = position.offered(seat)
        assert len({prompt.id for prompt in offered}) == len(offered)
        for prompt in offered:
            if isinstance(prompt, Choose | Keep):
                keys = open_keys(prompt)
                assert len(set(keys)) == len(keys) > 0
                for option in prompt.options:
                    if not option.barred:
                        check_option(position, prompt, option)
    return main


def check_option(position, prompt, option):
    after = machine.apply(position, prompt, option.key).position.state
    # A flow may go on from a score by itself, but without one the score is the last word.
    if isinstance(position.game, Plain) and not (prompt.blind or after.rolls[prompt.actor]):
        foreseen = machine.foresee(position, prompt, option)
        own = [replace(one, others=()) for one in foreseen]
        assert position.game.standing(after, prompt.actor) in own


class ViewedTable(Table):
    """It builds views as the server does, ahead of each change and from the views before."""

    views = None

    def submit(self, request, stamp=None):
        story, change = self.story, self.propose(request, stamp)
        self.views = self.views or Views(story)
        whole(self.views.work_out(seats := everyone(story)))
        ahead = whole(self.views.after(change, seats))
        assert bool(ahead) != bool(change.afterwards)
        assert view_of(story, GM, TAIL) == self.views.of(GM)
        self.log.append(story.length, change.event)
        story.adopt(change)
        self.views.take(ahead)
        whole(self.views.work_out(seats))
        story.previewed.clear()
        afresh = [view_of(story, seat, TAIL) for seat in seats]
        assert [*map(self.views.of, seats)] == afresh
        msgspec.json.encode(afresh)


def answer_validly(table, prompt, chance):
    """A form's fields may rule each other out, as a name that is taken does. But a form that is
    on offer must take some answer that its fields allow, and any other prompt takes them all."""
    story, refusals = table.story, []
    before = story.state, story.length
    may_wait = any(map(prompt.id.endswith, MAY_HAVE_TO_WAIT))
    for _ in range(3 if may_wait else TRIES if isinstance(prompt, Form) else 1):
        try:
            return table.submit(random_answer(prompt, chance))
        except SplitdiceError as refusal:
            assert (story.state, story.length) == before
            refusals.append(refusal)
    if not may_wait:
        pytest.fail(f"{prompt.id} took no answer: {set(map(str, refusals))}")


def play_at_random(table, chance, meddling):
    """Mostly the main prompts, with side actions, undos and arrivals as often as `meddling`."""
    story = table.story
    for move in range(MOVES):
        main = check_position(story)
        seat = chance.choice([GM, *story.state.seats])
        before = story.state, story.length
        if main and chance.random() >= meddling:
            prompt = chance.choice(main)
        else:
            sides = [p for p in story.position.offered(seat) if p.urgency == "side"]
            tools = [tool for tool in story.tools(seat) if tool.id not in NEED_A_FILE_OR_LINE]
            prompt = chance.choice([*sides, None, *chance.sample(tools, 1)])
        others = [
            Undo(seat=seat),
            Undo(seat=GM),
            Note(seat=seat, text="So."),
            Join(name=f"N{move}"),
        ]
        if prompt:
            answer_validly(table, prompt, chance)
            continue
        try:
            table.submit(chance.choice(others))
        except SplitdiceError:
            assert (story.state, story.length) == before


def plays():
    """A game at its defaults is played both calmly and not. Each other setting is played once."""
    for one in variants():
        for meddling in (0.3,) if one.values[1] else (0.03, 0.3):
            yield pytest.param(*one.values, meddling, id=f"{one.id}-{meddling}")


@pytest.mark.parametrize(("game_id", "settings", "meddling"), list(plays()))
def test_random_play(game_id, settings, meddling):
    rules = rules_from(game_id, "house") if "\n" in game_id else load_rules(game_id, settings)
    chance = Random(f"{game_id}{settings}{meddling}")
    game = game_for(rules)
    count = chance.randint(game.min_players, min(game.max_players, len(NAMES)))
    table = ViewedTable.in_memory(rules, NAMES[:count], chance)
    play_at_random(table, chance, meddling)
    story, events = table.story, table.log.read()
    assert any(line.dice for line in story.journal.lines(GM)) or meddling > 0.1

    archive, _ = replay_export(export_text(table.header, events), "export")
    assert (archive.table, archive.events) == (table.header, events)
    replayed = Story(archive.table, archive.events)
    assert replayed.state == story.state
    cached = restored(table.header, snapshot_of(story))
    for viewer in everyone(story):
        assert view_of(cached, viewer) == view_of(story, viewer)
        assert view_of(replayed, viewer) == view_of(story, viewer)
        assert journal_markdown(replayed, viewer) == journal_markdown(story, viewer)


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_undo_returns_to_every_earlier_state(game_id):
    rules, chance = load_rules(game_id), Random(game_id)
    table = Table.in_memory(rules, NAMES[: max(2, game_for(rules).min_players)], chance)
    states = []
    for _ in range(20):
        state = table.story.state
        prompts = [p for p in table.story.position.prompts if p.urgency != "side" and not p.barred]
        with suppress(SplitdiceError, IndexError):
            table.submit(random_answer(chance.choice(prompts), chance))
            # Where there is no GM, nobody can take back a reveal or anything before it.
            states = [*states, state] if table.story.last_move(GM) else []
        if len(states) > 3 and table.story.game.reveals:
            break
    assert len(states) > 3
    for state in reversed(states):
        table.submit(Undo(seat=GM))
        assert table.story.state == state


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_every_game_has_its_page(game_id):
    rules = load_rules(game_id)
    manual = rules.manual
    assert all([rules.premise, manual.play, manual.example, manual.rulings, manual.credit])
    assert "$" not in "".join([*manual.play, manual.example, *manual.rulings])
    assert all(setting.help for setting in rules.settings.values())
