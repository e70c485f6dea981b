"""Seeded random play, recorded with a release, must always open to the same story.

Each `play-N` has a table for every game under each enumerated setting, and answers every prompt
and tool of its release. `record.py` writes the next one.
"""

import json
import lzma
from pathlib import Path
from random import Random

import pytest

from splitdice.table.archive import export_text, replay_export
from splitdice.table.log import MemoryLog
from splitdice.table.table import Table
from tests.released.prompts import bare, written_in_rules, written_in_source
from tests.released.record import Player, pinned

TABLES = {
    f"{path.parent.name} {name}": table
    for path in sorted(Path(__file__).parent.glob("play-*/tables.json.xz"))
    for name, table in json.loads(lzma.decompress(path.read_bytes())).items()
}

# A later release may word a fact better, tell of more, and offer more. By recording, those facts:
REWORDED = {
    "play-1": {"kept", "rematch", "ended"},
    "play-2": {"called", "rematch", "ended", "outcome"},
}
ADDED = {
    "play-1": {"commas-queried", "owned-up", "may-accuse", "same-die-offered", "target-overruled"},
}
# Prompts that are no longer on offer where they were faults, or the doubles of others.
WITHDRAWN = {"approach", "consequences", "part", "stance", "target", "tempt"}
MID_DUEL = "move@598622"
"""A duellist's menu of moves, which play-2 offered while the rival took damage."""
LINE_KEYS = (
    *("kind", "at", "seat", "speaker", "dice", "typed", "by_gm"),
    *("undone", "secret", "edited", "removed"),
)


@pytest.mark.parametrize("name", TABLES)
def test_it_opens_to_the_same_story_and_plays_on(name):
    then, release = TABLES[name], name.split()[0]
    archive, story = replay_export(then["export"], name)
    assert export_text(archive.table, archive.events) == then["export"]
    now = pinned(story)
    check_standings(then, now)
    check_journals(then, now, REWORDED.get(release, ()), ADDED.get(release, ()))
    check_prompts(then, now)
    check_it_plays_on(Table(archive.table, MemoryLog(archive.events), Random(name), story))


def test_every_prompt_and_tool_is_answered_in_some_recording():
    events = (one for table in TABLES.values() for one in json.loads(table["export"])["events"])
    answered = {bare(one["prompt"]) for one in events if one["type"] == "answer"}
    written = {*written_in_source(), *written_in_rules()}
    assert {"roll", "reroll", "whisper", "admit", "cut"} <= written
    assert written - answered == set()


def check_standings(then, now):
    for old, new in zip(then["standings"], now["standings"], strict=True):
        assert {key: new[key] for key in old} == old
    for key in {"shared", "clocks"} & set(then):
        assert now[key] == then[key]
    assert now["settings"].items() >= then.get("settings", {}).items()


def check_journals(then, now, reworded, added):
    for seat, lines in then["journals"].items():
        told = [line for line in now["journals"][seat] if line.get("what") not in added]
        for old, new in zip(lines, told, strict=True):
            assert [new.get(key) for key in LINE_KEYS] == [old.get(key) for key in LINE_KEYS]
            # A line that the rules word themselves is "told", whatever a flow once called it.
            assert new.get("what") in (old.get("what", new.get("what")), "told")
            assert new["text"] == old["text"] or new.get("what") in reworded


def check_prompts(then, now):
    offered = {(seat, id): (urgency, keys) for seat, id, urgency, keys in now["prompts"]}
    for seat, id, urgency, keys in then["prompts"]:
        is_withdrawn = id == MID_DUEL or id.rpartition(".")[2].partition("@")[0] in WITHDRAWN
        if (seat, id) not in offered and is_withdrawn:
            continue
        # A menu of one move is no longer asked, though it may still be answered.
        urgency = offered[seat, id][0] if id.startswith("move") and len(keys) == 1 else urgency
        assert (offered[seat, id][0], offered[seat, id][1][: len(keys)]) == (urgency, keys)
    assert waiting(now) == waiting(then)


def waiting(table):
    return sorted(seat for seat, _, urgency, _ in table["prompts"] if urgency == "due")


def check_it_plays_on(table):
    story, length = table.story, table.story.length
    is_over = story.position.outcome or not story.state.active or story.position.seats_to_fill
    Player().play(table, Random(length), moves=6, meddling=0)
    assert story.length > length or is_over
