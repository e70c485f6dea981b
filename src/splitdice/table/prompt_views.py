"""Prompts as a screen gets them: with their stamps and previews, and without their handlers."""

from itertools import groupby
from typing import Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from splitdice.analysis.computer.answers import is_a_decision
from splitdice.dice.die import Dice
from splitdice.dice.pool import Group
from splitdice.engine.answers import checked_option
from splitdice.engine.prompts import (
    AnyField,
    AnyPrompt,
    Choose,
    Earlier,
    File,
    Form,
    Keep,
    Option,
    Place,
    Reroll,
    Throw,
    Urgency,
)
from splitdice.engine.state import GM, Seat
from splitdice.table.pieces import Pieces, one_by_one, whole
from splitdice.table.previews import Preview, outcomes, previews
from splitdice.table.stamps import prompt_stamp
from splitdice.table.story import Story

_PREVIEWS_AT_ONCE = 256
_FEW_OUTCOMES = 6


class OptionView(Struct, frozen=True, omit_defaults=True, gc=False):
    option: Option
    previews: tuple[Preview, ...]
    more: bool = False
    """Whether it can lead to more than these previews show."""

    @property
    def moves(self) -> bool:
        return any(preview.shifts or preview.warning for preview in self.previews)

    @property
    def worth_showing(self) -> tuple[Preview, ...]:
        """Only a keep is said to change nothing. Another choice may just have more to come."""
        return self.previews if self.option.dice or self.moves else ()


class PromptView(Struct, frozen=True, omit_defaults=True):
    type: Literal["throw", "keep", "choose", "form", "reroll", "place"]
    id: str
    stamp: str
    """Send it back with the answer."""
    text: str
    label: str
    urgency: Urgency
    move: str = ""
    """The move that it belongs to, at a table that has several."""
    character: Seat | None = None
    """Which of the seat's further characters it is for. The seat still answers it."""
    place: str = ""
    """`menu`, `ending`, or `direct` for a tool that opens from what it works on. Else with play."""
    group: str = ""
    """The heading that a tool goes under."""
    screen: str = ""
    """A screen of its own, such as `ladder`."""
    at_once: bool = False
    """Whether it may be answered without asking twice."""
    advisable: bool = False
    """Whether advice can weigh it."""
    previewed: bool = False
    """Whether to show its dry run before answering."""
    groups: tuple[Group, ...] = ()
    """The dice to throw, or the kinds of those in `dice`."""
    dice: Dice = ()
    count: int = 0
    listed_only: bool = False
    """Whether a keep must be one of `options`, rather than any `count` of `dice`."""
    free: Dice = ()
    """The dice that a reroll takes up."""
    picks: bool = False
    """Whether it may take up only some: answer `reroll` and those dice."""
    slots: tuple[str, ...] = ()
    """What to place `dice` on: answer like `goal 5, guard 3`."""
    leads_to_throw: bool = False
    """Whether the seat's throw comes next, so that a screen may make both one action."""
    most: int = 0
    """How many dice a reroll may take up, if not all."""
    step: str = ""
    """Where the move has got to, if it has several steps."""
    options: tuple[OptionView, ...] = ()
    fields: tuple[AnyField, ...] = ()
    earlier: tuple[Earlier, ...] = ()
    """The dice and results of the move's steps so far."""
    outcomes: tuple[OptionView, ...] = ()
    """For a form of one number, what each value would do, from the least up."""

    @property
    def whereabouts(self) -> str:
        """The move and its step, with nothing said twice."""
        is_said = self.move == self.text or self.step.startswith(f"{self.move},")
        return ", ".join(filter(None, ("" if is_said else self.move, self.step)))

    @property
    def turning_points(self) -> list[OptionView]:
        """The outcomes, or of many only those that bring another band or ending."""
        if len(self.outcomes) <= _FEW_OUTCOMES:
            return list(self.outcomes)
        runs = groupby(self.outcomes, lambda o: (o.option.band, [p.ending for p in o.previews]))
        return [next(run) for _, run in runs]


