"""All that is said of one move: its distributions, their means, and best play for one number."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any, TypedDict

from msgspec.structs import replace

from splitdice.analysis import budgets
from splitdice.analysis.progress import tracked, watched
from splitdice.analysis.roll.cutting import Divider
from splitdice.analysis.roll.odds.answers import BAND, HITS, REDS, SUCCESS, TOTAL, Answers
from splitdice.analysis.roll.odds.loyalty import Price, has_lean, price_of_loyalty, temptation
from splitdice.analysis.roll.odds.opposed import Opposed, opposed
from splitdice.analysis.roll.outcomes import outcomes
from splitdice.analysis.roll.playing import Playing, Tactics, question
from splitdice.analysis.roll.sight import LEAN
from splitdice.analysis.roll.sites import Site, main_place
from splitdice.analysis.roll.strategies import Preference
from splitdice.analysis.roll.weights import mean, spread
from splitdice.dice.leans import LEANS
from splitdice.dice.pool import Group, Pool
from splitdice.errors import UnreadableError
from splitdice.mechanics.resolve import Situation
from splitdice.mechanics.tracking import Values
from splitdice.results import Headline, Result
from splitdice.rulebook.expressions.parser import parse_expression
from splitdice.rulebook.expressions.tree import ONE, Expr
from splitdice.rulebook.moves import OTHER
from splitdice.rulebook.naming import vocabulary_of
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.shorthand import check_dice_show, notes_on, typed_pool

NO_BAND = "(no band)"


@dataclass(frozen=True, kw_only=True)
class Odds(Result):
    """One roll under one strategy. A distribution that the roll does not have is empty."""

    move: str
    strategy: str
    pool: str
    keep: int
    inputs: dict[str, int]
    """Each input's value, once it has been clamped or chosen."""
    divider: Divider | None
    total: dict[int, Fraction]
    lean: dict[str, Fraction]
    hits: dict[int, Fraction]
    reds: dict[int, Fraction]
    """The number of red dice kept."""
    bands: dict[str, Fraction]
    """Any rolls that no band fits are under `(no band)`."""
    success: Fraction
    mean: Fraction
    """The mean total, or the mean hits where the game counts hits."""
    of: dict[int | str, Fraction]
    """The distribution of the expression that was asked about."""
    value: Fraction | None
    """The highest mean of the aim, if best play was asked for. All the rest is under that play."""
    temptation: dict[str, Fraction]
    """By loyalty: the share of rolls on which every keep that succeeds leans the other way."""
    opposed: Opposed | None
    read_as: tuple[str, ...] = ()
    """How typed dice were read where dice rollers differ, and what their odds leave out."""
    _rules: Rules = field(repr=False, compare=False)
    _tactics: Tactics = field(repr=False, compare=False)
    _start: Values = field(repr=False, compare=False)
    _asked: dict[str, str] = field(repr=False, compare=False)
    """The texts of `of`, `best` and `reroll`, where they were given."""
    _answers: Answers | None = field(default=None, repr=False, compare=False)
    """What one roll's further figures are worked out from, when they are wanted."""
    _changes: dict[str, Fraction] = field(default_factory=dict, repr=False, compare=False)
    _assumed: tuple[str, ...] = field(default=(), repr=False, compare=False)

    @cached_property
    def changes(self) -> dict[str, Fraction]:
        """Each track's mean change, before its bounds. Empty if that is past the budget."""
        return (
            self._answers.mean_changes() if self._answers and not self._changes else self._changes
        )

    @cached_property
    def loyalty(self) -> list[Price]:
        """The price of loyalty: this strategy and the usual ones, from reddest to bluest."""
        move = self._tactics.move
        if self._answers is None or "best" in self._asked:
            return []
        return price_of_loyalty(self._answers, self.strategy, Site(move, main_place(move) or 0))

    def tracks_changed(self) -> list[str]:
        """Those that the move can change, and any of the counterpart's that it does."""
        changed = self._tactics.move.tracks_changed
        return [t for t, n in self.changes.items() if t in changed or (t.startswith(OTHER) and n)]

    def _document(self) -> dict[str, Any]:
        later = {"changes": self.changes, "loyalty": self.loyalty}
        return {"game": self._rules.id, "method": "solved", **super()._document(), **later}

    def _headlines(self) -> list[Headline]:
        found = [] if self.value is None else [Headline("value", self.value)]
        if self._tactics.move.can_succeed:
            found.append(Headline("success", self.success, is_chance=True))
        found += [Headline(f"band: {name}", p, is_chance=True) for name, p in self.bands.items()]
        found.append(Headline("mean", self.mean))
        if "of" in self._asked:
            if all(isinstance(value, int) for value in self.of):
                found.append(Headline("mean of", sum(int(n) * p for n, p in self.of.items())))
            else:
                found += [Headline(f"of: {n}", p, is_chance=True) for n, p in self.of.items()]
        if self.opposed:
            results = {name: getattr(self.opposed, name) for name in ("win", "draw", "lose")}
            found += [Headline(name, p, is_chance=True) for name, p in results.items()]
        return found + [Headline(f"change: {t}", self.changes[t]) for t in self.tracks_changed()]


