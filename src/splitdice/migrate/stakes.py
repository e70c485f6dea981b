"""What the first edition's answers did in Multi-Outcome Resolution, where today's do otherwise."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.housekeeping import side_action
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt, Form
from splitdice.engine.state import GM, Seat, State
from splitdice.games.stakes.attempt import Outcome, stakes_text
from splitdice.games.stakes.play import approach, editing, framing, shelf
from splitdice.games.stakes.play.game import Stakes
from splitdice.games.stakes.play.state import Action, Board, attempt_of, update_attempt
from splitdice.games.stakes.targets import Side, looks_like_target, read_target
from splitdice.games.stakes.typed import USUAL_NAMES
from splitdice.text import checked, folded

Handler: TypeAlias = Callable[[Pad[Board], Any], None]

_LISTS_OF_TAGS = ("tags", "hidden", "adds", "removes")
_TOLD_SINCE = ("targets-moved",)


class FirstStakes(Stakes):
    def prompts(self, state: State[Board]) -> Iterator[AnyPrompt]:
        """Of two prompts with one id, the earlier is answered."""
        prompts: list[AnyPrompt] = []
        for action in (one for one in state.flow.live if not state.rolls[one.seat]):
            prompts += _on_an_attempt(state.flow, action, self.asked_for_tags(state, action))
        for prompt in (*prompts, *map(_as_it_began_attempts, super().prompts(state))):
            yield replace(prompt, then=partial(_handled, prompt.then))


def _handled(then: Handler, pad: Pad[Board], answer: Any) -> None:
    """Every comma parted tags, even in a number, and a scene opened whomever it named."""
    if isinstance(answer, dict):
        lists = (key for key in _LISTS_OF_TAGS if isinstance(answer.get(key), str))
        answer = answer | {key: _at_every_comma(answer[key]) for key in lists}
    pad.update(checks_names=False)
    then(pad, answer)
    pad.update(checks_names=True)
    pad.facts[:] = [fact for fact in pad.facts if fact.what not in _TOLD_SINCE]


def _at_every_comma(tags: str) -> str:
    return tags.replace(",", ";")


def _as_it_began_attempts(prompt: AnyPrompt) -> AnyPrompt:
    if isinstance(prompt, Form) and prompt.id == "save":
        title, text = prompt.fields
        return replace(prompt, fields=(title, replace(text, default="")))
    handlers = {"stakes": _set_stakes, "draft": _draft}
    return replace(prompt, then=handlers[prompt.id]) if prompt.id in handlers else prompt


def _on_an_attempt(board: Board, action: Action, placing: list[Seat]) -> Iterator[AnyPrompt]:
    """An approach was offered with no bad outcome too."""
    seat = action.seat
    choices: list[AnyPrompt] = [approach.stance_prompt(action)]
    if action.stage == "approach" and not placing:
        choices.append(approach.approach_prompt(action, 2))
    for prompt in choices:
        yield replace(prompt, then=partial(_without_trades, seat, prompt.then))
    today = {prompt.id: prompt for prompt in editing.editing_prompts(board, action)}
    today["part"] = side_action("part", GM, "Part the outcomes at their commas", None)
    handlers = {"outcome": _add, "drop": _drop, "effect": _set_effect, "part": _part}
    for name in handlers.keys() & today.keys():
        then = partial(handlers[name], seat, today[name].then)
        yield replace(today[name], id=name + action.suffix, then=then)


def _without_trades(seat: Seat, then: Handler, pad: Pad[Board], answer: object) -> None:
    update_attempt(pad, seat, trades=())
    pad.update(checks_names=False)
    then(pad, answer)
    pad.update(checks_names=True)


def _set_stakes(pad: Pad[Board], form: dict[str, str]) -> None:
    outcomes = _outcomes(form)
    framing.set_stakes(pad, int(form["who"]), outcomes)
    for name in (one.name for one in outcomes if "," in one.name):
        wording = 'Is "{outcome}" one outcome? If not, part it at its commas.'
        pad.tell("commas-queried", wording, GM, kind="table", outcome=name)


def _draft(pad: Pad[Board], form: dict[str, str]) -> None:
    shelf.draft(pad, form, _outcomes(form))


def _add(seat: Seat, _: Handler, pad: Pad[Board], form: dict[str, str]) -> None:
    outcome = _outcome(form["name"], "good" if form["kind"] == "good" else "bad")
    wandering = outcome.wandering or form["kind"] == "wandering"
    editing.add_outcome(pad, seat, replace(outcome, wandering=wandering))
    approach.reopen_choices(pad, seat)


def _drop(seat: Seat, then: Handler, pad: Pad[Board], form: dict[str, str]) -> None:
    approach.reopen_choices(pad, seat)
    then(pad, form)


def _set_effect(seat: Seat, then: Handler, pad: Pad[Board], form: dict[str, str]) -> None:
    """A table that was typed again kept none of what its rows did."""
    if _entries(form["table"], ";"):
        old = attempt_of(pad, seat).outcome(form["outcome"])
        editing.put_outcome(pad, seat, replace(old, table=()))
    then(pad, form)


def _part(seat: Seat, _: Handler, pad: Pad[Board], __: object) -> None:
    attempt, outcomes, renamed = attempt_of(pad, seat), [], {}
    for whole in attempt.outcomes:
        *first, renamed[whole.name] = _entries(whole.name, ",") or [whole.name]
        outcomes += [_outcome(text, whole.side) for text in first]
        outcomes.append(replace(whole, name=renamed[whole.name]))
    placements = tuple(replace(one, outcome=renamed[one.outcome]) for one in attempt.placements)
    update_attempt(pad, seat, outcomes=tuple(outcomes), placements=placements)
    stakes = stakes_text(approach.reopen_choices(pad, seat))
    pad.tell("stakes-set", "At stake for {name}: {stakes}.", seat, stakes=stakes)


def _outcomes(form: dict[str, str]) -> tuple[Outcome, ...]:
    return tuple(_outcome(text, side) for side in USUAL_NAMES for text in _entries(form[side], ";"))


def _entries(text: str, between: str) -> list[str]:
    parts = [] if folded(text) in ("none", "-") else text.split(between)
    return [part.strip() for part in parts if part.strip()]


def _outcome(text: str, side: Side) -> Outcome:
    """All was the name, but for a last `7+` and a last `(wandering)`."""
    words, start, wandering = text.split(), None, False
    while words:
        if folded(words[-1]) == "(wandering)":
            wandering = True
        elif start is None and looks_like_target(last := words[-1].strip("(),")):
            start = read_target(last, side).number
        else:
            break
        words.pop()
    name = checked(" ".join(words).rstrip(",:"), "An outcome's name", limits.NAME_LENGTH)
    return Outcome(name or USUAL_NAMES[side], side, start, wandering)
