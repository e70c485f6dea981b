"""Plan a simulation, run it, and say what was assumed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from random import Random, SystemRandom
from typing import TYPE_CHECKING, Any, Unpack

from msgspec import structs

from splitdice.analysis.budgets import ROLL_STEPS
from splitdice.analysis.duels.sides import FORTES
from splitdice.analysis.roll.cutting import DIVIDER_TEXTS
from splitdice.analysis.roll.playing import How, Playing, parse_playing
from splitdice.analysis.simulation import duels
from splitdice.analysis.simulation.actions import Routine, read_action
from splitdice.analysis.simulation.estimates import Tallies, mean
from splitdice.analysis.simulation.interpreted import InterpretedStories
from splitdice.analysis.simulation.players import Players, answered_text
from splitdice.analysis.simulation.results import Simulation, estimated
from splitdice.analysis.simulation.solo import SoloStories
from splitdice.analysis.simulation.steps import TABLE_STEPS
from splitdice.analysis.simulation.stories import Stories, UncompiledError
from splitdice.analysis.simulation.tables import TableStories
from splitdice.analysis.solver.general.match import Match, parse_match
from splitdice.analysis.solver.solo import check_solvable
from splitdice.analysis.steps.habits import Habits
from splitdice.analysis.steps.opening import opening_roll
from splitdice.engine.game import Game
from splitdice.errors import IllegalMoveError, LimitError, UnreadableError
from splitdice.games.catalogue import game_for, part_of
from splitdice.games.turns import outcome_of
from splitdice.rulebook.expressions.tree import name
from splitdice.rulebook.moves import OTHER
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.shorthand import notes_on
from splitdice.text import counted, folded, listed

if TYPE_CHECKING:
    from splitdice.analysis.simulation.best_players import BestPlayer

__all__ = [
    "Simulation",
    "can_end",
    "new_seed",
    "simulate_duel",
    "simulate_stories",
]

MOST_ROLLS = 1_000_000
SESSION_ROLLS = 20
"""The length of a story in a game that has no ending."""
_DUEL_ROLLS = 200
_TABLE_STEPS_A_STORY = 100
_COMPILING, _COMPILING_A_STORY = 200_000, 300
"""What may go into compiling a game's steps, before its stories are played one by one instead."""


def simulate_stories(
    rules: Rules,
    strategies: Sequence[str] = ("total",),
    *,
    stories: int | None = None,
    players: int | None = None,
    max_rolls: int | None = None,
    answers: Mapping[str, str] | None = None,
    actions: Sequence[str] = (),
    seed: int | None = None,
    effort: int | None = None,
    others: str | None = None,
    **how: Unpack[How],
) -> Simulation:
    """Play `stories` games, or as many as `effort` allows. Seats take `strategies` in turn, and one
    may be `best:AIM`. With `others`, all but the first `oppose` or `help` its aim."""
    other_dice = how.get("pool") is not None or how.get("keep") is not None
    seats = _seats(game_for(rules), players, len(strategies))
    written = list(islice(cycle(strategies), seats))
    if others not in (None, "oppose", "help"):
        written[1:] = [str(others)] * (seats - 1)
    matches = {
        text: parse_match(rules, aim=text.partition(":")[2], players=seats, others=others, **how)
        for text in dict.fromkeys(written)
        if folded(text).startswith("best:")
    }
    if others and written[0] not in matches:
        raise UnreadableError("Others can only oppose or help an aim. Give the strategy best:AIM.")
    for match in matches.values():
        check_solvable(match.playing, players=seats)
        how["move"] = (
            "|".join(t.move.name for t in match.playing.cycle)
            if match.playing.picks
            else how.get("move")
        )
    parsed = {
        text: matches[text].playing if text in matches else parse_playing(rules, text, **how)
        for text in dict.fromkeys(written)
    }
    playings = [parsed[text] for text in written]
    first = playings[0]
    if other_dice:
        _check_other_dice(rules, first)
    game = game_for(first.rules)
    seed = new_seed() if seed is None else seed
    chance, side_actions = Random(seed), list(map(read_action, actions))
    alone = seats == 1 and not (answers or actions) and _is_solo(first) and not first.has_steps
    alone &= not matches
    is_interpreted = first.has_steps and not any(one.move.has_flow for one in first.cycle)
    is_interpreted |= bool(matches)
    limit = _limit(game, max_rolls, seats, alone=alone or (is_interpreted and seats == 1))
    # The more stories there are to be, the more a table of odds is worth making.
    tabling = min(max(TABLE_STEPS, _TABLE_STEPS_A_STORY * (stories or 0)), ROLL_STEPS)
    source: Stories
    table, notes = None, list[str]()
    if is_interpreted:
        if actions:
            raise UnreadableError(
                "Side actions are not simulated in a game of steps. Leave out --action."
            )
        if answers and matches:
            raise UnreadableError("Best play gives its own answers. Fix an input with --with.")
        if answers:
            playings = [
                parse_playing(rules, text, answers=_of_seat(answers, seat), **how)
                for seat, text in enumerate(written)
            ]
            parsed[written[0]] = playings[0]
            notes += (answered_text(name, text.split("/")) for name, text in answers.items())
        if not any(key.startswith(OTHER) for key in how.get("start") or ()):
            playings = [structs.replace(one, counterpart=one.start) for one in playings]
        habits = Habits(playings, seats, [name("success")])
        aiming = _aiming([matches.get(text) for text in written], habits, chance, others, notes)
        source = InterpretedStories(habits, limit, chance, aiming)
    elif alone:
        source = SoloStories(first, limit, chance, tabling if effort is None else effort)
    else:
        table = Players(playings, answers or {}, chance)
        source = TableStories(game, table, Routine(side_actions, table), seats, first.start, limit)
    sources: list[Stories] = [source]
    if is_interpreted and not matches:
        from splitdice.analysis.simulation.arrays import FormStories

        compiling = max(effort or _COMPILING, _COMPILING_A_STORY * (stories or 0))
        sources.insert(0, FormStories(playings, limit, Random(seed), compiling))
    for source in sources:
        with suppress(UncompiledError):
            tallies = source.run(stories, may_shorten=max_rolls is None, effort=effort)
            break

    if is_interpreted and rules.ends == "first":
        tallies.outcomes = _outcomes(rules, tallies)
    plain = next((parsed[text] for text in written if text not in matches), None)
    assumptions = [
        *notes,
        *(_assumed(plain, source) if plain and not others else _shortening(source)),
    ]
    assumptions += table.assumptions() if table else ()
    if other_dice:
        now = opening_roll(first)
        dice = " ".join(str(how.get("pool") or now.pool).split())
        keeping = (
            f", keeping {now.keep_count(now.pool.size)}"
            if now.move.keep or not first.has_steps
            else ""
        )
        assumptions.append(f"Each roll is {dice}{keeping}.")
    if side_actions:
        in_order = ", then ".join(map(str, side_actions))
        assumptions.append(f"Before each roll, where allowed: {in_order}.")
    elif any(tactics.move.has_side_play for tactics in first.cycle):
        stop = ", and a story stops at its first ending" if alone else ""
        assumptions.append(f"Nobody takes a side action{stop}.")
    names = [f"best:{matches[t].aim}" if t in matches else str(parsed[t].strategy) for t in written]
    names[1:] = [others or one for one in names[1:]]
    return estimated(
        first.rules,
        tallies,
        names,
        seed,
        source.limit,
        assumptions,
        own_result=is_interpreted or _has_result(game),
    )


