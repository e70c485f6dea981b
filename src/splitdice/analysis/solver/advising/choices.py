"""What each answer to one of the interpreter's choices is worth, and the choice that typed dice
lead to."""

from dataclasses import replace as changed
from functools import partial
from math import isclose, isinf
from typing import Any, NamedTuple

from msgspec.structs import replace

from splitdice.analysis.roll.playing import Playing
from splitdice.analysis.roll.sites import main_place
from splitdice.analysis.solver.advising.answers import KeepWorth, option_answer, reroll_answer
from splitdice.analysis.solver.advising.company import Worth
from splitdice.analysis.solver.advising.typed import check_rerolls
from splitdice.analysis.solver.arithmetic import Number
from splitdice.analysis.solver.general.solution import Solution, Weighed
from splitdice.analysis.solver.general.telling import inputs_text
from splitdice.analysis.solver.general.valuing import TIE
from splitdice.analysis.steps.habits import Habits
from splitdice.dice.die import Dice, spelled, without
from splitdice.dice.typed import read_dice, read_roll
from splitdice.engine.steps.holdings import Hands, start_holding, with_hands
from splitdice.engine.steps.nodes import Again, Chance, Choice, Moved, Position, Together
from splitdice.engine.steps.script import first_pools
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.mechanics.resolve import Resolution, resolve
from splitdice.rulebook.rules import Rules


class Held(NamedTuple):
    dice: Dice
    hands: Hands


def typed_hands(playing: Playing, dice: str | None) -> Held | None:
    """A keep's worth of dice, where the move rolls more, is what the last player left for it in
    the shared hands that it takes from."""
    rules, move = playing.rules, playing.cycle[0].move
    if dice is None or ";" in dice or not move.other or (place := main_place(move)) is None:
        return None
    step, sources = move.every_step[place], dict[str, str]()
    for group in step.groups:
        read = group.take.names if group.take else ()
        shared = [key for key, hand in rules.hands.items() if hand.shared and f"hand.{key}" in read]
        sources |= dict.fromkeys(shared[:1], group.name)
    if not (sources and step.keep):
        return None
    pool = list(first_pools(rules, move))[place]
    if len(typed := read_dice(dice, pool)) != step.keep.fixed or len(typed) == pool.size:
        return None
    held = read_roll(dice, pool.holding(typed))
    put = ((key, tuple(d.face for d in held if d.colour == own)) for key, own in sources.items())
    return Held(held, with_hands(rules, start_holding(rules), put).hands)


def typed_choice(
    habits: Habits, dice: str | None, rerolls: int = 0, hands: Hands | None = None
) -> tuple[Position, Choice[Any]]:
    """The first real choice of the first move once `dice` are thrown. Semicolons part the throws of
    several steps, and a slash the halves of one that is divided. Until they are thrown, moves and
    inputs are the first or as given."""
    game, at = habits.game, habits.start
    if hands:
        at = at._replace(seats=tuple(seat._replace(hands=hands) for seat in at.seats))
    held = at.seats[0].hands
    throws, typed, is_uncut = [] if dice is None else dice.split(";"), "", False
    while True:
        match node := game.node(at):
            case Together():
                at = node.one
            case Chance() if not throws:
                raise UnreadableError(
                    f"Give the dice on the table, which are {node.pool}, with --dice."
                    + (" Put a semicolon between throws." if dice else "")
                )
            case Chance():
                typed = throws.pop(0)
                divides = any(step.divides for step in game.scripts[at.move].steps)
                at = node.then(read_roll(typed.replace("/", " ") if divides else typed, node.pool))
                at = at if throws or not rerolls else _rerolled(at, node, rerolls)
            case Choice(about="option", situation=now) if typed and now and now.move.divides:
                is_uncut = "/" not in typed
                at = node.then(next(node.options()) if is_uncut else _typed_cut(node, typed))
            case Choice(about="option", situation=now) if is_uncut and now and now.move.require:
                free = replace(now, move=replace(now.move, require=None))
                return at, node._replace(options=partial(resolve, free, node.dice), situation=free)
            case Choice():
                options: list[Any] = (
                    habits.open_inputs(at, node) if node.about == "inputs" else [*node.options()]
                )
                if node.about == "move" and not habits.first.picks:
                    options = [habits.move(at, node)[0]]
                if len(options) > 1 and not throws:
                    return at, node
                if len(options) > 1 and node.about == "option":
                    raise UnreadableError(
                        "There is a choice to make before that throw. Leave it out."
                    )
                at = node.then(habits.inputs(at, node) if node.about == "inputs" else options[0])
            case Moved() if node.then.seats[0].hands != held and typed and not throws:
                # The dice have gone into a hand, so the choice comes with the next move.
                at, typed = node.then._replace(turn=0), ""
            case _:
                raise _no_choice(throws)


