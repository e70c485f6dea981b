"""Owners place their tags on outcomes, all at the same time."""

from collections.abc import Iterator
from functools import partial

from splitdice.engine.housekeeping import side_action
from splitdice.engine.prompts import AnyPrompt, Choose, Option, Pick
from splitdice.engine.state import GM, Seat, State
from splitdice.engine.step import Step
from splitdice.games.stakes.attempt import Placement
from splitdice.games.stakes.framing import outcome_picker
from splitdice.games.stakes.state import (
    Action,
    Board,
    LastingTag,
    action_of,
    choice,
    placed_key,
    update_action,
    update_attempt,
)
from splitdice.games.stakes.tags import find_tag, tag_options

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


def still_placing(board: Board, action: Action) -> list[Seat]:
    """Whose tags the roll is waiting for: only ever the GM's and the roller's."""
    if action.stage != "approach":
        return []
    asked = [seat for seat in (GM, action.seat) if seat not in action.ready]
    return [seat for seat in asked if _unplaced(board, action, seat)]


def placing_prompts(state: State[Board], action: Action) -> Iterator[AnyPrompt]:
    board, in_hand = state.flow, dict(action.in_hand)
    for seat in still_placing(board, action):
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
                then=partial(_pick_up, seat),
            )

    placed = {placed_key(one) for one in action.attempt.placements}
    outcome = outcome_picker(action.attempt)
    for seat in (GM, *state.seats):
        if own := [tag for tag in board.tags if tag.owner == seat]:
            which = Pick(id="tag", label="Tag", options=tag_options(state, own))
            place = partial(_place_by_form, seat)
            yield side_action("place", seat, "Place or move a tag", place, which, _WAYS, outcome)
        # The GM may rule that anyone's tag does not fit.
        if down := [tag for tag in board.tags if seat in (GM, tag.owner) and tag.key in placed]:
            which = Pick(id="tag", label="Tag", options=tag_options(state, down))
            yield side_action("lift", seat, "Take a tag off the roll", partial(_lift, seat), which)


def _unplaced(board: Board, action: Action, seat: Seat) -> list[LastingTag]:
    placed = {placed_key(one) for one in action.attempt.placements}
    return [tag for tag in board.tags if tag.owner == seat and tag.key not in placed]


def _hold(step: Step[Board], seat: Seat, key: str | None) -> None:
    others = [held for held in action_of(step).in_hand if held[0] != seat]
    update_action(step, in_hand=tuple(sorted([*others, *([(seat, key)] if key else [])])))


def _pick_up(seat: Seat, step: Step[Board], key: str) -> None:
    if key == _DONE.key:
        update_action(step, ready=tuple(sorted((*action_of(step).ready, seat))))
    else:
        _hold(step, seat, key)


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
    return choice(
        id="fit",
        seat=seat,
        text=f"Does {tag.name} help or hinder the players, and on which outcome?",
        waiting="to place tags",
        options=(*options, _BACK),
        then=partial(_fitted, seat, tag),
    )


def _fitted(seat: Seat, tag: LastingTag, step: Step[Board], key: str) -> None:
    _hold(step, seat, None)
    if key != _BACK.key:
        way, _, outcome = key.partition(":")
        _place(step, seat, tag, way, outcome)


def _place_by_form(seat: Seat, step: Step[Board], form: dict[str, str]) -> None:
    tag = find_tag(step.state.flow, form["tag"])
    assert tag is not None
    _place(step, seat, tag, form["way"], form["outcome"])


def _place(step: Step[Board], seat: Seat, tag: LastingTag, way: str, outcome: str) -> None:
    """A tag counts once, so placing it again moves it."""
    before = action_of(step).attempt.placements
    others = [one for one in before if placed_key(one) != tag.key]
    placement = Placement(tag.name, outcome, way == "helps", tag.holder)
    attempt = update_attempt(step, placements=(*others, placement))
    verb = "places" if len(others) == len(before) else "moves"
    target = attempt.target(attempt.outcome(outcome))
    wording = "{name} " + verb + " {tag}, which {way}: {outcome} is now {target}."
    step.tell("tag-placed", wording, seat, tag=tag.name, way=way, outcome=outcome, target=target)


def _lift(seat: Seat, step: Step[Board], form: dict[str, str]) -> None:
    before = action_of(step).attempt.placements
    (lifted,) = (one for one in before if placed_key(one) == form["tag"])
    attempt = update_attempt(step, placements=tuple(one for one in before if one is not lifted))
    target = attempt.target(attempt.outcome(lifted.outcome))
    wording = "{name} takes {tag} off the roll: {outcome} is now {target}."
    step.tell("tag-lifted", wording, seat, tag=lifted.tag, outcome=lifted.outcome, target=target)
