"""Owners place their tags on outcomes, all at the same time."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from splitdice.engine.housekeeping import side_action
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt, Choose, Option, Pick
from splitdice.engine.state import GM, Seat, State
from splitdice.games.stakes.attempt import Placement
from splitdice.games.stakes.play.hidden import reveal
from splitdice.games.stakes.play.state import (
    Action,
    Board,
    LastingTag,
    attempt_of,
    choice,
    outcome_picker,
    placed_key,
    update_action,
    update_attempt,
)
from splitdice.games.stakes.play.tags import tag_options

_DONE = Option("done", "Done", "no other tag counts", words=("none", "no", "pass"))
_BACK = Option("back", "Neither", "put the tag back", words=("none",))
_WAYS = Pick(
    id="way",
    label="Does it help or hinder the players",
    options=(
        Option("helps", "Helps", "lowers the target by 1", words=("help",)),
        Option("hinders", "Hinders", "raises the target by 1", words=("hinder",)),
    ),
)


def still_placing(state: State[Board], action: Action, all_owners: bool) -> list[Seat]:
    """Who is asked for tags: the GM and the roller, or else all who own one."""
    if action.stage != "approach":
        return []
    seats = dict.fromkeys([GM, *map(state.keeper, state.active if all_owners else [action.seat])])
    return [s for s in seats if s not in action.ready and _unplaced(state.flow, action, s)]


def placing_prompts(state: State[Board], action: Action, asked: list[Seat]) -> Iterator[AnyPrompt]:
    board, roller, in_hand = state.flow, action.seat, dict(action.in_hand)
    for seat in asked:
        unplaced = _unplaced(board, action, seat)
        if tag := next((tag for tag in unplaced if tag.key == in_hand.get(seat)), None):
            yield _fit(action, seat, tag)
        else:
            yield choice(
                id="tags",
                seat=seat,
                text="Which of your tags counts on this roll?",
                waiting="to place tags",
                options=(_DONE, *tag_options(state, unplaced)),
                then=partial(_pick_up, roller, seat),
            )

    placed = {placed_key(one) for one in action.attempt.placements}
    outcome = outcome_picker(action.attempt.outcomes)
    for seat in (GM, *state.seats):
        if own := {tag.key: tag for tag in (*board.hidden, *board.tags) if tag.owner == seat}:
            which = Pick(id="tag", label="Tag", options=tag_options(state, own.values()))
            place = partial(_place_by_form, roller, seat, own)
            yield side_action("place", seat, "Place or move a tag", place, which, _WAYS, outcome)
        # The GM may rule that anyone's tag does not fit.
        if down := [tag for tag in board.tags if seat in (GM, tag.owner) and tag.key in placed]:
            which = Pick(id="tag", label="Tag", options=tag_options(state, down))
            lift = partial(_lift, roller, seat)
            yield side_action("lift", seat, "Take a tag off the roll", lift, which)


def _unplaced(board: Board, action: Action, seat: Seat) -> list[LastingTag]:
    placed = {placed_key(one) for one in action.attempt.placements}
    return [tag for tag in board.tags if tag.owner == seat and tag.key not in placed]


def _hold(pad: Pad[Board], roller: Seat, seat: Seat, key: str | None) -> None:
    others = [held for held in pad.state.flow.action(roller).in_hand if held[0] != seat]
    update_action(pad, roller, in_hand=tuple(sorted([*others, *([(seat, key)] if key else [])])))


def _pick_up(roller: Seat, seat: Seat, pad: Pad[Board], key: str) -> None:
    if key == _DONE.key:
        update_action(
            pad, roller, ready=tuple(sorted((*pad.state.flow.action(roller).ready, seat)))
        )
    else:
        _hold(pad, roller, seat, key)


def _fit(action: Action, seat: Seat, tag: LastingTag) -> Choose:
    options = []
    for outcome, target in zip(action.attempt.outcomes, action.attempt.targets, strict=True):
        for way, change in (("helps", -1), ("hinders", 1)):
            likelier = (change < 0) == (outcome.side == "good")
            options.append(
                Option(
                    key=f"{way}:{outcome.name}",
                    label=f"{way.capitalize()}: {outcome.name}",
                    detail=f"{target} to {target.moved(change)}, "
                    f"{'more' if likelier else 'less'} likely",
                    words=(way, f"{way} {outcome.name}", f"{way} {outcome.side}"),
                )
            )
    fit = choice(
        id="fit",
        seat=seat,
        text=f"Does {tag.name} help or hinder the players, and on which outcome?",
        waiting="to place tags",
        options=(*options, _BACK),
        then=partial(_fitted, action.seat, seat, tag),
    )
    return replace(fit, stake=tag.key)


def _fitted(roller: Seat, seat: Seat, tag: LastingTag, pad: Pad[Board], key: str) -> None:
    _hold(pad, roller, seat, None)
    if key != _BACK.key:
        way, _, outcome = key.partition(":")
        _place(pad, roller, seat, tag, way, outcome)


def _place_by_form(
    roller: Seat, seat: Seat, own: dict[str, LastingTag], pad: Pad[Board], form: dict[str, str]
) -> None:
    tag = own[form["tag"]]
    if tag in pad.state.flow.hidden:
        reveal(pad, tag)
    _place(pad, roller, seat, tag, form["way"], form["outcome"])


def _place(
    pad: Pad[Board], roller: Seat, seat: Seat, tag: LastingTag, way: str, outcome: str
) -> None:
    """A tag counts once, so placing it again moves it."""
    before = attempt_of(pad, roller).placements
    others = [one for one in before if placed_key(one) != tag.key]
    placement = Placement(tag.name, outcome, way == "helps", tag.holder)
    attempt = update_attempt(pad, roller, placements=(*others, placement))
    verb = "places" if len(others) == len(before) else "moves"
    target = attempt.target(attempt.outcome(outcome)).in_words
    wording = "{name} " + verb + " {tag}, which {way}: {outcome} is now {target}."
    pad.tell("tag-placed", wording, seat, tag=tag.name, way=way, outcome=outcome, target=target)


def _lift(roller: Seat, seat: Seat, pad: Pad[Board], form: dict[str, str]) -> None:
    before = attempt_of(pad, roller).placements
    (lifted,) = (one for one in before if placed_key(one) == form["tag"])
    attempt = update_attempt(
        pad, roller, placements=tuple(one for one in before if one is not lifted)
    )
    target = attempt.target(attempt.outcome(lifted.outcome)).in_words
    wording = "{name} takes {tag} off the roll: {outcome} is now {target}."
    pad.tell("tag-lifted", wording, seat, tag=lifted.tag, outcome=lifted.outcome, target=target)
