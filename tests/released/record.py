"""Record seeded play with a release: `python -m tests.released.record N`.

It writes `play-N` and `format-N`, which must not be there yet. Play leans toward whatever has been
answered least. Further seeds are played only by games that may yet answer something new, and are
kept if they do. Nothing is written unless every prompt and tool was answered.
"""

import json
import lzma
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from random import Random

import msgspec

from splitdice.dice.die import spelled
from splitdice.engine.prompts import Form, Pick, Text, Throw
from splitdice.engine.state import GM, ONLOOKER
from splitdice.engine.tools.character_files import character_text
from splitdice.errors import SplitdiceError
from splitdice.games.borrowing import borrowable_games, every_setting, with_moves
from splitdice.games.catalogue import GAME_IDS, game_for, load_rules, rules_from
from splitdice.games.gallery import GALLERY
from splitdice.table.archive import export_text
from splitdice.table.characters import standings
from splitdice.table.computers import computer_prompt
from splitdice.table.log import Advice, Answer, Join, Knock, Note, Undo
from splitdice.table.notebook import pages
from splitdice.table.table import Table
from tests import house
from tests.games.random_play import random_value
from tests.released.prompts import bare, written_in_rules, written_in_source
from tests.released.storing import write_stored
from tests.steps import games as with_steps

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
NAMES = ["Ann", "Bo", "Cy", "Di"]
SEEDS = 20
TRIES = 12
HASTENED = [
    ("the-village", {"goal": 1, "treachery": "rules", "confess_after": 20}),
    ("force-saga", {"goal": 1}),
    ("force-saga", {"goal": 2, "mending": "rest"}),
    ("force-dice", {"goal": 40}),
]
"""Settings under which a short game reaches what only a long one would."""
CARDS = "# Cards (no repeats)\n- 1d4 suns\n- Moon\n- Roll twice"
DIVIDED = """
tracks.red = { max = 20, at_max = "red" }

[[moves.share.steps]]
name = "throw"
dice.plain.count = 4

[[moves.share.steps]]
name = "halve"
by = "other"
divide = true
dice.plain.take = "throw.all"
keep = 2
effects = [{ change = { red = "total // 3" } }]
"""
COUNT = "moves.count.effects = [{ change = { n = 1 } }]"
TYPED = {
    "good": ["Files 5", "Files 9+", "Steal $1,000", "In; Out 10+"],
    "bad": ["none", "Hurt; Traced 10-; Patrol (wandering)", "Hurt, Seen 4-", "Patrol wandering"],
    "tags": ["Dark, Guard: Alert", "Quick", "roller: Armed, Sly", "Door: Locked"],
    "adds": ["Hurt, Door: Open", "everyone: Wet"],
    "removes": ["Quick", "Hurt"],
    "table": ["Rats; Rain; Ruin"],
    "number": ["5", "11"],
    "target": ["5", "9", "13"],
    "rank": ["2", "-1", "Good", "Master"],
    "faces": ["3 5", "2", "44"],
    "dice": ["4d6kh3", "2d6+1d4-1", "3d6!", "5", "d%"],
}
"""What people type into the fields of text that have these ids."""


def pinned(story):
    """What a later release must make of the same log."""
    position, state = story.position, story.state
    seats = range(GM, len(state.players) + 1)
    tracks = zip(state.shared, story.game.rules.tracks.values(), strict=True)
    found = {
        "journals": {seat: story.journal.lines(seat) for seat in (ONLOOKER, *seats)},
        "standings": standings(position),
        "shared": [value for value, track in tracks if track.shared and not track.hidden],
        "clocks": [[one.name, one.filled, one.size, one.hidden] for one in state.clocks],
        "settings": every_setting(story.game.rules),
        "prompts": [
            [seat, p.id, p.urgency, [o.key for o in getattr(p, "options", ()) if not o.barred]]
            for seat in seats
            for p in position.offered(seat)
        ],
    }
    return json.loads(msgspec.json.encode(found))