def roll_odds(
    playing: Playing,
    *,
    of: str | None = None,
    best: str | None = None,
    against: Playing | None = None,
) -> Odds:
    rules, tactics = playing.rules, playing.cycle[0]
    move, asked = tactics.move, None if of is None else _of_question(tactics, of)
    if best is None:
        now = tactics.situation(playing.start)
    else:
        tactics, now = _at_its_best(playing, best)
    check_dice_show(move, filter(None, [asked, tactics.aim]))
    answers = Answers(tactics, now)
    figures = roll_figures(answers, [BAND, *filter(None, [asked, tactics.aim])])
    bands = answers[BAND].chances()
    names = {band.name: Fraction(0) for band in move.bands}
    texts = {"of": of, "best": best, "reroll": playing.reroll}
    sides = [move, against.cycle[0].move] if against else [move]
    return Odds(
        move=move.name,
        strategy=str(playing.strategy),
        inputs={
            i.name: now.inputs[i.name]
            for i in move.inputs
            if not i.hidden or i.name in dict(tactics.inputs)
        },
        divider=None,
        **figures,
        bands=names and names | {name or NO_BAND: chance for name, chance in bands.items()},
        success=mean(answers[SUCCESS]),
        of=dict(sorted(answers[asked].chances().items())) if asked else {},
        value=mean(answers[tactics.aim]) if tactics.aim else None,
        opposed=_against(answers, against) if against else None,
        read_as=tuple(dict.fromkeys(note for one in sides for note in notes_on(one))),
        _rules=rules,
        _tactics=tactics,
        _start=playing.start,
        _answers=answers,
        _asked={name: " ".join(text.split()) for name, text in texts.items() if text},
    )


class RollFigures(TypedDict):
    pool: str
    keep: int
    total: dict[int, Fraction]
    lean: dict[str, Fraction]
    hits: dict[int, Fraction]
    reds: dict[int, Fraction]
    mean: Fraction
    temptation: dict[str, Fraction]


def roll_figures(answers: Answers, also: Iterable[Expr] = ()) -> RollFigures:
    """What is said of the dice that are kept. `also` is worked out along with it."""
    now, move = answers.now, answers.now.move
    keep, counts = now.keep_count(now.pool.size), now.pool.counts
    # A pair has a total and a lean even where it is read for hits, if they are within the budget.
    has_total = not move.hit or (keep == 2 and answers.can_answer([TOTAL, LEAN]))
    has = {
        TOTAL: has_total,
        HITS: move.hit,
        LEAN: has_total and has_lean(now),
        REDS: counts.get("red") or counts.get("blue"),
    }
    answers.work_out([*filter(has.get, has), SUCCESS, *also], answers.changes.values())
    leans = answers[LEAN].chances() if has[LEAN] else {}
    return RollFigures(
        pool=pool_text(now),
        keep=keep,
        total=spread(answers[TOTAL], _sums(answers)) if has[TOTAL] else {},
        lean={lean: leans.get(lean, Fraction(0)) for lean in LEANS if leans},
        hits=spread(answers[HITS], range(keep + 1)) if has[HITS] else {},
        reds=spread(answers[REDS], range(keep + 1)) if has[REDS] else {},
        mean=mean(answers[answers.measure]),
        temptation=temptation(answers) if leans else {},
    )