def _no_choice(throws: list[str]) -> Exception:
    if throws:
        return UnreadableError("That is more throws than the move has. See --move.")
    return IllegalMoveError("There is nothing to choose here, so there is no advice.")


def _typed_cut(choice: Choice[Resolution], typed: str) -> Resolution:
    assert choice.situation
    halves = sorted(read_dice(half, choice.situation.pool) for half in typed.split("/"))
    cuts = [
        (one, one.reading.keep, without(choice.dice, one.reading.keep)) for one in choice.options()
    ]
    for cut, *own in cuts:
        if sorted(own) == halves:
            return cut
    example = " / ".join(map(spelled, cuts[0][1:]))
    raise UnreadableError(f'Write a cut as its two halves, such as "{example}".')


def _weighed(
    solution: Solution, at: Position, choice: Choice[Any], worth: Worth | None
) -> list[Weighed]:
    """Where the choice is not one that was solved, each option is weighed by where it leads."""
    now = choice.situation
    is_solved = now is None or now.move in solution.match.rules.moves[at.move].every_step
    if is_solved and not worth:
        return solution.weigh(at, choice)
    options = list(choice.options())
    worths = [float((worth or solution.value)(choice.then(one))) for one in options]
    best = worths.index((min if solution.match.leaning(choice.seat) < 0 else max)(worths))
    return [Weighed(one, worths[n], float(n == best)) for n, one in enumerate(options)]


def weighed_answers(
    solution: Solution, at: Position, choice: Choice[Any], by: Worth | None, *, exact: bool
) -> list[tuple[KeepWorth, str]]:
    """Each different answer with how a sentence says to do it, the best first. Positions are
    worth what `by` says, or else what was solved."""
    rules, sign = solution.match.rules, solution.match.leaning(choice.seat) or 1
    weighed = sorted(
        _weighed(solution, at, choice, by), key=lambda one: (-one.odds, -sign * one.worth)
    )
    is_secret = bool(at.part and at.part.is_secret)
    found: dict[str, tuple[KeepWorth, str]] = {}
    for one in weighed:
        is_best = one.odds > 0 or (
            not is_secret and isclose(one.worth, weighed[0].worth, rel_tol=TIE, abs_tol=1e-15)
        )
        answer, action = _described(rules, choice, one)
        worth: Number | None = None if isinf(one.worth) else one.worth
        if exact and worth is not None:
            worth = (by or solution.exactly)(choice.then(one.option))
        answer = changed(answer, worth=worth, best=is_best, odds=one.odds)
        found.setdefault(answer.label, (answer, action))
    return list(found.values())


def _described(rules: Rules, choice: Choice[Any], one: Weighed) -> tuple[KeepWorth, str]:
    option, now = one.option, choice.situation
    if now is None:
        if choice.about == "other":
            return KeepWorth(label=f"Seat {option + 1}"), f"pick seat {option + 1}"
        title = rules.moves[option].title
        return KeepWorth(label=title, answer=option), f"choose {title}"
    if isinstance(option, Again):
        return reroll_answer(now, without(choice.dice, option.staying))
    if not isinstance(option, Resolution):
        label = inputs_text(rules, now.move, option)
        words = [str(option[i.name]) for i in now.move.inputs if i.options and i.name in option]
        answer = words[0] if len(words) == len(now.move.inputs) == 1 else ""
        return KeepWorth(label=label, answer=answer, inputs=dict(option)), f"choose {label}"
    keeps, places = bool(now.move.keep), bool(now.move.slots)
    found, action = option_answer(now, option, keeps=keeps, places=places)
    if keeps or places or len(option.reading.alternatives) > 1:
        return found, action
    return changed(found, label="Stand"), "stand"


def _rerolled(at: Position, chance: Chance, rerolls: int) -> Position:
    assert at.part
    now = chance.situation
    check_rerolls(now, rerolls)
    return at._replace(part=at.part._replace(known=(*(now.known | {"rerolls": rerolls}).items(),)))