def variants():
    for game_id in (*GAME_IDS, *GALLERY):
        yield game_id, (rules := load_rules(game_id))
        for name, setting in rules.settings.items():
            for value in setting.choices:
                if value != setting.default:
                    yield f"{game_id} {name}={value}", load_rules(game_id, {name: value})
    for game_id, settings in HASTENED:
        yield f"{game_id} goal {settings['goal']}", load_rules(game_id, settings)
    for path in [*ROOT.glob("examples/*.toml"), *ROOT.glob("tests/released/*/rules.toml")]:
        yield f"{path.parent.name}/{path.name}", load_rules(path)
    own = {"expedition": house.EXPEDITION, "divided": with_steps.HEAD + DIVIDED}
    own["counting"] = f"{with_steps.HEAD}tracks.n = {{}}\n{COUNT}"
    for name, source in (house.ALL | with_steps.ALL | own).items():
        yield name, rules_from(source, name)
    for game_id in borrowable_games():
        yield f"shove+{game_id}", with_moves(rules_from(house.SHOVE, "shove"), [game_id])
        other = "short-rest" if game_id == "stakes" else "stakes"
        yield f"{game_id}+{other}", with_moves(load_rules(game_id), [other])


class Player:
    """Plays every seat, and counts what has been offered and answered at all of its tables."""

    def __init__(self):
        self.offered, self.answered = set(), Counter()
        self.sought = set()
        """The ids of prompts to answer as soon as they are seen."""

    def _wanted(self, story, seats):
        sought = self.sought - {prompt for _, prompt in +self.answered}
        every = (p for seat in seats for p in (*story.offered(seat), *story.tools(seat)))
        return [p for p in every if bare(p.id) in sought]

    def play(self, table, chance, moves, meddling):
        """Mostly the main prompts, and anything else as often as `meddling`."""
        story = table.story
        for _ in range(moves):
            seats = [GM, *story.state.seats]
            seat = chance.choice(seats)
            # A replay never thinks again, so any answer will do for the computer's.
            if (own := computer_prompt(story)) and chance.random() < 0.7:
                self.answered[_kind(story, own)] += _answer(table, own, chance, by_computer=True)
                continue
            prompts = [p for one in seats for p in story.position.offered(one)]
            main = [p for p in prompts if p.urgency != "side"]
            if self.sought and chance.random() < 0.3 and (wanted := self._wanted(story, seats)):
                prompts = wanted
            elif main and chance.random() >= meddling:
                prompts = main
            elif chance.random() < 0.25:
                with suppress(SplitdiceError):
                    table.submit(_interruption(story, seat, chance))
                continue
            elif chance.random() < 0.5:
                prompts = list(story.tools(seat))
            else:
                prompts += story.game.tools(story.state, seat)
            if not prompts:
                continue
            kinds = [_kind(story, prompt) for prompt in prompts]
            self.offered.update(kinds)
            weights = [1 / (1 + min(self.answered[kind], 30)) for kind in kinds]
            [(prompt, kind)] = chance.choices([*zip(prompts, kinds, strict=True)], weights)
            self.answered[kind] += _answer(table, prompt, chance)


def _kind(story, prompt):
    """A prompt's id, less its move and seat, with the module that handles it."""
    handler = getattr(prompt.then, "__wrapped__", prompt.then)
    module = getattr(handler, "func", handler).__module__.rpartition(".")[2]
    return module, bare(prompt.id)


def _interruption(story, seat, chance):
    undos = [Undo(seat=seat), Undo(seat=GM)] * 3
    note = Note(seat=seat, text=f"So *it* goes, {story.length}.")
    advice = Advice(allowed=not story.advice_allowed)
    join = Join(name=f"N{story.length}", computer=chance.choice([None, None, "easy"]))
    knock = Knock(seat=seat, caller=f"{chance.getrandbits(96):024x}", name="Someone")
    return chance.choice([*undos, note, note, advice, join, knock])


def _answer(table, prompt, chance, by_computer=False):
    for _ in range(TRIES):
        with suppress(SplitdiceError, IndexError):
            value = _value(table.story, prompt, chance)
            by_gm = prompt.seat != GM and table.story.game.has_gm and chance.random() < 0.05
            by = {"by_computer": True} if by_computer else {"by_gm": by_gm}
            table.submit(Answer(seat=prompt.seat, prompt=prompt.id, value=value, **by))
            return True
    return False


