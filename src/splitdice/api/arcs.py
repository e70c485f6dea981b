"""Whole stories, solved: their endings and lengths, best play and advice."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from splitdice.analysis.solver.advice import Advice, advice_at, advice_for
from splitdice.analysis.solver.advising.typed import typed_decision
from splitdice.analysis.solver.arcs import Arc, arc_in
from splitdice.analysis.solver.best import Best, best_in
from splitdice.analysis.solver.earning import Rates
from splitdice.analysis.solver.general.match import parse_match
from splitdice.analysis.solver.solo import alone, check_solvable
from splitdice.analysis.solver.solving import explored
from splitdice.analysis.steps.habits import Habits
from splitdice.api.game import Game, rules_of
from splitdice.errors import UnreadableError
from splitdice.rulebook.aims import own_aim
from splitdice.rulebook.expressions.tree import name


def arc(
    game: Game | str | Path,
    strategy: str = "total",
    *,
    start: Mapping[str, int] | None = None,
    exact: bool = False,
    move: str | Sequence[str] | None = None,
    inputs: Mapping[str, int | str] | None = None,
    reroll: str | None = None,
    pool: str | None = None,
    keep: int | None = None,
    divider: str | None = None,
    earn: Rates | None = None,
    players: int = 1,
    others: str | None = None,
) -> Arc:
    """How the first seat's story goes under `strategy`, from the track values in `start`.

    `move` is a move or a cycle of them, and `earn` is what tracks gain after each roll, on
    average. Any other `players` follow `strategy` too, or `others`. The rest are as for `odds`.

    >>> story = arc("mutant-angst", exact=True)
    >>> print(story.endings["red"], story.never, story.rolls)
    1/2 0 75
    >>> story.lengths.low, story.lengths.median, story.lengths.high
    (20, 57, 155)
    >>> print(arc("mutant-angst", start={"allegiance": 6}, exact=True).endings["blue"])
    4/5
    >>> spender = arc("force-dice", inputs={"light": "light_dice"}, earn={"light_dice": "1/4"})
    >>> list(spender.endings)
    ['light']
    """
    match = parse_match(
        rules_of(game),
        strategy,
        players=players,
        others=others,
        earn=earn,
        move=move,
        inputs=inputs,
        start=start,
        reroll=reroll,
        pool=pool,
        keep=keep,
        divider=divider,
    )
    return arc_in(match, exact=exact)


def best(
    game: Game | str | Path,
    aim: str,
    *,
    start: Mapping[str, int] | None = None,
    exact: bool = False,
    move: str | Sequence[str] | None = None,
    inputs: Mapping[str, int | str] | None = None,
    pool: str | None = None,
    keep: int | None = None,
    divider: str | None = None,
    earn: Rates | None = None,
    players: int = 1,
    others: str | None = None,
) -> Best:
    """Best play for `aim`: `longest`, `shortest`, `successes`, `ending:NAME` or `end:EXPR`.

    It decides the move, among all or among `move="a|b"`, and then keeps, slots, alternatives,
    rerolls, and the chosen inputs that `inputs` leaves open. Any other `players`, and the GM,
    `oppose` it, unless `others` is `help` or a strategy.

    >>> longest = best("fight-the-machine", "longest")
    >>> round(longest.value, 3), longest.arc.lengths.median
    (18.617, 19)
    >>> longest.policy.order({"red": 9, "blue": 2})[0].text
    'blue-high (+1 Attachment)'
    >>> best("mutant-angst", "longest").value is None
    True
    """
    match = parse_match(
        rules_of(game),
        aim=aim,
        players=players,
        others=others,
        earn=earn,
        move=move,
        inputs=inputs,
        start=start,
        pool=pool,
        keep=keep,
        divider=divider,
    )
    return best_in(match, exact=exact)


def advise(
    game: Game | str | Path,
    dice: str | None = None,
    aim: str | None = None,
    *,
    start: Mapping[str, int] | None = None,
    exact: bool = False,
    move: str | Sequence[str] | None = None,
    inputs: Mapping[str, int | str] | None = None,
    rerolls: int = 0,
    divider: str | None = None,
    earn: Rates | None = None,
    players: int = 1,
    others: str | None = None,
) -> Advice:
    """What each thing to do with `dice` is worth, after so many `rerolls`. Without dice, it weighs
    the moves, or the chosen inputs. The aim is the game's own, unless one is given.

    >>> advise("fight-the-machine", "B2 B3 R3 R5", "successes", start={"red": 6}).text
    'For the most successes, keep B3 R5: 8.14 successes.'
    >>> [str(die) for die in advise("classic", "B1 B2 R5 R6", start={"red": 9}).options[0].keep]
    ['B1', 'B2']
    >>> advise("force-dice", aim="ending:light", start={"force": 4}).options[0].inputs
    {'light': 2, 'dark': 0}
    """
    written = rules_of(game)
    rules = alone(written) if players == 1 else written
    match = parse_match(
        rules,
        aim=aim or str(own_aim(rules)),
        players=players,
        others=others,
        earn=earn,
        move=move,
        inputs=inputs,
        start=start,
        divider=divider,
    )
    check_solvable(playing := match.playing, players=players)
    if match.is_plain:
        decision = typed_decision(playing, dice, rerolls)
        return advice_for(decision, playing, aim, exact=exact, earn=earn)
    from splitdice.analysis.solver.advising.choices import typed_choice, typed_hands
    from splitdice.analysis.solver.advising.company import worth_in_company

    asked = [name("success")] if rules.can_succeed else []
    if held := typed_hands(playing, dice):
        if players > 1:
            raise UnreadableError("Dice that were passed on are for one. Leave out --players.")
        habits, solution = Habits([playing], 2, asked), explored(match)
        worth = worth_in_company(solution, habits, exact=exact)
        at, choice = typed_choice(habits, None, hands=held.hands)
        found = replace(advice_at(solution, at, choice, worth, exact=exact), dice=held.dice)
    else:
        at, choice = typed_choice(Habits([playing], players, asked), dice, rerolls)
        found = advice_at(explored(match), at, choice, exact=exact)
    is_lone = held or rules is not written
    return replace(found, note="Later moves are weighed as made alone.") if is_lone else found
