"""Write a `format-N` folder: a few tables played in a real database, and the files they give."""

import json
from random import Random

from click.testing import CliRunner

from splitdice.cli.main import main
from splitdice.engine.state import GM
from splitdice.engine.tools.character_files import character_text
from splitdice.games.catalogue import load_rules
from splitdice.store.keys import Keys
from splitdice.store.places import Member, Places
from splitdice.store.tables import Store
from splitdice.table.archive import export_text
from splitdice.table.log import Answer, Join, Note, new_header
from splitdice.table.snapshots import EVERY
from tests.steps.games import TRICKS

RULES = f"""{TRICKS.strip()}

[moves.lay.actions.cloud]
by = "gm"
effects = [{{ change = {{ moons = -1 }}, tell = "A cloud passes over {{name}}." }}]

[sheet.omen]
type = "text"

[random]
weather = ["1-3 Rain", "4 Fog for 1d4 hours"]
"""
GAMES = ("skirmish", "master-and-apprentice", "short-rest", "force-dice", "the-lighthouse")


def asked(position):
    """Where a menu had one move, that move's first question is asked in its place."""
    unasked = {p.seat for p in position.prompts if (p.id, p.urgency) == ("move", "side")}
    main_ones = (p for p in position.prompts if p.urgency != "side")
    return [[p.seat, "move" if p.seat in unasked else p.id] for p in main_ones]


def standing(printed):
    """From what `play --json` prints."""
    state = json.loads(printed)
    characters = [[one["name"], one["tracks"], one["ending"]] for one in state["characters"]]
    return {"characters": characters, "shared": state["shared"]}


def _campaign(table):
    def use(seat, tool, **fields):
        table.submit(Answer(seat=seat, prompt=tool, value=fields))

    table.submit(Note(seat=1, text="A zebra"))
    use(1, "edit-line", writing="open-1", text="A horse")
    use(1, "write-page", title="The Mill", kind="place", text="It turns.")
    use(GM, "write-page", title="The Miller", text="He lies.", hidden="yes")
    use(GM, "add-tables", paste="# Plots (no repeats)\n- Coup\n- Flood")
    use(GM, "random-table", table="Plots")
    use(1, "random-table", table="weather")
    use(1, "edit-sheet", who="1", field="omen", value="Crows")
    for number in range(EVERY):
        table.submit(Note(seat=GM, text=f"Night {number}."))
    table.submit(Answer(seat=1, prompt="draw.roll", value="Owl, Stag"))


def _play(store, name, rules, player):
    chance = Random(name)
    table = store.open(store.create(new_header(rules)), chance)
    table.submit(Join(name="Ann"))
    table.submit(Join(name="Cy", computer="easy"))
    if name == "campaign":
        _campaign(table)
    else:
        player.play(table, chance, moves=25, meddling=0.1)
    # Otherwise it would answer as soon as the table was opened.
    while table.let_computer_answer():
        pass
    table.put_away()
    return table


def write_stored(folder, player):
    folder.mkdir()
    (folder / "rules.toml").write_text(RULES, "utf-8")
    sources = {"campaign": folder / "rules.toml", **{name: name for name in GAMES}}
    expected, db = {}, str(folder / "tables.db")
    with Store(db) as store:
        tables = {
            name: _play(store, name, load_rules(one), player) for name, one in sources.items()
        }
        for name, table in tables.items():
            header = table.header
            (folder / f"{name}.json").write_text(export_text(header, table.log.read()), "utf-8")
            shown = CliRunner().invoke(main, ["play", "--resume", header.id, "--db", db, "--json"])
            expected[name] = {
                "table": header.id,
                "key": Keys(store.database).gm_key(header.id),
                **standing(shown.stdout),
                "asked": asked(table.story.position),
            }
        story, places = tables["campaign"].story, Places(store.database, "discord")
        places.bind("1", story.header.id)
        places.seat(story.header.id, Member("7", 1, ping=True, advice="longest"))
    (folder / "character.json").write_text(character_text(story.game, story.state, 1, 1), "utf-8")
    lines = (f" {json.dumps(name)}: {json.dumps(one)}" for name, one in expected.items())
    (folder / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
