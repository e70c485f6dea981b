"""What the journal says of a step."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from splitdice.dice.die import Dice
from splitdice.engine.facts import Audience, FactKind, Recalled, Series, TrackChanges, terms_told
from splitdice.engine.game import Game
from splitdice.engine.hands import knowers
from splitdice.engine.pad import Pad
from splitdice.engine.state import GM, Seat, State
from splitdice.engine.steps.underway import Terms
from splitdice.games.arranging import placed_text
from splitdice.games.rolling import result_of
from splitdice.games.stepping.doing import Doing
from splitdice.games.stepping.secrecy import Secrecy
from splitdice.games.stepping.wording import Words, tells_of_the_rules
from splitdice.mechanics.reading import Reading
from splitdice.rulebook.expressions.tree import Scope
from splitdice.rulebook.moves import OTHER, Blank
from splitdice.rulebook.schema import Changes

REVEALS = ("revealed", "played", "looked")
"""The facts that show someone what was hidden."""


class Told(NamedTuple):
    """One side's finished part."""

    doing: Doing
    dice: Dice
    was_thrown: bool
    reading: Reading
    changes: Changes
    terms: Terms
    scope: Scope


def tell_sealed(pad: Pad[Any], told: Told) -> None:
    maker, keep = told.doing.maker, told.reading.keep
    only = (pad.state.keeper(maker),)
    if keep and told.doing.step.keep:
        pad.tell("kept-in-secret", "{name} keeps {dice}.", maker, kind="keep", dice=keep, only=only)
    elif told.terms:
        title, terms = told.doing.step.title, terms_told(told.terms)
        wording = "{name}'s {step}: {terms}."
        pad.tell("chosen-in-secret", wording, maker, only=only, step=title, terms=terms)
    pad.tell("ready", "{name} is ready.", maker)


def tell_step(game: Game[Any], pad: Pad[Any], parts: Sequence[Told], secrecy: Secrecy) -> None:
    if is_a_reveal(parts):
        # Rounds can be counted only where the same two always meet.
        wording = "Round {round} is revealed." if game.max_players == 2 else "Both show: {step}."
        pad.tell("revealed", wording, step=parts[0].doing.step.title, round=pad.state.flow.round)
    for part in parts:
        rule = part.doing.step
        if rule.by == "both" and part.was_thrown and rule.keep:
            _tell_roll_again(game, pad, part, secrecy)
        has_own_lines = any(effect.tell for effect in rule.effects)
        if not has_own_lines or rule.bands or (rule.keep and not rule.divides):
            _tell_part(game, pad, part, secrecy)
        tell_own_lines(game, pad, part, secrecy)


def is_a_reveal(parts: Sequence[Told]) -> bool:
    return len(parts) > 1 and any(part.dice or part.terms for part in parts)


def tell_own_lines(
    game: Game[Any],
    pad: Pad[Any],
    told: Told,
    secrecy: Secrecy,
    picked: Sequence[str] = (),
    kind: FactKind = "event",
) -> None:
    """Those that the rules word themselves. They take the place of a step's changes."""
    state, doing = pad.state, told.doing
    for effect in (effect for effect in doing.step.effects if effect.tell):
        if effect.test.run(told.scope):
            own = _own_changes(game, state, told)
            changes = game.shifts(state, doing.reader, own) if own else ""
            line = Words(game, state, doing, told.scope, changes, picked)(effect.tell)
            only = (
                _audience(game, state, doing, secrecy) if tells_of_the_rules(effect.tell) else None
            )
            seats: dict[object, Seat] = {"name": doing.maker, "mover": doing.underway.mover}
            blanks = (one.what for one in effect.tell if isinstance(one, Blank))
            seat = next((seats[what] for what in blanks if what in seats), None)
            pad.tell("told", "{line}", seat, kind=kind, only=only, line=line)


def tell_action(game: Game[Any], pad: Pad[Any], told: Told, terms: Terms) -> None:
    """One that has no words of its own."""
    state, seat = pad.state, told.doing.reader
    own = _own_changes(game, state, told)
    details = Series((terms_told(terms), game.happening(state, seat, own) if own else ""))
    pad.tell(
        "acted",
        ("{action}" if seat == GM else "{action}, for {name}")
        + (": {details}. {story}" if str(details) else ". {story}"),
        seat,
        only=_privy(game, state, seat),
        action=told.doing.step.title,
        details=details,
        story=Series(told.reading.texts, " "),
    )


def _audience(game: Game[Any], state: State[Any], doing: Doing, secrecy: Secrecy) -> Audience:
    return (
        knowers(game, state, doing.maker) if secrecy == "all" else _privy(game, state, doing.reader)
    )


def _own_changes(game: Game[Any], state: State[Any], told: Told) -> Changes:
    """A stand-in's own tracks are gone when the move ends."""
    seat, tracks = told.doing.reader, game.rules.tracks
    return {
        t: n for t, n in game.shown(state, seat, told.changes).items() if seat or tracks[t].shared
    }


def _privy(game: Game[Any], state: State[Any], seat: Seat) -> Audience:
    """Who may see a seat's secret tracks, whatever step it is in."""
    return Game.confidants(game, state, seat)