def _value(story, prompt, chance):
    """A random answer, with sense in the fields that must fit the story."""
    if isinstance(prompt, Throw):
        return spelled(prompt.pool.roll(chance)) if chance.random() < 0.15 else ""
    if not isinstance(prompt, Form):
        return random_value(prompt, chance)
    rules, seat, name = story.game.rules, prompt.seat, prompt.id.rpartition(".")[2]
    if name == "load-rules":
        other = load_rules(rules.id if rules.id in GAME_IDS else "classic")
        source = chance.choice([other.source, rules.source, rules.source, house.HEIST])
        return {"file": f"{source}\n# Draft {story.length}\n", "accept": "yes"}
    if name == "add-tables":
        return {"file": CARDS, "shared": chance.choice(["yes", "no"])}
    if name == "import-character" and (chance.random() < 0.5 or not rules.ready):
        text = character_text(story.game, story.state, chance.choice(story.state.seats), seat)
        file = json.loads(text) | {"name": f"Guest {story.length}"}
        who = next(field for field in prompt.fields if isinstance(field, Pick))
        return {"file": json.dumps(file), "who": chance.choice(who.options).key}
    form = random_value(prompt, chance)
    if "writing" in form:
        lines = story.journal.lines(seat)
        form["writing"] = chance.choice([one.writing for one in lines if one.seat == seat])
    if name == "write-page" and (known := pages(story.journal, seat)) and chance.random() < 0.6:
        page = chance.choice(known)
        form |= chance.choice([{"title": page.title}, {"page": page.id, "was": page.text}])
    if name == "random-table" and chance.random() < 0.5:
        form["table"] = "Cards"
    if name == "change-setting":
        setting = rules.settings.get(form["setting"])
        choices = setting.choices if setting else ("success", "rest", "owners", "split")
        form["value"] = str(chance.choice(choices or range(12)))
    if name == "change-tables":
        form["table"] = "Cards"
    if name == "remove-entry":
        sheet = dict(story.state.character(int(form["who"])).sheet)
        form["name"] = chance.choice(sheet.get(form["field"], ())).name
    for field in prompt.fields:
        if isinstance(field, Text) and field.id in TYPED and chance.random() < 0.4:
            form[field.id] = chance.choice(TYPED[field.id])
    return form


def _prime(table):
    """Set up what rare prompts need, where the game has it."""
    for event in (
        Knock(seat=1, caller="0" * 24, name="Someone"),
        Answer(seat=GM, prompt="add-character", value={"name": "Spy", "hidden": "yes"}),
        Answer(seat=GM, prompt="correct", value={"who": "1", "track": "training", "value": 12}),
    ):
        with suppress(SplitdiceError):
            table.submit(event)


def _earlier_sightings():
    """The games that answered each prompt in an earlier recording, for those that are rare."""
    found = defaultdict(set)
    for path in HERE.glob("play-*/tables.json.xz"):
        for name, table in json.loads(lzma.decompress(path.read_bytes())).items():
            for event in json.loads(table["export"])["events"]:
                found[bare(event.get("prompt", ""))].add(name.rpartition(" ")[0])
    return found


def record():
    games, sightings = dict(variants()), _earlier_sightings()
    player, tables, names = Player(), {}, list(games)
    missed = {*written_in_source(), *written_in_rules()}
    for seed in range(SEEDS):
        for name in names:
            chance, game = Random(f"{name} {seed}"), game_for(games[name])
            count = chance.randint(game.min_players, min(game.max_players, len(NAMES)))
            table = Table.in_memory(games[name], NAMES[:count], chance)
            before, player.offered = player.answered.copy(), set()
            if seed:
                _prime(table)
                player.sought = missed
            moves = 100 if seed else 20 if "=" in name else 50
            player.play(table, chance, moves, meddling=chance.choice([0.1, 0.3, 0.6]))
            for _, prompt in player.offered - {*+player.answered}:
                missed.add(prompt)
                sightings[prompt].add(name)
            new = {*+player.answered} - {*+before}
            if seed and not new:
                player.answered = before
                continue
            missed -= {prompt for _, prompt in +player.answered}
            export = export_text(table.header, table.log.read())
            tables[f"{name} seed={seed}"] = {"export": export, **pinned(table.story)}
        print(f"Seed {seed}: {len(tables)} tables. Unanswered: {sorted(missed)}", flush=True)
        if not missed:
            return tables
        # A few of the games that have been seen to offer each.
        likely = (
            sorted(sightings[prompt] & games.keys() or ["classic"]) for prompt in sorted(missed)
        )
        chance = Random(seed)
        names = sorted({one for some in likely for one in chance.sample(some, min(2, len(some)))})
    sys.exit("Some prompts were never answered.")


if __name__ == "__main__":
    recorded = record()
    (folder := HERE / f"play-{sys.argv[1]}").mkdir()
    (folder / "tables.json.xz").write_bytes(lzma.compress(json.dumps(recorded).encode(), preset=9))
    write_stored(HERE / f"format-{sys.argv[1]}", Player())
