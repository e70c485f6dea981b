"""A whole move in sentences: who makes each step and when, and whose turn comes next."""

from collections.abc import Iterator

from splitdice.mechanics.tracking import track_label
from splitdice.reports.wording.changes import effect_changes, effect_test
from splitdice.reports.wording.expressions import Phrases
from splitdice.reports.wording.rolls import band_test, capital, roll_steps
from splitdice.rulebook.moves import OTHER, Action, Effect, Move
from splitdice.rulebook.rules import Rules
from splitdice.text import listed

_MAKERS = {
    "other": "The other player does this.",
    "gm": "The GM does this.",
    "both": "You and the other player each do this in secret, and then show all.",
}
_COUNTERPARTS = {
    "picked": "Pick another character to be “the other player”.",
    "next": "“The other player” is the next one.",
    "previous": "“The other player” is the one before you.",
    "neighbour": "“The other player” sits next to you.",
}
_ACTORS = {"self": "a player", "gm": "the GM", "party": "any player, for the party"}
_TIMINGS = {
    "any": "at any time",
    "before": "before the roll",
    "once": "once, before the roll",
    "due": "at once",
    "first": "at once",
}


def move_in_words(rules: Rules, move: Move, *, tabled: bool = False) -> tuple[str, ...]:
    """All that a move does, in the order that it runs.

    With `tabled`, it leaves out what a page has tables for: bands, scoring and one roll's effects.
    """
    whole = Phrases(rules, move)
    if move.steps:
        body = [" ".join(_step(whole.at(step), tabled)) for step in move.steps]
    else:
        body = [*filter(None, [_MAKERS.get(move.by)]), *_body(whole, tabled)]
    actions = listed(dict.fromkeys(f"“{one.step.title}”" for one in actions_of(move)))
    beside = f"Beside it, the table has {actions}." if actions and not tabled else ""
    return tuple(filter(None, (" ".join(_opening(whole)), *body, _closing(whole), beside)))


def actions_of(move: Move) -> list[Action]:
    """All but those that the settings rule out."""
    return [action for action in move.actions if action.step.test.fixed != 0]


def action_in_words(rules: Rules, move: Move, action: Action) -> tuple[str, str, str]:
    """Its name, who makes it and when, and what it does."""
    step, words = action.step, Phrases(rules, action.step)
    told = {
        one.name: one.label for one in move.inputs if one.name in action.sets and not one.hidden
    }
    when = [_ACTORS[action.by], _TIMINGS["before" if action.sets else action.timing]]
    if step.test.fixed is None:
        when.append(f"if {words.test(step.test)}")
    does = [f"Set {listed(told.values())}."] if told else []
    does += roll_steps(words, told)
    if step.require and step.require.fixed is None:
        does.append(f"It is allowed only if {words.test(step.require)}.")
    if action.sets:
        does.append("That stands for the next roll alone.")
    if any(one.of_characters for one in step.inputs):
        does.append("The rest is done for each character.")
    does += filter(None, (_effect(words, effect) for effect in step.effects))
    return step.title, ", ".join(when), " ".join(does)


def _opening(words: Phrases) -> Iterator[str]:
    move = words.step
    if move.test.fixed == 0:
        yield "With these settings, this move is never made."
    elif move.test.fixed is None:
        yield f"You may make this move only if {words.test(move.test)}."
    if move.other and words.rules.players.max > 2:
        yield _COUNTERPARTS[move.other]
    if move.party:
        yield "The GM rolls, and any player decides for the whole party."
    if move.opposed:
        yield "It may be rolled against another character or the GM. The better result wins."
    if tallies := listed(_tallies(words.rules, move)):
        yield f"With no screen, keep a note of {tallies}."


def _tallies(rules: Rules, move: Move) -> Iterator[str]:
    """The hidden tracks and hands that it uses, which have no place of their own on a page."""
    parts = (move, *(action.step for action in actions_of(move)))
    changed = (key for one in parts for key in (*one.tracks_changed, *one.hands_changed))
    used = {key.removeprefix(OTHER) for key in changed}
    for name, track in rules.tracks.items():
        if track.hidden and name in used:
            yield f"{track_label(rules, name)} (from {track.start})"
    yield from (hand.label for name, hand in rules.hands.items() if hand.hidden and name in used)


def _closing(words: Phrases) -> str:
    again = words.step.again
    if again.fixed == 0 or not words.rules.turns:
        return ""
    return "Then go again." if again.fixed else f"Then, if {words.test(again)}, go again."


def _step(words: Phrases, tabled: bool) -> Iterator[str]:
    step, body = words.step, list(_body(words, tabled))
    if step.test.fixed == 0 or not (body or step.text):
        return
    if step.name or step.title != words.move.title:
        yield _sentence(step.title)
    if step.by in _MAKERS:
        is_asked = step.inputs or step.groups or step.has_options
        yield _MAKERS[step.by] if is_asked or step.by != "both" else "Each of you does this."
    if step.test.fixed is None:
        otherwise = " (if it is skipped, its numbers are 0)" if words.read_later else ""
        yield f"Only if {words.test(step.test)}{otherwise}."
    if step.text:
        yield _sentence(step.text)
    yield from body


def _body(words: Phrases, tabled: bool) -> Iterator[str]:
    step = words.step
    yield from roll_steps(words)
    if tabled and step.is_one_roll:
        return
    if step.bands:
        yield "Look up what the roll means." if tabled else _bands(words)
    if step.require and step.require.fixed is None:
        yield f"If {words.maker} can, {words.maker} must choose so that {words.test(step.require)}."
    if tabled and any(effect.lean for effect in step.effects):
        yield "Score the colours that are kept."
    effects = (
        effect for effect in step.effects if not (effect.is_cost or (tabled and effect.lean))
    )
    yield from filter(None, (_effect(words, effect) for effect in effects))
    if step.carries:
        yield "Whatever a track has no room for is carried into the next step."


def _bands(words: Phrases) -> str:
    bands = (
        f"{band.name}{' (succeeds)' if band.success else ''}: {band_test(words, band)}"
        for band in words.step.bands
    )
    return f"The first band that fits counts. {capital('; '.join(bands))}."


def _effect(words: Phrases, effect: Effect) -> str:
    does = ". ".join(filter(None, (effect_changes(words, effect), effect.text)))
    if not does or effect.test.fixed == 0:
        return ""
    when = effect_test(words, effect)
    is_next = when == "always" and not words.step.is_one_roll
    return _sentence(capital(does if is_next else f"{when}: {does}"))


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."
