"""Commands that read the journal, and that go back over what has been written in it."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from splitdice.cli.play import questions, tools
from splitdice.cli.play.sitting import Sitting
from splitdice.engine.prompts import Option
from splitdice.engine.state import GM, Seat
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.reports.journal import day_of
from splitdice.table.journal import Line
from splitdice.text import as_seen, counted, whole_number

_MOST_FOUND = 40
_MOST_OFFERED = 12
_LABEL_LENGTH = 70


class _Target(NamedTuple):
    """Something to edit, remove or reveal, with the tool that does it."""

    label: str
    tool: str
    seat: Seat
    fields: dict[str, str]
    text: str = ""


def log(sitting: Sitting, count: str) -> None:
    journal, viewer = sitting.story.journal, sitting.hotseat.viewer
    sitting.screen.lines(journal.lines(viewer, journal.length(viewer) - _count(count, "log")))


def story(sitting: Sitting, count: str) -> None:
    lines = sitting.story.journal.search(sitting.hotseat.viewer, story_only=True)
    _show_by_day(sitting, lines[-_count(count, "story") :])


def find(sitting: Sitting, words: str) -> None:
    if not words:
        raise UnreadableError("Say what to look for, as in /find lantern.")
    lines = sitting.story.journal.search(sitting.hotseat.viewer, words)
    _show_by_day(sitting, lines[-_MOST_FOUND:])
    latest = f" These are the latest {_MOST_FOUND}." if len(lines) > _MOST_FOUND else ""
    sitting.screen.say(f"{counted(len(lines), 'line')} found.{latest}", "dim")


def secrets(sitting: Sitting, _: str) -> None:
    """The seat keeps the screen until it passes the keyboard on, or has had its go."""
    hotseat = sitting.hotseat
    hotseat.confide(hotseat.seat)
    if hotseat.pinned is None:
        hotseat.pin(hotseat.seat)
    hotseat.show_older_secrets()


def edit(sitting: Sitting, words: str) -> None:
    target = _picked(sitting, list(_lines(sitting, "edit", words)), "edit")
    if text := questions.reworded(sitting, target.text):
        tools.use(sitting, target.tool, "", target.seat, text=text, **target.fields)


def erase(sitting: Sitting, words: str) -> None:
    target = _picked(sitting, list(_lines(sitting, "remove", words)), "erase")
    tools.use(sitting, target.tool, "", target.seat, **target.fields)


def reveal(sitting: Sitting, words: str) -> None:
    state, hotseat = sitting.story.state, sitting.hotseat
    hidden = [
        _Target(state.name(one), "reveal-character", GM, {"who": str(one)})
        for one in state.extras
        if state.is_hidden(one)
    ]
    hidden += [
        _Target(one.name, "reveal-clock", GM, {"clock": one.name})
        for one in state.clocks
        if one.hidden
    ]
    targets = [one for one in hidden if as_seen(one.label) == as_seen(words)]
    if len(targets) != 1:
        hotseat.confide(seat := questions.whose(sitting, "secret", hotseat.seat))
        targets = [t for t in hidden if seat == GM and as_seen(words) in as_seen(t.label)]
        targets = [_picked(sitting, [*targets, *_lines(sitting, "reveal", words)], "reveal")]
    tools.use(sitting, targets[0].tool, "", targets[0].seat, **targets[0].fields)


def withdraw_note(sitting: Sitting) -> bool:
    """Take back the note that was the last thing done at the table, if one was."""
    if line := sitting.fresh_note:
        tools.use(sitting, "remove-line", "", line.seat, writing=line.writing)
        sitting.screen.say(f"Withdrawn: {line.speaker}'s note.")
    return line is not None


def _count(count: str, command: str) -> int:
    lines = whole_number(count or "20")
    if lines is None or lines < 1:
        raise UnreadableError(f"Say how many lines, as in /{command} 50.")
    return lines


def _show_by_day(sitting: Sitting, lines: list[Line]) -> None:
    for day, run in groupby(lines, lambda line: day_of(line, None)):
        sitting.screen.say(day, "dim underline")
        sitting.screen.lines(run)


def _lines(sitting: Sitting, power: str, words: str) -> Iterator[_Target]:
    """The latest first. At a shared keyboard, anyone's open lines are within reach."""
    for line in reversed(sitting.story.journal.search(sitting.hotseat.viewer, words)):
        if power in line.may and line.seat is not None:
            label = " ".join(f"{line.speaker}{': ' if line.speaker else ''}{line.text}".split())
            label = label if len(label) <= _LABEL_LENGTH else f"{label[:_LABEL_LENGTH]}..."
            fields, text = {"writing": line.writing}, line.source or line.text
            yield _Target(label, f"{power}-line", line.seat, fields, text)


def _picked(sitting: Sitting, targets: list[_Target], command: str) -> _Target:
    """It asks even if there is only one, since none of these can be undone."""
    if not targets:
        raise IllegalMoveError(f"There is nothing of the kind to {command}.")
    options = [Option(str(n), one.label) for n, one in enumerate(targets[:_MOST_OFFERED])]
    older = f"; /{command} WORDS finds older ones" if len(targets) > _MOST_OFFERED else ""
    question = f"Which to {command}? (/cancel for none{older})"
    return targets[int(questions.pick(sitting, question, options))]