def prompt_views(story: Story, seat: Seat) -> Pieces[tuple[PromptView, ...]]:
    """A seat with many characters to choose for is shown the rest once it has answered some."""
    views, previewed = [], 0
    for prompt in story.offered(seat):
        if previewed < _PREVIEWS_AT_ONCE or prompt.urgency != "due":
            views.append(view := (yield from _prompt_view(story, prompt)))
            for option in view.options:
                previewed += len(option.previews)
    return tuple(views)


def prompt_view(story: Story, prompt: AnyPrompt) -> PromptView:
    return whole(_prompt_view(story, prompt))


def _prompt_view(story: Story, prompt: AnyPrompt) -> Pieces[PromptView]:
    label = prompt.label or prompt.text
    stamp = prompt_stamp(story, prompt)
    view = PromptView(
        "form",
        prompt.id,
        stamp,
        prompt.text,
        label,
        prompt.urgency,
        prompt.move,
        prompt.character,
        prompt.place,
        prompt.group,
        prompt.screen,
        prompt.at_once,
        is_a_decision(story.position, prompt),
        step=prompt.step,
        earlier=prompt.earlier,
    )
    match prompt:
        case Throw():
            return replace(view, type="throw", groups=prompt.pool.groups)
        case Form():
            fields = tuple(map(_field_view, prompt.fields))
            tried = (OptionView(*one) for one in outcomes(story.position, prompt))
            return replace(
                view,
                fields=fields,
                leads_to_throw=prompt.leads_to_throw,
                previewed=prompt.previewed,
                outcomes=(yield from one_by_one(tried)),
            )
        case Keep():
            view = replace(view, type="keep", count=prompt.count, listed_only=prompt.listed_only)
        case Reroll():
            view = replace(
                view, type="reroll", free=prompt.free, picks=prompt.picks, most=prompt.most
            )
        case Place():
            view = replace(view, type="place", slots=prompt.slots)
        case Choose():
            view = replace(view, type="choose")
    if isinstance(prompt, Keep | Reroll | Place):
        view = replace(view, dice=prompt.dice, groups=prompt.pool.groups)
    return replace(view, options=(yield from _option_views(story, prompt)))


def _option_views(story: Story, prompt: Choose | Keep) -> Pieces[tuple[OptionView, ...]]:
    """A choice that stands open while others move is previewed once, if they cannot bear on it."""
    game, state, _ = story.position
    actor, options, basis = prompt.actor, prompt.options, None
    if game.foresees_alone and prompt.decision and actor != GM and not prompt.blind:
        basis = game, prompt.decision, options, state.player(actor), state.shared, state.forces
        if (known := story.previewed.get(actor)) and known[0] == basis:
            return cast("tuple[OptionView, ...]", known[1])
    views = yield from one_by_one(_option_view(story, prompt, one) for one in options)
    if basis:
        story.previewed[actor] = basis, views
    return views


def tool_views(story: Story, seat: Seat) -> tuple[PromptView, ...]:
    """All that `seat` may do beside its prompts. Each is a form, answered like any other."""
    return tuple(prompt_view(story, tool) for tool in story.tools(seat))


def answer_view(story: Story, prompt: Choose | Keep, answer: str) -> OptionView:
    """An answer that a player put together die by die, shown like a listed one."""
    return _option_view(story, prompt, checked_option(prompt, answer))


def _option_view(story: Story, prompt: Choose | Keep, option: Option) -> OptionView:
    shown = prompt.elaborate(option) if isinstance(prompt, Choose) else option
    return OptionView(shown, *previews(story.position, prompt, option))


def _field_view(field: AnyField) -> AnyField:
    """Samples go by their names alone, which are enough to answer with."""
    if isinstance(field, File):
        return replace(field, samples=dict.fromkeys(field.samples, ""))
    return field