def _tell_roll_again(game: Game[Any], pad: Pad[Any], told: Told, secrecy: Secrecy) -> None:
    maker = told.doing.maker
    if secrecy == "sealed" and _privy(game, pad.state, maker) is None:
        pad.tell(
            "roll-shown",
            "{name} had rolled {faces}.",
            maker,
            kind="roll",
            faces=Recalled(told.dice),
        )


def _tell_part(game: Game[Any], pad: Pad[Any], told: Told, secrecy: Secrecy) -> None:
    state, doing, reading = pad.state, told.doing, told.reading
    rule, own = doing.step, _own_changes(game, state, told)
    only = _audience(game, state, doing, secrecy)
    if only is not None:
        _tell_outline(game, pad, told, own, secrecy)
    was_seen = told.was_thrown and secrecy == "open"
    result = result_of(reading) if _has_a_result(game, told) else None
    parts = (
        "" if was_seen else terms_told(told.terms),
        placed_text(rule.slots, reading.placed) if reading.placed else "",
        result or "",
        Words(game, state, doing, told.scope).meaning(),
        reading.meaning,
        game.happening(state, doing.reader, own) if own or _may_score(game, state, doing) else "",
    )
    # The counterpart's changes are news for all, so they cannot ride on a secret line.
    theirs = _opposite_changes(game, state, told, is_secret=False)
    for_them = Series((theirs, "for", state.name(doing.opposite)), " ") if theirs else ""
    details = Series((*parts, for_them if only is None else ""))
    is_outlined = only is not None and secrecy != "all"
    story = Series(
        (reading.band.text if reading.band and not is_outlined else "", *reading.texts), " "
    )
    what, head = "stepped", "{name}'s {step}"
    if reading.keep and (rule.keep or not was_seen):
        what = {"all": "looked", "unkept": "played", "sealed": "keep-shown"}.get(secrecy, "kept")
        head = _about_the_dice(game, told, secrecy)
    if what != "stepped" or str(details) or str(story):
        pad.tell(
            what,
            head + (": {details}. {story}" if str(details) else ". {story}"),
            doing.maker,
            kind="keep" if told.dice or result else "event",
            dice=reading.keep,
            only=only,
            step=rule.title,
            result=result,
            details=details,
            story=story,
        )
    if theirs and only is not None:
        pad.tell("changed", "{name}: {changes}.", doing.opposite, changes=theirs)
    if hidden := _opposite_changes(game, state, told, is_secret=True):
        only = _privy(game, state, doing.opposite)
        pad.tell("changed", "{name}: {changes}.", doing.opposite, only=only, changes=hidden)


def _about_the_dice(game: Game[Any], told: Told, secrecy: Secrecy) -> str:
    if secrecy == "all":
        return "{name} keeps {dice} hidden"
    is_nameless = game.move.steps and told.doing.step.title in ("Keep", game.move.title)
    if not (told.was_thrown or is_nameless):
        return "{name} uses {dice} for {step}"
    return "{name} keeps {dice}" if told.doing.step.keep else "{name} shows {dice}"


def _tell_outline(
    game: Game[Any], pad: Pad[Any], told: Told, own: Changes, secrecy: Secrecy
) -> None:
    """What the rest of the table is told of a secret step. It never depends on what is secret."""
    doing, reading = told.doing, told.reading
    if (doing.step.bands or doing.step.keep) and secrecy != "all":
        story = reading.band.text if reading.band else ""
        wording = "{name} gets {result}. {story}"
        pad.tell(
            "result", wording, doing.maker, kind="keep", result=result_of(reading), story=story
        )
    elif secrecy == "all":
        seen = {t: n for t, n in own.items() if not game.rules.tracks[t].secret}
        changes = game.happening(pad.state, doing.reader, seen)
        wording = "{name} makes {step} in secret" + (": {changes}." if seen else ".")
        pad.tell("hidden-step", wording, doing.maker, step=doing.step.title, changes=changes)


def _opposite_changes(
    game: Game[Any], state: State[Any], told: Told, *, is_secret: bool
) -> TrackChanges | None:
    seat, tracks = told.doing.opposite, game.rules.tracks
    theirs = {key.removeprefix(OTHER): n for key, n in told.changes.items() if key not in tracks}
    some = {
        t: n for t, n in game.shown(state, seat, theirs).items() if tracks[t].secret == is_secret
    }
    return game.happening(state, seat, some) if some and seat != GM else None


def _may_score(game: Game[Any], state: State[Any], doing: Doing) -> bool:
    """Whether it is worth saying that a keep changes nothing."""
    changed = dict.fromkeys(doing.step.tracks_changed, 1)
    return bool(doing.step.keep and game.shown(state, doing.reader, changed))


def _has_a_result(game: Game[Any], told: Told) -> bool:
    """A bare sum of dice is told only where it is the point, and says more than they do."""
    rule, keep = told.doing.step, told.reading.keep
    if rule.meaning and not rule.bands:
        return False
    if rule.bands or rule.hit or not (rule.total.op == "sum" and rule.total.args[0].op == "kept"):
        return True
    is_last = rule is game.move.every_step[-1] and not rule.effects
    return len(keep) > 1 and bool(is_last or rule.keep or "total" in rule.reading_reads)
