"""The GM's part: set the stakes, load a scene, change the outcomes, or let an action succeed."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.housekeeping import seat_options, side_action
from splitdice.engine.prompts import File, Form, Option, Pick, Text
from splitdice.engine.state import GM, Seat, State
from splitdice.engine.step import Step
from splitdice.errors import IllegalMoveError, LimitError, NotFoundError, UnreadableError
from splitdice.games.stakes.attempt import (
    MOST_TAGS,
    Attempt,
    Outcome,
    Row,
    check_outcomes,
    effect_text,
)
from splitdice.games.stakes.mentions import ROLLER, SCENE, entries, read_mention, tag_name
from splitdice.games.stakes.results import apply_outcomes, call_off
from splitdice.games.stakes.scene_file import check_table, parse_scene, shipped_scenes
from splitdice.games.stakes.state import (
    Action,
    Board,
    Holder,
    action_of,
    placed_key,
    tag_key,
    update_action,
    update_attempt,
)
from splitdice.games.stakes.tags import add_tags, find_holder, mark_npcs, remove_tags
from splitdice.games.stakes.targets import Side, Tone, looks_like_target, read_target
from splitdice.text import checked, folded, listed, quoted, unknown

_WANDERING = "wandering"
_GOOD = Text(id="good", label="Good outcome", default="Success")
_BAD = Text(
    id="bad",
    label="Bad outcomes: none, or a list such as Hurt; Traced 10-; Patrol (wandering)",
    default="Trouble",
)
_KINDS = (
    Option("good", "Good", "happens at or above its target"),
    Option("bad", "Bad", "happens at or below its target"),
    Option(_WANDERING, "Wandering", "bad, and its target rises with each retry"),
)


def stakes_text(attempt: Attempt) -> str:
    return listed(f"{outcome.name} {attempt.target(outcome)}" for outcome in attempt.outcomes)


def outcome_picker(attempt: Attempt) -> Pick:
    options = tuple(Option(outcome.name, outcome.name) for outcome in attempt.outcomes)
    return Pick(id="outcome", label="Outcome", options=options)


def opening_prompts(state: State[Board], tone: Tone) -> Iterator[Form]:
    """The ways to begin an action."""
    last = state.flow.action
    following = next(
        seat for seat in state.clockwise(last.seat if last else GM) if seat in state.active
    )
    options = seat_options(state, state.active)
    who = Pick(id="who", label="Who acts", options=options, default=str(following))
    yield Form(
        id="stakes",
        seat=GM,
        text="Set the stakes",
        urgency="open",
        label="Set the stakes",
        fields=(who, _GOOD, _BAD),
        then=partial(_set_stakes, tone),
    )
    file = File(id="file", label="Scene", samples=shipped_scenes())
    yield side_action("scene", GM, "Load a scene", partial(_load, tone), file, who)
    if last:
        yield side_action("again", GM, "Set the same stakes again", _again, who)
    what = Text(id="what", label="At what", default="")
    yield side_action("succeed", GM, "Succeed without a roll", _succeed, who, what)


def editing_prompts(action: Action) -> Iterator[Form]:
    """The ways to change the stakes before the dice are thrown."""
    attempt, which = action.attempt, outcome_picker(action.attempt)
    yield side_action(
        "outcome",
        GM,
        "Add an outcome",
        _add_outcome,
        Pick(id="kind", label="Kind", options=_KINDS),
        Text(id="name", label="Name, and any target of its own, such as Traced 10-"),
    )
    yield side_action(
        "effect",
        GM,
        "Say what an outcome does",
        _set_effect,
        which,
        Text(id="adds", label="Tags it adds, such as Hurt, Door: Open", default=""),
        Text(id="removes", label="Tags it removes", default=""),
        Text(id="wound", label="Wound, if everyone rolls high or low", default=""),
        Text(id="table", label="Table to roll on, with semicolons between rows", default=""),
    )
    if len(attempt.outcomes) > 1:
        yield side_action("drop", GM, "Drop an outcome", _drop_outcome, which)
    waive = side_action("succeed", GM, "Succeed without a roll", _waive_roll)
    barred = (
        f"There is something to lose: {listed(one.name for one in attempt.bad)}. Drop it first."
    )
    yield replace(waive, barred=barred) if attempt.bad else waive
    yield side_action("stop", GM, "Call off the roll", call_off)


def typed_outcome(text: str, side: Side, wandering: bool = False) -> Outcome:
    """An outcome from its name, which a target and `(wandering)` may follow.

    >>> patrol = typed_outcome("The patrol 4- (wandering)", "bad")
    >>> patrol.name, patrol.start, patrol.wandering
    ('The patrol', 4, True)
    """
    words, start = text.split(), None
    while words:
        last = words[-1].strip("(),")
        if folded(words[-1]) == f"({_WANDERING})":
            if side == "good":
                raise IllegalMoveError("Only a bad outcome can wander. Leave (wandering) off.")
            wandering = True
        elif looks_like_target(last) and start is None:
            start = read_target(last, side).number
        else:
            break
        words.pop()
    name = checked(" ".join(words).rstrip(",:"), "An outcome's name", limits.NAME_LENGTH)
    return Outcome(name or str((_GOOD if side == "good" else _BAD).default), side, start, wandering)


def _begin(step: Step[Board], seat: Seat, attempt: Attempt) -> None:
    step.update(action=Action(seat, attempt))
    step.tell("stakes-set", "At stake for {name}: {stakes}.", seat, stakes=stakes_text(attempt))


def _set_stakes(tone: Tone, step: Step[Board], form: dict[str, str]) -> None:
    sides: tuple[Side, ...] = ("good", "bad")
    outcomes = (typed_outcome(text, side) for side in sides for text in entries(form[side], ";"))
    _begin(step, int(form["who"]), Attempt(tuple(outcomes), tone=tone))


def _again(step: Step[Board], form: dict[str, str]) -> None:
    last, seat = action_of(step), int(form["who"])
    # The last roller's own tags say nothing about someone else's try.
    keys = {tag.key for tag in step.state.flow.tags if seat == last.seat or tag.holder != last.seat}
    placements = tuple(one for one in last.attempt.placements if placed_key(one) in keys)
    fresh = replace(last.attempt, placements=placements, approach="neutral", trades=(), retries=0)
    _begin(step, seat, fresh)


def _load(tone: Tone, step: Step[Board], form: dict[str, str]) -> None:
    source, seat = form["file"], int(form["who"])
    if "=" not in source and "\n" not in source:
        raise NotFoundError(unknown("scene", source, shipped_scenes()))
    scene, board = parse_scene(source, "The scene file", tone), step.state.flow
    title = scene.attempt.title
    step.tell("scene", "Scene: {title}. {story}", title=title, story=" ".join(scene.text.split()))
    if board.scene not in ("", title):
        remove_tags(step, [tag for tag in board.tags if tag.holder == SCENE])
    step.update(scene=title)
    mark_npcs(step, scene.npcs)

    def holder(on: Holder) -> Holder:
        return seat if on == ROLLER else find_holder(step.state, str(on))

    wanted = {tag_key(holder(tag.on), tag.name) for tag in scene.tags}
    if len(wanted | {tag.key for tag in step.state.flow.tags}) > MOST_TAGS:
        raise LimitError(f"A table holds {MOST_TAGS} tags. Remove some to make room for the scene.")
    for on in dict.fromkeys(tag.on for tag in scene.tags):
        add_tags(step, holder(on), [tag.name for tag in scene.tags if tag.on == on], GM)
    placed = [replace(one, holder=holder(one.holder)) for one in scene.attempt.placements]
    once = tuple({placed_key(one): one for one in placed}.values())
    # The approach is the player's to pick, whatever the file says.
    _begin(step, seat, replace(scene.attempt, placements=once, approach="neutral"))


def _succeed(step: Step[Board], form: dict[str, str]) -> None:
    _tell_success(step, int(form["who"]), form["what"])


def _waive_roll(step: Step[Board], _: object) -> None:
    action = action_of(step)
    _tell_success(step, action.seat, listed(one.name for one in action.attempt.outcomes))
    apply_outcomes(step, action.attempt.outcomes)


def _tell_success(step: Step[Board], seat: Seat, what: str) -> None:
    wording = "With nothing to lose and time to retry, {name} succeeds"
    step.tell("succeeded", wording + (": {deed}." if what else "."), seat, deed=what.rstrip("."))


def _add_outcome(step: Step[Board], form: dict[str, str]) -> None:
    side: Side = "good" if form["kind"] == "good" else "bad"
    outcome = typed_outcome(form["name"], side, form["kind"] == _WANDERING)
    attempt = update_attempt(step, outcomes=(*action_of(step).attempt.outcomes, outcome))
    check_outcomes(attempt.outcomes)
    wording = "Also at stake: {outcome} {target}."
    step.tell("outcome-added", wording, outcome=outcome.name, target=attempt.target(outcome))
    _reopen_choices(step)


def _drop_outcome(step: Step[Board], form: dict[str, str]) -> None:
    attempt, name = action_of(step).attempt, form["outcome"]
    update_attempt(
        step,
        outcomes=tuple(one for one in attempt.outcomes if one.name != name),
        placements=tuple(one for one in attempt.placements if one.outcome != name),
    )
    step.tell("outcome-dropped", "No longer at stake: {outcome}.", outcome=name)
    _reopen_choices(step)


def _reopen_choices(step: Step[Board]) -> None:
    """The player chose for other stakes than these, and so chooses again."""
    update_attempt(step, approach="neutral", trades=())
    update_action(step, stage="approach", lowering="")


def _set_effect(step: Step[Board], form: dict[str, str]) -> None:
    attempt = action_of(step).attempt
    rows = entries(form["table"], ";")
    check_table(len(rows))
    old = attempt.outcome(form["outcome"])
    typed = {
        "adds": tuple(map(read_mention, entries(form["adds"]))),
        "removes": tuple(map(read_mention, entries(form["removes"]))),
        "wound": tag_name(form["wound"]) if entries(form["wound"]) else "",
        "table": tuple(map(Row, rows)),
    }
    if not any(form[field] for field in typed):
        raise UnreadableError("Fill in what changes. To take a part away, answer it with none.")
    new = replace(old, **{field: value for field, value in typed.items() if form[field]})
    if new == old:
        raise IllegalMoveError(f"That is what {quoted(old.name)} does already.")
    update_attempt(step, outcomes=tuple(new if one is old else one for one in attempt.outcomes))
    effect = effect_text(new) or "changes no tags"
    step.tell("effect-set", "{outcome} {effect}.", outcome=new.name, effect=effect)
