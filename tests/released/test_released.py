"""What each released format stored must open whole for ever. Add folders here, but edit none.

A folder holds exports, one database with all of those tables, the other kinds of file that were
new in it, and `expected.json`: where each story stood, and a GM key that opened it.
"""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

import splitdice
from splitdice.games.catalogue import GAME_IDS
from splitdice.store.keys import Keys, digest_of
from splitdice.store.places import Member, Places
from splitdice.store.tables import Store
from splitdice.table.log import Event, without_words
from splitdice.table.notebook import pages
from tests.released.storing import asked, standing

FOLDERS = sorted(Path(__file__).parent.glob("format-*"))
STORIES = [
    pytest.param(folder, game, story, id=f"{folder.name}-{game}")
    for folder in FOLDERS
    for game, story in json.loads((folder / "expected.json").read_text("utf-8")).items()
]


def check_story(run, folder, game, story, db):
    shown = run("play", "--resume", story["table"], "--db", db, "--json")
    assert standing(shown.stdout).items() <= story.items()
    exported = json.loads((folder / f"{game}.json").read_text("utf-8"))
    with Store(db) as store:
        table = store.open(story["table"])
        kept = without_words(msgspec.convert(exported["events"], list[Event]), table.story.erased)
        assert table.log.read() == list(kept)
        assert asked(table.story.position) == story["asked"]


@pytest.mark.parametrize(("folder", "game", "story"), STORIES)
def test_the_database_opens(run, tmp_path, folder, game, story):
    db = shutil.copy(folder / "tables.db", tmp_path)
    check_story(run, folder, game, story, db)
    with Store(db) as store:
        assert Keys(store.database).grants(story["table"])[digest_of(story["key"])].role == "gm"


@pytest.mark.parametrize(("folder", "game", "story"), STORIES)
def test_the_export_imports(run, tmp_path, folder, game, story):
    assert run("import", folder / f"{game}.json", "--db", tmp_path / "new.db").exit_code == 0
    check_story(run, folder, game, story, tmp_path / "new.db")


def test_the_first_formats_files_load():
    first = FOLDERS[0]
    tie = splitdice.load_game(first / "rules.toml").roll("B2 B3 R3 R5").keep("B3 R3")
    assert (tie.band, tie.effects) == ("gaffe", ({"poet": 1}, {"heir": 1}))
    hack = splitdice.stakes(first / "scene.toml", approach="reckless")
    assert list(hack.targets.values()) == ["5+", "8-"]


def test_the_second_formats_files_load(tmp_path):
    second = FOLDERS[1]
    table = splitdice.Table(second / "rules.toml", ["Cy"])
    table.answer({"file": second / "character.json"}, player="Cy", action="import-character")
    (magpie,) = table.characters
    assert (magpie.name, magpie.sheet["skills"][0]["rank"]) == ("Magpie", 2)
    with Store(shutil.copy(second / "tables.db", tmp_path)) as store:
        places = Places(store.database, "discord")
        assert places.members(places.find("1").table_id) == {"7": Member("7", 1, ping=True)}


def test_the_third_formats_files_load(tmp_path):
    third = FOLDERS[2]
    table = splitdice.Table(third / "rules.toml", ["Di", "Ed"])
    table.answer({"file": third / "character.json"}, player="Di", action="import-character")
    ann = table.characters[0]
    assert (ann.name, ann.sheet["omen"]) == ("Ann", "Crows")
    assert [str(card) for card in ann.hands["held"]] == ["[Owl]", "[Stag]"]
    with Store(shutil.copy(third / "tables.db", tmp_path)) as store:
        places = Places(store.database, "discord")
        table_id = places.find("1").table_id
        assert places.members(table_id) == {"7": Member("7", 1, ping=True, advice="longest")}
        journal = store.open(table_id).story.journal
    assert [page.title for page in pages(journal, 1)] == ["The Mill"]
    assert [page.title for page in pages(journal, 0)] == ["The Mill", "The Miller"]
    assert [line.text for line in journal.search(1, "horse")] == ["A horse"]


def test_every_released_game_is_still_here():
    assert set(json.loads((FOLDERS[0] / "expected.json").read_text("utf-8"))) <= set(GAME_IDS)
