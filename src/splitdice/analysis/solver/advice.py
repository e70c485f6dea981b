"""What each answer to a decision is worth to a player with an aim."""

from collections.abc import Callable
from dataclasses import dataclass, field
from dataclasses import replace as changed
from math import inf
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from splitdice.analysis.roll.playing import Playing, Tactics, parse_playing
from splitdice.analysis.solver import solo
from splitdice.analysis.solver.advising.answers import (
    KeepWorth,
    Weighed,
    too_many_keeps,
    weighed_answers,
)
from splitdice.analysis.solver.advising.futures import Future, alike
from splitdice.analysis.solver.arithmetic import Number, plain
from splitdice.analysis.solver.earning import Rates, read_earnings
from splitdice.dice.die import Dice
from splitdice.engine.steps.nodes import Choice, Position
from splitdice.errors import IllegalMoveError
from splitdice.mechanics.decision import Decision
from splitdice.mechanics.resolve import Situation
from splitdice.results import Result
from splitdice.rulebook.aims import Aim, aims_of, ending_names, own_aim, parse_aim
from splitdice.rulebook.expressions.tree import Expr, constant
from splitdice.rulebook.moves import Input
from splitdice.rulebook.rules import Rules
from splitdice.text import listed, percent

if TYPE_CHECKING:
    from splitdice.analysis.solver.advising.company import Worth
    from splitdice.analysis.solver.general.solution import Solution

_LISTED_AT_A_TABLE = 40


@dataclass(frozen=True)
class Advice(Result):
    aim: str
    start: dict[str, int]
    dice: Dice
    measure: str
    """What worth counts: `rolls`, `successes`, `chance` or `mean`."""
    options: tuple[KeepWorth, ...]
    """Best first."""
    text: str
    """The advice in a sentence."""
    by_success: bool
    """Whether the aim cannot tell the options apart, so that this roll's success does."""
    about: str
    """The decision: `move`, `other`, `inputs`, `reroll`, `keep`, `place` or `effect`."""
    aims: tuple[str, ...]
    """The aims that suit the game."""
    note: str
    """What it takes for granted, if anything."""
    _rules: Rules = field(repr=False, compare=False)

    def words(self, option: KeepWorth) -> str:
        """The figure by which an option is judged."""
        if self.by_success:
            return f"{worth_text('chance', option.success)} to succeed"
        return worth_text(self.measure, option.worth)

    def _document(self) -> dict[str, Any]:
        return {
            "game": self._rules.id,
            "method": "solved",
            "aim": self.aim,
            "strategy": f"best:{self.aim}",
            "from": self.start,
            "dice": list(map(str, self.dice)),
            "about": self.about,
            "measure": self.measure,
            "by_success": self.by_success,
            "text": self.text,
            "note": self.note,
            "options": [vars(one) | {"keep": list(map(str, one.keep))} for one in self.options],
        }


def advice_for(
    decision: Decision,
    playing: Playing,
    aim: str | None = None,
    *,
    exact: bool = False,
    earn: Rates | None = None,
    listed_keeps: tuple[Dice, ...] = (),
) -> Advice:
    """Weigh a decision in the first move of `playing`, which says how the story goes on.

    The story is solved on the first call and remembered. Its chosen inputs are left to best play.
    Of keeps that are as good as each other, its text names the `listed_keeps`.
    """
    solo.check_solvable(playing)
    rules, earnings = playing.rules, read_earnings(playing, earn)
    wanted = parse_aim(aim, rules) if aim else own_aim(rules)
    if playing.has_steps or wanted.worth:
        raise IllegalMoveError(f"{rules.title} is more than single rolls. Use advise for it.")
    future = Future(
        replace(playing, cycle=tuple(map(_unchosen, playing.cycle))), wanted, earnings, exact
    )
    now = decision.situation
    wished = (
        _as_set(now, playing.cycle[0], decision.fixed)
        if decision.about == "inputs"
        else playing.cycle[0]
    )
    weighed = weighed_answers(decision, wished, future)
    weighed.sort(key=lambda one: (*one.merit, one.answer.total or 0), reverse=True)
    best = _best_of(weighed, wanted)
    moot = now.move.can_succeed and all(_is_moot(one.merit.worth, wanted) for one in weighed)
    endless = moot and not ending_names(rules)
    measure, notes = "chance" if endless else wanted.measure, [solo.assumed(playing, earnings)]
    if moot and wanted.ending:
        notes.insert(0, f"By this move alone, {wanted.text} is out of reach.")
    answers = (
        changed(
            one.answer,
            worth=_reported(one.merit.success if endless else wanted.sign * one.merit.worth),
            success=plain(one.merit.success),
            best=one in best,
        )
        for one in weighed
    )
    options = tuple(sorted(answers, key=lambda option: not option.best))
    if len(best) == len(options) > 1:
        action = f"every {'keep' if decision.about == 'keep' else 'choice'} is worth the same"
    else:
        named = [one for one in best if one.answer.keep in listed_keeps] or best
        action = _either([one.action for one in named[:3]])
    if too_many_keeps(decision):
        notes.append("Of so many keeps, only the highest dice were weighed.")
    goal, figure = wanted.text, worth_text(measure, options[0].worth)
    if moot:
        goal, figure = "a success on this roll", worth_text("chance", options[0].success)
    return Advice(
        aim=str(wanted),
        start=playing.shown_start,
        dice=decision.dice,
        measure=measure,
        options=options,
        text=f"For {goal}, {action}: {figure}.",
        by_success=moot,
        about=decision.about,
        aims=tuple(aims_of(rules)),
        note=" ".join(filter(None, notes)),
        _rules=rules,
    )