def pool_text(now: Situation) -> str:
    return typed_pool(now.move) or pool_notation(now.pool)


def pool_notation(pool: Pool) -> str:
    """
    >>> from splitdice.dice.pool import split_pool
    >>> [pool_notation(split_pool(*dice)) for dice in ((2, 1), (0, 3, 0, 8), (0, 0, 2))]
    ['2B1R', '3Rd8', '2d6']
    """
    groups = [group for group in pool.groups if group.count]
    dice = {(group.die_name, group.explode) for group in groups}
    if len(dice) == 1 and {group.name for group in groups} <= {"blue", "red"}:
        ((die, explode),), by_name = dice, sorted(groups, key=lambda group: group.name)
        if die and not explode:
            return "".join(f"{g.count}{g.name[0].upper()}" for g in by_name) + die * (die != "d6")
    return " + ".join(map(_group_notation, groups)) or "no dice"


def _group_notation(group: Group) -> str:
    die = group.die_name or f"d({', '.join(map(str, group.faces))})"
    label = "" if group.name in ("plain", group.die_name) else f" {group.name}"
    return f"{group.count}{die}{label}{', exploding' if group.explode else ''}"


def _sums(answers: Answers) -> range:
    """Totals that are listed even if they never come: those of plain dice, added up."""
    now, totals = answers.now, answers[TOTAL].weights
    plain = all(group.die_name and not group.explode for group in now.pool.groups)
    return range(min(totals), max(totals) + 1) if plain and now.move.total.op == "sum" else range(0)


def _of_question(tactics: Tactics, text: str) -> Expr:
    """A number, or a word such as the band."""
    names = vocabulary_of(tactics.move, tactics.rules.values, tactics.rules.tracks, "after")
    expr = parse_expression(text, names, None, key="of")
    return parse_expression(text, names, key="of") if expr.type == "dice" else expr


def _at_its_best(playing: Playing, text: str) -> tuple[Tactics, Situation]:
    """Tactics that go for the highest mean, and the chosen inputs that give it. The strategy
    settles ties between options, and the lowest inputs win theirs."""
    tactics = playing.cycle[0]
    if tactics.reroll:
        raise UnreadableError("Best play decides the rerolls too. Leave out the reroll rule.")
    aim = question(playing.rules, tactics.move, text, "best")
    first = (Preference(f"most:{text}", aim),)
    if aim == TOTAL:
        first = (Preference("total", aim),)
    ties = tuple(one for one in tactics.preferences(playing.start) if one not in first)
    tactics = replace(tactics, aim=aim, clauses=((ONE, first + ties),))
    ways = list(islice(tactics.situations(playing.start), budgets.CHOSEN_INPUTS + 1))
    if len(ways) > budgets.CHOSEN_INPUTS:
        raise budgets.TooBigError(
            f"The chosen inputs can be set in more than {budgets.CHOSEN_INPUTS:,} ways. "
            "Lower their max, or set some of them."
        )
    if len(ways) == 1:
        return tactics, ways[0]
    bare, jobs, steps = replace(tactics, clauses=((ONE, first),)), [], 0
    for now in ways:
        jobs.append(outcomes(bare, now, lambda one: int(aim.run(one.scope)), [aim]))
        budgets.check_roll(steps := steps + jobs[-1].cost)
    means = []
    for job in tracked(jobs):
        with watched(None):
            means.append(mean(job.work()))
    return tactics, ways[means.index(max(means))]


def _against(us: Answers, playing: Playing) -> Opposed:
    tactics = playing.cycle[0]
    them = Answers(tactics, tactics.situation(playing.start))
    return opposed(us, them, pool_text(them.now), str(playing.strategy))
