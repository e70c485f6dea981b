"""Seeded random play, recorded with a release, must always open to the same story.

`play-1/tables.json.xz` has a table for every game under each enumerated setting, and between them
they answer every prompt. Each holds its export, each seat's journal, and the prompts waiting.
"""

import json
import lzma
from pathlib import Path

import msgspec
import pytest

from splitdice.table.archive import export_text, replay_export
from splitdice.table.characters import standings

TABLES = json.loads(lzma.decompress((Path(__file__).parent / "play-1/tables.json.xz").read_bytes()))

# A later release may word a fact better, tell of more, and offer more. Name those facts here.
REWORDED = {"kept"}
ADDED = {"commas-queried", "owned-up", "may-accuse", "same-die-offered", "target-overruled"}


@pytest.fixture(scope="module", params=TABLES)
def opened(request):
    pinned = TABLES[request.param]
    return pinned, *replay_export(pinned["export"], request.param)


def test_the_log_is_exported_as_it_came(opened):
    pinned, archive, _ = opened
    assert export_text(archive.table, archive.events) == pinned["export"]


def test_everyone_stands_where_they_stood(opened):
    pinned, _, story = opened
    now = msgspec.to_builtins(standings(story.position))
    assert [{key: one[key] for key in pinned["standings"][0]} for one in now] == pinned["standings"]
    tracks = story.game.rules.tracks.values()
    shared = [n for n, track in zip(story.state.shared, tracks, strict=True) if track.shared]
    assert shared == pinned["shared"]


def test_each_seat_reads_the_same_journal(opened):
    pinned, _, story = opened
    kept = ("kind", "at", "seat", "speaker", "dice", "typed", "by_gm", "undone", "secret")
    for seat, then in pinned["journals"].items():
        now = json.loads(msgspec.json.encode(story.journal.lines(int(seat))))
        now = [line for line in now if line.get("what") not in ADDED]
        for old, new in zip(then, now, strict=True):
            assert [new.get(key) for key in kept] == [old.get(key) for key in kept]
            assert new["text"] == old["text"] or new.get("what") in REWORDED


def test_the_same_answers_are_on_offer(opened):
    pinned, _, story = opened
    for seat, prompt_id, urgency, keys in pinned["prompts"]:
        prompt = story.position.find(seat, prompt_id)
        options = [option.key for option in getattr(prompt, "options", ()) if not option.barred]
        assert (prompt.urgency, options[: len(keys)]) == (urgency, keys)
    due = [
        [seat, prompt_id] for seat, prompt_id, urgency, _ in pinned["prompts"] if urgency == "due"
    ]
    assert sorted([prompt.seat, prompt.id] for prompt in story.position.due) == sorted(due)