def _of_seat(answers: Mapping[str, str], seat: int) -> dict[str, str]:
    """Slashes part the answers of the seats, which take them in turn."""
    each = {name: text.split("/") for name, text in answers.items()}
    return {name: parts[seat % len(parts)].strip() for name, parts in each.items()}


def _outcomes(rules: Rules, tallies: Tallies) -> Counter[str]:
    """As a table would say them, where several play until the first ending."""
    found = Counter[str]()
    for endings, count in tallies.casts.items():
        if any(endings) and len(endings) > 1:
            seats = [(f"Seat {seat}", ending) for seat, ending in enumerate(endings, 1)]
            found[outcome_of(rules, seats, rules.forces).removesuffix(".")] += count
    return found


def _aiming(
    matches: list[Match | None],
    habits: Habits,
    chance: Random,
    others: str | None,
    notes: list[str],
) -> "dict[int, BestPlayer]":
    """A player for each seat that has an aim. How they play is added to `notes`."""
    if not any(matches):
        return {}
    from splitdice.analysis.simulation.best_players import BestPlayer

    found: dict[int, BestPlayer] = {}
    for seat, match in enumerate(matches):
        if seat and others:
            found |= (
                {seat: found[0]} if others in ("oppose", "help") and found[0].knows(seat) else {}
            )
        elif match:
            known = (player.solution for player in found.values() if player.solution)
            found[seat] = BestPlayer(match, habits.start, seat, chance, known)
    for player in found.values():
        how = "solved" if player.solution else "not solved but found by looking one move ahead"
        notes.append(f"Best play for {player.match.aim} is {how}. {player.match.note}".strip())
    notes[:] = dict.fromkeys(notes)
    return found


def simulate_duel(
    rules: Rules,
    duellists: Sequence[str | Path],
    *,
    is_best: bool = False,
    stories: int | None = None,
    max_rolls: int | None = None,
    answers: Mapping[str, str] | None = None,
    seed: int | None = None,
) -> Simulation:
    """Who wins between two ready characters or character files, and in how many rounds."""
    if isinstance(duellists, str) or len(duellists) != 2:
        raise UnreadableError("A duel is between two: each a ready character's name, or a file.")
    game, seed = duels.duel_game(rules), new_seed() if seed is None else seed
    files = [duels.duellist(rules, given) for given in duellists]
    limit = _DUEL_ROLLS if max_rolls is None else _limit(game, max_rolls, 2, alone=False)
    source = duels.DuelStories(game, files, answers or {}, limit, Random(seed))
    play = source.play_best() if is_best else duels.HABITS
    tallies = source.run(stories, may_shorten=max_rolls is None)
    fixed = listed(f"{name}={text}" for name, text in (answers or {}).items())
    assumptions = [
        play,
        FORTES,
        *([f"But they declare {fixed}."] if fixed else []),
        *source.left_out,
        *_shortening(source),
    ]
    found = estimated(
        game.rules,
        tallies,
        [duels.BEST if is_best else "total"] * 2,
        seed,
        source.limit,
        assumptions,
        own_result=True,
    )
    return replace(found, rounds=mean(source.rounds) if source.rounds else None)


