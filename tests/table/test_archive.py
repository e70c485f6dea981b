import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from splitdice.errors import UnreadableError
from splitdice.table.archive import export_text, replay_export
from splitdice.table.log import Advice, Answer, Join, Note, Undo
from splitdice.table.story import Story
from splitdice.table.view import view_of
from tests.playing import Play

TABLE = Play("classic", "Änn").say(1, "B2 B3 R3 R5", "B3 R5").table
HEADER, EVENTS = TABLE.header, TABLE.log.read()
TEXT = export_text(HEADER, EVENTS)


@pytest.mark.parametrize(
    "text",
    ["\ufeff" + TEXT.replace("\n", "\r\n"), json.dumps(json.loads(TEXT), sort_keys=True)],
    ids=["windows", "reformatted"],
)
def test_saving_it_another_way_is_not_an_edit(text):
    assert replay_export(text, "t.json")[0].events == EVENTS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TEXT[:-40], "cut short"),
        ("", "cut short"),
        ("[]", "not an export"),
        ("{}", "not a file that"),
        ("[" * 100_000, "not an export"),
        (TEXT.replace('"B3 R5"', '"R3 R5"'), "checksum"),
        (TEXT.replace('"typed": true', '"typed": false'), "checksum"),
        (TEXT.replace('"seat": 1', '"seat": 1, "luck": 2'), "edited"),
        (TEXT.replace('"format": 1', '"format": 2', 1), "format 2.*Upgrade"),
        (export_text(HEADER, [*EVENTS, EVENTS[-1]]), "Event 4 .* does not fit"),
        (export_text(replace(HEADER, id="../x"), EVENTS), "valid id"),
        (export_text(HEADER, [replace(EVENTS[0], at="<b>")]), "time"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_export_is_refused_whole(text, cause):
    with pytest.raises(UnreadableError, match=f"t.json was not imported.*{cause}"):
        replay_export(text, "t.json")


@given(st.integers(0, len(TEXT)), st.integers(0, 9), st.text(max_size=5))
def test_damage_is_refused_or_harmless(start, cut, noise):
    try:
        archive, _ = replay_export(TEXT[:start] + noise + TEXT[start + cut :], "t.json")
    except UnreadableError as error:
        assert "not imported" in str(error)
    else:
        assert (archive.table, archive.events) == (HEADER, EVENTS)


SEATS = st.integers(-2, 3)
WORDS = st.sampled_from(["", "1", "B2 B3", "B2 B3 R3 R5", "red", "\x1b"])
FIELDS = st.dictionaries(st.sampled_from(["who", "track", "value", "name"]), WORDS | SEATS)
PROMPTS = st.sampled_from(["roll", "keep", "correct", "remove", "new", "forces"])
ANY_EVENT = st.one_of(
    st.builds(Answer, seat=SEATS, prompt=PROMPTS, value=WORDS | FIELDS),
    st.builds(Note, seat=SEATS, text=WORDS),
    st.builds(Undo, seat=SEATS),
    st.builds(Join, name=WORDS),
    st.builds(Advice, allowed=st.booleans()),
)


@settings(max_examples=300)
@given(st.lists(ANY_EVENT, max_size=3))
def test_events_under_a_redone_checksum_are_still_replayed(extra):
    events = [*EVENTS, *(replace(event, at=HEADER.created) for event in extra)]
    try:
        archive, _ = replay_export(export_text(HEADER, events), "t.json")
    except UnreadableError as error:
        assert "does not fit" in str(error)
    else:
        assert view_of(Story(archive.table, archive.events), 0).table == HEADER.id
