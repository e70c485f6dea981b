"""What it costs a player to favour one colour."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from splitdice.analysis import budgets
from splitdice.analysis.roll.odds.answers import BLUES, REDS, SUCCESS, Answers
from splitdice.analysis.roll.options import Candidate
from splitdice.analysis.roll.sight import LEAN
from splitdice.analysis.roll.sites import Site
from splitdice.analysis.roll.strategies import preference_for
from splitdice.analysis.roll.weights import mean
from splitdice.dice.leans import LEANS
from splitdice.mechanics.resolve import Situation
from splitdice.rulebook.expressions.tree import ONE

_RED_TO_BLUE = (
    "red,total",
    "success,red",
    "total,red",
    "total",
    "total,blue",
    "success,blue",
    "blue,total",
)
_SIDES = dict(zip(LEANS, ("red", "red", "neither", "blue", "blue"), strict=True))


@dataclass(frozen=True, kw_only=True)
class Price:
    """What one strategy gets from a roll, and which way it is carried."""

    strategy: str
    success: Fraction
    mean: Fraction
    """The mean total, or the mean hits where the game counts hits."""
    drift: Fraction
    """Blue points less red points in a roll. For keeps with no lean, blue dice less red dice."""
    tracks: dict[str, Fraction]
    """Each track's mean change in a roll, before its bounds."""


def has_lean(now: Situation) -> bool:
    """Whether two dice are kept, and both can be red or blue."""
    counts = now.pool.counts
    return now.keep_count(now.pool.size) == 2 <= counts.get("red", 0) + counts.get("blue", 0)


def price_of_loyalty(own: Answers, strategy: str, site: Site) -> list[Price]:
    """The usual strategies and the player's, reddest first. Any past the budget is left out."""
    now, move, prices = own.now, own.now.move, []
    counts = now.pool.counts
    if not (counts.get("red") and counts.get("blue")) or move.keep is None or own.tactics.aim:
        return []
    names = [name for name in _RED_TO_BLUE if move.can_succeed or "success" not in name]
    room = budgets.ASIDE_STEPS
    for name in dict.fromkeys([*names, *(("hits,red", "hits,blue") if move.hit else ()), strategy]):
        answers = own
        if name != strategy:
            known = partial(site.names, now.rules, "after")
            liked = tuple(preference_for(word, move, known) for word in name.split(","))
            answers = own.under(replace(own.tactics, clauses=((ONE, liked),)), max(1, room // 2))
        with suppress(budgets.TooBigError):
            prices.append(_price(name, answers))
        room -= 0 if answers is own else answers.spent
    return sorted(prices, key=lambda price: price.drift)


def temptation(answers: Answers) -> dict[str, Fraction]:
    """By loyalty: the share of throws on which every keep that succeeds leans the other way."""

    def winning_side(option: Candidate) -> str | None:
        return _SIDES.get(option.scope["lean"], "neither") if option.scope["success"] else None

    job = answers.menus(winning_side, ["lean", "success"])
    if job.cost > budgets.ROLL_STEPS - answers.spent:
        return {}
    winning = job.work().by(lambda menu: menu - {None}).chances()
    return {
        loyalty: winning.get(frozenset({other}), Fraction(0))
        for loyalty, other in (("red", "blue"), ("blue", "red"))
    }


def _price(strategy: str, answers: Answers) -> Price:
    now = answers.now
    two_colours = now.pool.counts["red"] + now.pool.counts["blue"] == now.pool.size
    fixed_keep = two_colours and not answers.tactics.reroll
    by_lean = has_lean(now) and (not now.move.hit or answers.can_answer([LEAN]))
    colours = [LEAN] if by_lean else [REDS] if fixed_keep else [REDS, BLUES]
    answers.work_out([answers.measure, SUCCESS, *colours], answers.changes.values())
    if by_lean:
        drift = mean(answers[LEAN].by(lambda lean: LEANS.index(lean) - 2 if lean else 0))
    else:
        reds = mean(answers[REDS])
        drift = (
            now.keep_count(now.pool.size) - reds if fixed_keep else mean(answers[BLUES])
        ) - reds
    return Price(
        strategy=strategy,
        success=mean(answers[SUCCESS]),
        mean=mean(answers[answers.measure]),
        drift=drift,
        tracks=answers.mean_changes(),
    )
