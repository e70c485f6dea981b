"""The odds of a move that is more than one roll."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from operator import itemgetter
from typing import Any

from msgspec import structs

from splitdice.analysis import budgets
from splitdice.analysis.roll import weights
from splitdice.analysis.roll.odds import NO_BAND, Odds
from splitdice.analysis.roll.odds.answers import Answers
from splitdice.analysis.roll.odds.move import RollFigures, pool_text, roll_figures
from splitdice.analysis.roll.odds.opposed import Opposed, by_margin, opposed
from splitdice.analysis.roll.playing import Playing, Tactics
from splitdice.analysis.roll.sites import Site, full_name, sites_of
from splitdice.analysis.roll.weights import Mixture
from splitdice.analysis.steps.habits import Habits
from splitdice.analysis.steps.keeping import main_roll
from splitdice.analysis.steps.walking import BestWalk, Walk
from splitdice.dice.leans import LEANS
from splitdice.engine.steps.holdings import holding_scope
from splitdice.engine.steps.nodes import Moved
from splitdice.errors import UnreadableError
from splitdice.rulebook.expressions.parser import parse_expression
from splitdice.rulebook.expressions.tree import Expr, Scope, name
from splitdice.rulebook.moves import OTHER, Input
from splitdice.rulebook.step_names import MoveNames
from splitdice.text import listed

_TOTAL, _SUCCESS, _BAND, _LEAN = name("total"), name("success"), name("band"), name("lean")


def steps_odds(
    playing: Playing,
    *,
    of: str | None = None,
    best: str | None = None,
    against: Playing | None = None,
) -> Odds:
    """The first seat makes the move. Any counterpart is a second, with the same strategy, or in a
    step by both as `against` says."""
    playing = _without_last_puts(playing)
    rules, tactics = playing.rules, playing.cycle[0]
    move, names = tactics.move, MoveNames.of(rules, tactics.move).after()
    asked = None if of is None else parse_expression(of, names, None, key="of")
    if of is not None and asked and asked.type == "dice":
        parse_expression(of, names, key="of")
    aim = None if best is None else parse_expression(best, names, key="best")
    if aim and playing.reroll:
        raise UnreadableError("Best play decides the rerolls too. Leave out the reroll rule.")
    shown = rules.shown_tracks
    own = [track for track in shown if not shown[track].shared]
    changes = {t: name(f"change.{t}") for t in (*shown, *(OTHER + t for t in own if move.other))}
    has_lean = any(step.leans or any(e.lean for e in step.effects) for step in move.every_step)
    questions = [_TOTAL, _SUCCESS, _BAND, *changes.values(), *filter(None, [asked, aim])]
    questions += [_LEAN] if has_lean else []
    habits = Habits([playing], 2 if move.other else 1, questions)
    game, start = habits.game, habits.start
    pair = game.pair_for(start, 0)
    before = holding_scope(rules, pair.mover)
    before |= {OTHER + key: value for key, value in holding_scope(rules, pair.counterpart).items()}
    walk = BestWalk(habits, lambda end: aim.run({**end, **before})) if aim else Walk(habits)
    front, answers = main_roll(walk, playing)
    if aim and answers and answers.tactics.open_inputs:
        answers = None
    is_clash = bool(answers and answers.now.move.by == "both")
    if against and is_clash:
        walk.counterpart = Walk(Habits([against], 2, questions))
    ends: list[tuple[Scope, Fraction]] = []
    for at, chance in walk.ends(front).items():
        node = game.node(at)
        assert isinstance(node, Moved)
        ends.append(({**node.result, **before}, chance))

    def spread(expr: Expr) -> dict[Any, Fraction]:
        found: defaultdict[Any, Fraction] = defaultdict(Fraction)
        for scope, chance in ends:
            found[expr.run(scope)] += chance
        return dict(sorted(found.items()))

    def mean(expr: Expr) -> Fraction:
        return sum((value * chance for value, chance in spread(expr).items()), Fraction(0))

    bands = {band.name: Fraction(0) for step in move.every_step for band in step.bands}
    leans = spread(_LEAN) if has_lean else {}
    texts = {"of": of, "best": best, "reroll": playing.reroll}
    is_offered = game.scripts[move.name].is_offered(pair)
    figures = RollFigures(
        pool="",
        keep=0,
        total=spread(_TOTAL),
        lean={lean: leans.get(lean, Fraction(0)) for lean in LEANS if any(leans)},
        hits={},
        reds={},
        mean=mean(_TOTAL),
        temptation={},
    )
    if answers:
        figures = _with_roll(figures, answers, is_best=bool(aim))
    opposition = _opposed(answers, against, ends, is_best=bool(aim)) if against else None
    return Odds(
        move=move.name,
        strategy=str(playing.strategy),
        inputs=dict(_numbers_given(playing)),
        divider=None if aim and not any(s.is_answered for s in tactics.steps) else playing.divider,
        **figures,
        bands=bands and bands | {band or NO_BAND: p for band, p in spread(_BAND).items()},
        success=mean(_SUCCESS),
        of=spread(asked) if asked else {},
        value=mean(aim) if aim else None,
        opposed=opposition,
        _answers=answers,
        _rules=rules,
        _tactics=tactics,
        _start=playing.start,
        _asked={key: " ".join(text.split()) for key, text in texts.items() if text},
        _changes={track: mean(change) for track, change in changes.items()},
        _assumed=tuple(
            _assumed(
                playing,
                walk.reached,
                is_best=bool(aim),
                is_offered=is_offered,
                is_opposed=bool(against and is_clash),
            )
        ),
    )


def _without_last_puts(playing: Playing) -> Playing:
    """What goes into hands that the move does not look at again has no bearing on its odds."""
    tactics, steps, is_read = playing.cycle[0], list[Tactics](), False
    for own in reversed(tactics.steps):
        effects = tuple(structs.replace(effect, puts=()) for effect in own.move.effects)
        step = own.move if is_read else structs.replace(own.move, effects=effects)
        steps.insert(0, structs.replace(own, move=step))
        keys = (key for expr in (*step.expressions(), *own.expressions()) for key in expr.names)
        is_read |= step.draws or any(key.removeprefix(OTHER).startswith("hand.") for key in keys)
    if not steps:
        return playing
    move = structs.replace(tactics.move, steps=tuple(own.move for own in steps))
    rules = structs.replace(playing.rules, moves=playing.rules.moves | {move.name: move})
    tactics = structs.replace(tactics, move=move, steps=tuple(steps))
    return structs.replace(playing, rules=rules, cycle=(tactics, *playing.cycle[1:]))


def _with_roll(move: RollFigures, answers: Answers, *, is_best: bool) -> RollFigures:
    """The move's figures, with those of its main roll. Best play is not a strategy for one step,
    so under it they are only those that no choice bears on."""
    try:
        roll = roll_figures(answers)
    except budgets.TooBigError:
        return move
    if is_best:
        return move | {"pool": roll["pool"], "keep": roll["keep"], "temptation": roll["temptation"]}
    if answers.now.move.bands:
        return roll | {"total": roll["total"] or move["total"]}
    return roll if roll["hits"] else roll | {"total": move["total"], "mean": move["mean"]}


def _opposed(
    us: Answers | None, against: Playing, ends: list[tuple[Scope, Fraction]], *, is_best: bool
) -> Opposed:
    """Two who make a step at once compare the harm that it does. Others compare their rolls."""
    rules, move = against.rules, against.cycle[0].move
    _, them = main_roll(Walk(Habits([against], 2 if move.other else 1)), against)
    if not (us and them):
        raise UnreadableError(f"{move.title} has no one roll to oppose. Leave out --against.")
    if is_best:
        raise UnreadableError(f"{move.title} has steps, so --against needs a strategy, not --best.")
    words = pool_text(them.now), str(against.strategy)
    harms = (
        key
        for key, track in rules.shown_tracks.items()
        if track.at_max and not track.shared and key in move.tracks_changed
    )
    if us.now.move.by != "both" or (harm := next(harms, None)) is None:
        return opposed(us, them, *words)
    mixture = Mixture[tuple[int, int]]()
    for end, chance in ends:
        blows = end[f"change.{OTHER}{harm}"], end[f"change.{harm}"]
        mixture.put(blows, chance.numerator, chance.denominator)
    both = mixture.weighted()
    dealt, taken = (
        weights.spread(both.by(itemgetter(n)), range(now.keep_count(now.pool.size) + 1))
        for n, now in enumerate((us.now, them.now))
    )
    found = by_margin(both.by(lambda blows: blows[0] - blows[1]), harm, *words)
    return replace(found, dealt=dealt, taken=taken)


def _numbers_given(playing: Playing) -> Iterator[tuple[str, int]]:
    tactics = playing.cycle[0]
    for site, own in zip(sites_of([tactics.move]), tactics.every_step, strict=True):
        given = {key: to.fixed for key, to in own.inputs if isinstance(to, Expr)}
        for one in site.step.inputs:
            if (number := given.get(one.name)) is not None:
                yield full_name(site, one), number


def _is_read(site: Site, one: Input) -> bool:
    """An input that only counts the dice has no part once a pool is given."""
    keys = (key for expr in site.move.expressions() for key in expr.names)
    return any(key.endswith(f"input.{one.name}") for key in keys)


def _assumed(
    playing: Playing, reached: set[int], *, is_best: bool, is_offered: bool, is_opposed: bool
) -> Iterator[str]:
    tactics = playing.cycle[0]
    move = tactics.move
    if not is_offered:
        yield f"{move.title} is not on offer where the tracks and hands start, but is made."
    if any(key.startswith("hand.") for step in move.steps for key in step.pool_reads):
        yield "Hands are as they stand where a story starts."
    every = zip(sites_of([move]), tactics.every_step, strict=True)
    steps = [(site, own) for site, own in every if site.place in reached]
    unset = [
        full_name(site, one)
        for site, own in steps
        for one in own.open_inputs
        if _is_read(site, one)
    ]
    if unset and not is_best:
        yield f"Players leave {listed(unset)} at the default."
    if not is_opposed and any(
        own.move.by != "self" and (not own.half or (is_best and not own.is_answered))
        for _, own in steps
    ):
        how = "play against it" if is_best else "follow the same strategy"
        yield f"Any others who decide a step {how}."