def advice_at(
    solution: "Solution",
    at: Position,
    choice: Choice[Any],
    by: "Worth | None" = None,
    *,
    exact: bool = False,
) -> Advice:
    """Weigh any of the interpreter's choices. Worths are the first seat's, whoever decides."""
    from splitdice.analysis.solver.advising.choices import weighed_answers as weighed_at

    match, weighed = solution.match, weighed_at(solution, at, choice, by, exact=exact)
    aim, options = match.aim, tuple(answer for answer, _ in weighed)
    assert aim
    best = [(answer.odds or 0, action) for answer, action in weighed if answer.best]
    if best[0][0] < 1:
        action = "at random, " + _either([f"{words} ({percent(p, 1)})" for p, words in best])
    elif len(best) == len(options) > 1:
        action = "every choice is worth the same"
    else:
        action = _either([words for _, words in best[:3]])
    stance = "Against" if match.leaning(choice.seat) == -aim.sign else "For"
    who = "the GM" if choice.seat == match.players else f"seat {choice.seat + 1}"
    goal = f"{aim.text} (this is for {who} to decide)" if choice.seat else aim.text
    is_reroll = any(one.answer.startswith("reroll") for one in options)
    return Advice(
        aim=str(aim),
        start=match.start,
        dice=choice.dice,
        measure=aim.measure,
        options=options,
        text=f"{stance} {goal}, {action}: {worth_text(aim.measure, options[0].worth)}.",
        by_success=False,
        about=("reroll" if is_reroll else "keep") if choice.about == "option" else choice.about,
        aims=tuple(aims_of(match.rules)),
        note="Later moves are weighed as made alone." if by else solo.noted(solution),
        _rules=match.rules,
    )


def advise_on(decision: Decision, aim: str | None = None) -> Advice:
    """Advice at a table, with its note in its text. The story goes on by the same move."""
    now = decision.situation
    start = dict(zip(now.rules.tracks, now.values, strict=True))
    playing = parse_playing(now.rules, move=[now.move.name], start=start)
    (tactics,) = playing.cycle
    # A flow or an action sets an input for one roll, and otherwise it keeps its last value.
    if not now.move.has_flow:
        lasting = (one for one in _as_set(now, tactics).inputs if one[0] not in now.move.settable)
        playing = replace(playing, cycle=(replace(tactics, inputs=tuple(lasting)),))
    keeps = now.listed_keeps(decision.dice) if decision.about == "keep" else ()
    found = advice_for(decision, playing, aim, listed_keeps=keeps)
    text = f"{found.text} {found.note}".strip()
    return changed(found, text=text, options=found.options[:_LISTED_AT_A_TABLE])


def worth_text(measure: str, worth: Number | None) -> str:
    """
    >>> worth_text("chance", 0.25), worth_text("rolls", 7.125), worth_text("successes", None)
    ('25.0%', '7.12 rolls', 'unlimited successes')
    """
    if worth is None:
        return f"unlimited {measure}"
    if measure == "mean":
        return f"{float(worth):z,.3f} on average"
    return f"{float(worth):.1%}" if measure == "chance" else f"{float(worth):,.2f} {measure}"


def _unchosen(tactics: Tactics) -> Tactics:
    chosen = {one.name for one in tactics.move.inputs if one.chosen}
    return replace(tactics, inputs=tuple(pair for pair in tactics.inputs if pair[0] not in chosen))


def _as_set(now: Situation, tactics: Tactics, fixed: tuple[str, ...] = ()) -> Tactics:
    """The tactics with each input that is not chosen, or is `fixed`, as it stands `now`."""
    usual = tactics.situation(now.values).inputs

    def wish(one: Input) -> Expr | str:
        value = now.inputs[one.name]
        picked = (track for track in one.tracks if now.known[f"track.{track}"] == value)
        return next(picked, constant(value))

    wishes = {
        one.name: wish(one)
        for one in now.move.inputs
        if one.name in fixed or (not one.chosen and now.inputs[one.name] != usual[one.name])
    }
    return replace(tactics, inputs=tuple((dict(tactics.inputs) | wishes).items()))


def _is_moot(worth: Any, aim: Aim) -> bool:
    """Whether the aim is past helping: successes have no limit, or the ending is out of reach."""
    return bool(worth == inf if aim.kind == "successes" else aim.ending and worth == 0)


def _best_of(weighed: list[Weighed], aim: Aim) -> list[Weighed]:
    top = weighed[0].merit.worth
    level = [one for one in weighed if alike(one.merit.worth, top)]
    if top != 0 and (aim.measure != "rolls" or abs(top) == inf):
        level = _foremost(level, lambda one: one.merit.wish)
    if _is_moot(top, aim):
        going_on = [one for one in level if not one.answer.ending]
        level = _foremost(going_on or level, lambda one: one.merit.success)
    return level


def _foremost(weighed: list[Weighed], rank: Callable[[Weighed], Any]) -> list[Weighed]:
    top = max(map(rank, weighed))
    return [one for one in weighed if alike(rank(one), top)]


def _reported(worth: Any) -> Number | None:
    return None if abs(worth) == inf else plain(worth)


def _either(actions: list[str]) -> str:
    """
    >>> _either(["keep B3 R5", "keep R3 R5", "reroll"])
    'keep B3 R5, R3 R5 or reroll'
    """
    verb = actions[0].partition(" ")[0] + " "
    shared = verb in ("keep ", "place ", "choose ", "reroll ")
    return listed([actions[0], *(one.removeprefix(verb * shared) for one in actions[1:])], "or")
