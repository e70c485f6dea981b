"""The ways to begin an attempt: set the stakes, load a scene, or let an action succeed."""

from collections.abc import Iterator

from msgspec.structs import replace

from splitdice.engine.housekeeping import seat_options, side_action
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import File, Form, Pick, Text
from splitdice.engine.state import GM, Seat, State
from splitdice.games.stakes.attempt import Attempt, Outcome
from splitdice.games.stakes.play.shelf import BAD, GOOD, check_names, load_scene
from splitdice.games.stakes.play.state import Board, begin, placed_key
from splitdice.games.stakes.scene_file import shipped_scenes
from splitdice.games.stakes.typed import both_sides


def opening_prompts(state: State[Board]) -> Iterator[Form]:
    """While play waits for something else, another attempt is only a side action."""
    board = state.flow
    free = [seat for seat in state.active if not board.is_attempting(seat)]
    if not free:
        return
    after = board.actions[-1].seat if board.actions else GM
    following = next((seat for seat in free if seat > after), free[0])
    who = Pick(
        id="who", label="Who acts", options=seat_options(state, free), default=str(following)
    )
    label = "Set the stakes for another" if board.live else "Set the stakes"
    stakes = side_action("stakes", GM, label, _set_stakes, who, GOOD, BAD)
    yield stakes if board.live or board.follow_ups else replace(stakes, urgency="open")
    file = File(id="file", label="Scene", samples={**shipped_scenes(), **dict(board.shelf)})

    def checked(form: dict[str, str], _: object) -> dict[str, str]:
        check_names(state, form["file"])
        return form

    yield side_action("scene", GM, "Load a scene", _load, file, who, complete=checked)
    if board.actions:
        yield side_action("again", GM, "Set the same stakes again", _again, who)
    if not board.live:
        what = Text(id="what", label="At what", default="")
        yield side_action("succeed", GM, "Succeed without a roll", _succeed, who, what)


def tell_success(pad: Pad[Board], seat: Seat, deed: str) -> None:
    wording = "With nothing to lose and time to retry, {name} succeeds"
    pad.tell("succeeded", wording + (": {deed}." if deed else "."), seat, deed=deed.rstrip("."))


def set_stakes(pad: Pad[Board], seat: Seat, outcomes: tuple[Outcome, ...]) -> None:
    begin(pad, seat, Attempt(outcomes, tone=pad.state.flow.tone))


def _set_stakes(pad: Pad[Board], form: dict[str, str]) -> None:
    set_stakes(pad, int(form["who"]), both_sides(form["good"], form["bad"]))


def _again(pad: Pad[Board], form: dict[str, str]) -> None:
    last, seat = pad.state.flow.actions[-1], int(form["who"])
    # The last roller's own tags say nothing about someone else's try.
    keys = {tag.key for tag in pad.state.flow.tags if seat == last.seat or tag.holder != last.seat}
    placements = tuple(one for one in last.attempt.placements if placed_key(one) in keys)
    fresh = replace(last.attempt, placements=placements, approach="neutral", trades=(), retries=0)
    begin(pad, seat, fresh)


def _load(pad: Pad[Board], form: dict[str, str]) -> None:
    load_scene(pad, int(form["who"]), form["file"])


def _succeed(pad: Pad[Board], form: dict[str, str]) -> None:
    tell_success(pad, int(form["who"]), form["what"])