def new_seed() -> int:
    """One that is short enough to type again."""
    return SystemRandom().randrange(10**9)


def can_end(game: Game[Any]) -> bool:
    """Whether the game has any ending to play to."""
    return _has_result(game) or bool(game.rules.ending_distances)


def _is_solo(playing: Playing) -> bool:
    """Whether one character's story is just these moves, made one after another."""
    return all(
        game_for(part_of(playing.rules, tactics.move.name)).solo_arc for tactics in playing.cycle
    )


def _assumed(playing: Playing, source: Stories) -> Iterator[str]:
    moves = {tactics.move.name: tactics for tactics in playing.cycle}.values()
    steps = [step for tactics in moves for step in tactics.every_step]
    if playing.picks and len(moves) > 1:
        called = "the move that their strategy names, or else " if playing.calls else ""
        order = ", ".join(tactics.move.title for tactics in moves)
        yield f"Players make {called}the first on offer of: {order}."
    elif len(playing.rules.moves) > 1:
        titles = [tactics.move.title for tactics in playing.cycle]
        yield (
            f"The moves come round in the order {', '.join(titles)}."
            if len(moves) > 1
            else f"Every roll is the move {titles[0]}."
        )
    yield from notes_on(playing.cycle[0].move)
    if divider := playing.divider:
        yield f"The divider is {divider}: {DIVIDER_TEXTS[divider]}."
    if any(
        len(effect.ways) > 1
        for tactics in steps
        if not tactics.is_answered
        for effect in tactics.move.effects
    ):
        yield "Among effects that the strategy likes as well, players pick at random."
    if any(tactics.move.reroll and not tactics.reroll for tactics in steps):
        yield "Nobody takes a reroll that --reroll does not ask for."
    plain = (tactics for tactics in steps if not tactics.move.has_side_play)
    if unset := dict.fromkeys(one.name for tactics in plain for one in tactics.open_inputs):
        yield f"Players leave {listed(unset)} at the default."
    yield from _shortening(source)
    if any(chooser.guessed for chooser in source.choosers):
        yield (
            "Some rolls had too many options to weigh. There, players take the best that they find "
            "by trying the highest and lowest dice and then swapping some."
        )


def _shortening(source: Stories) -> Iterator[str]:
    if source.shortened:
        yield (
            f"To answer quickly, stories were stopped at roll {source.limit:,}. Those counted as "
            "never ending may only be longer than that: --max-rolls follows them further."
        )


def _check_other_dice(rules: Rules, playing: Playing) -> None:
    """`rules` are as they were written."""
    move = rules.moves[playing.cycle[0].move.name]
    borrowed = move.name in rules.used and not (playing.has_steps or _is_solo(playing))
    pools = (key for step in move.steps for key in step.pool_reads)
    if borrowed or playing.rollers > 1 or any(key.startswith("hand.") for key in pools):
        raise UnreadableError(f"{rules.title} makes its own pools. Leave out --pool and --keep.")


def _has_result(game: Game[Any]) -> bool:
    return type(game).outcome is not Game.outcome


def _seats(game: Game[Any], players: int | None, strategies: int) -> int:
    title, fewest, most = game.rules.title, game.min_players, game.max_players
    if game.own_odds:
        raise IllegalMoveError(
            f"{title} is one roll against targets, which is solved exactly. "
            f"Use {game.own_odds.split()[0]} for its odds, such as: {game.own_odds}"
        )
    seats = min(max(fewest, strategies), most) if players is None else players
    if not fewest <= seats <= most:
        span = f"{fewest} to {most} players" if fewest < most else counted(most, "player")
        raise IllegalMoveError(f"{title} takes {span}, not {seats:,}.")
    if not 1 <= strategies <= seats:
        raise UnreadableError(
            f"That is {counted(strategies, 'strategy', 'strategies')} for "
            f"{counted(seats, 'player')}. Give one for all, or one for each."
        )
    return seats


def _limit(game: Game[Any], max_rolls: int | None, seats: int, *, alone: bool) -> int:
    if max_rolls is not None:
        if not 1 <= max_rolls <= MOST_ROLLS:
            raise LimitError(
                f"A story can stop after 1 to {MOST_ROLLS:,} rolls, not {max_rolls:,}."
            )
        return max_rolls
    if not can_end(game):
        return SESSION_ROLLS
    ample = 10 * max(game.rules.ending_distances, default=0)
    return min(MOST_ROLLS, max(10_000, ample)) if alone else seats * max(500, ample)
