"""What a question about a draft assumes, and the strategies and aims that its rules allow."""

from contextlib import suppress
from functools import lru_cache
from math import isclose
from typing import NamedTuple

from splitdice.analysis.design.contests import winning
from splitdice.analysis.design.reach import seats_interact
from splitdice.analysis.roll.playing import How, Playing, parse_playing
from splitdice.analysis.roll.strategies import split_list
from splitdice.analysis.solver.arcs import Arc, arc_in
from splitdice.analysis.solver.best import Best, best_in
from splitdice.analysis.solver.general.match import Match, parse_match
from splitdice.analysis.solver.solo import alone, is_for_two, solvable
from splitdice.errors import LimitError
from splitdice.mechanics.tracking import track_label
from splitdice.rulebook.aims import aims_of, ending_names, own_aim, parse_aim
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.moves import Move
from splitdice.rulebook.rules import Rules
from splitdice.service.sent_rules import house_rules
from splitdice.web.workshop.messages.studies import Assumptions

_MOST_EXPLORED = 300_000
_STRATEGIES = {
    "total": "Highest total",
    "hits": "Most hits",
    "success,red": "Succeed, then favour {red}",
    "success,blue": "Succeed, then favour {blue}",
    "hits,red": "Most hits, then favour {red}",
    "hits,blue": "Most hits, then favour {blue}",
    "total,red": "Highest total, then favour {red}",
    "total,blue": "Highest total, then favour {blue}",
    "red,total": "Always {red}",
    "blue,total": "Always {blue}",
}


class Question(NamedTuple):
    """How one move, or a story of some, is played. It holds only what those moves have use for."""

    moves: tuple[str, ...]
    strategy: str
    inputs: tuple[tuple[str, str], ...]
    reroll: str | None
    is_open: bool = False
    """Whether no cycle was named, so that best play and stories of steps pick the move."""
    aim: str = ""
    """If there is one, its stories are those of best play for it, in place of the strategy."""
    players: int = 1

    @property
    def how(self) -> How:
        return How(
            move=None if self.is_open else self.moves, inputs=dict(self.inputs), reroll=self.reroll
        )

    def playing(self, rules: Rules) -> Playing:
        return parse_playing(rules, self.strategy, **self.how)

    def match(self, rules: Rules, aim: str | None = None) -> Match:
        asked = self._replace(reroll=None) if aim else self
        strategy = None if aim else self.strategy
        return parse_match(rules, strategy, aim, players=self.players, **asked.how)

    def arc(self, rules: Rules) -> Arc:
        if self.aim:
            return self.best(rules, self.aim).arc
        return arc_in(match := self.match(rules), most_states=_most_states(match))

    def best(self, rules: Rules, aim: str) -> Best:
        return best_in(match := self.match(rules, aim), most_states=_most_states(match))

    def is_solvable(self, rules: Rules) -> bool:
        return solvable(self.playing(alone(rules)), self.players)

    def said(self, rules: Rules) -> dict[str, str]:
        """The line of a report's head that says its strategy, as the page's menu words it."""
        if self.aim:
            return {"Strategy": f"best play for {parse_aim(self.aim, rules).text}"}
        return {"Strategy": strategies(rules).get(self.strategy, self.strategy)}


def _seats(rules: Rules) -> int:
    """Two where they fight to the first ending, and otherwise one."""
    are_rivals = any(seats_interact(rules, move) for move in rules.moves.values())
    return 2 if are_rivals and rules.ends == "first" else 1


def may_be_for_two(rules: Rules) -> bool:
    """Whether its stories can be solved for one player or for two, and would differ."""
    has_gm = any(move.has_flow or move.party for move in rules.moves.values())
    return is_for_two(rules) and alone(rules).players.min == 1 < rules.players.max and not has_gm


def _most_states(match: Match) -> int | None:
    """A grid knows its size at once, while any other game finds it out by exploring."""
    return None if match.is_plain else _MOST_EXPLORED


@lru_cache(maxsize=4)
def best_play(source: str, question: Question, aim: str) -> Best:
    """Cached, since stories and their map may both want it."""
    return question.best(alone(house_rules(source)), aim)


def _picks_moves(rules: Rules) -> bool:
    """Whether which move to make is a part of the game, and not of the fiction."""
    return rules.has_steps and len(rules.moves) > 1


def usual_story(rules: Rules, story: Question) -> str:
    """Best play gives way to a typed strategy, and where it cannot be solved."""
    if not _picks_moves(rules):
        return ""
    is_best = story.aim or not story.is_open
    return "The best move each time" if is_best else "The first move on offer"


def _played_well(rules: Rules, source: str, story: Question) -> Question:
    """For the game's own aim. Where that sets no pace, as in Pig alone, for the shortest story."""
    aim = next(iter(aims(rules, story.players)), "")
    if not (aim and story.is_solvable(rules)):
        return story
    with suppress(LimitError):
        value = best_play(source, story, aim).value
        is_certain = aim.startswith("ending:") and value is not None and isclose(value, 1)
        if value is None or (is_certain and len(ending_names(rules)) == story.players == 1):
            aim = "shortest"
        return story._replace(aim=aim)
    return story


def questions(rules: Rules, given: Assumptions) -> tuple[Question, Question]:
    """Those about one roll, and about a whole story. A move that is gone is passed over."""
    move = rules.moves.get(given.move) or rules.move()
    gone = moves_gone(rules, given)
    cycle = [rules.move(n) for n in split_list(given.cycle) if n not in gone]
    usual = list(rules.moves.values()) if rules.has_steps else [rules.move()]

    def question(moves: list[Move]) -> Question:
        names = {one.name for move in moves for one in move.inputs}
        return Question(
            tuple(move.name for move in moves),
            given.typed or (given.strategy if given.strategy in strategies(rules) else "total"),
            tuple((name, text) for name, text in given.inputs.items() if text and name in names),
            given.reroll if given.reroll and any(move.reroll for move in moves) else None,
        )

    players = given.players if given.players and may_be_for_two(rules) else _seats(rules)
    story = question(cycle or usual)._replace(is_open=not cycle, players=players)
    if _picks_moves(rules) and not (cycle or given.typed):
        story = _played_well(rules, given.rules, story)
    return question([move]), story


def moves_gone(rules: Rules, given: Assumptions) -> list[str]:
    """The names in the cycle that are no move of these rules."""
    known = {schema_key(name) for move in rules.moves.values() for name in (move.name, move.title)}
    return [n for n in dict.fromkeys(split_list(given.cycle)) if schema_key(n) not in known]


def strategies(rules: Rules) -> dict[str, str]:
    """The usual ones that suit these rules, each in words."""
    moves = rules.moves.values()
    has_forces = any(
        {"red", "blue"} <= {g.name for g in m.groups if g.count.fixed != 0} for m in moves
    )
    lacking = {
        "hits": not all(move.hit for move in moves),
        "success": not rules.can_succeed,
        **dict.fromkeys(("red", "blue"), not has_forces),
    }
    usual = {
        name: text.format(red=rules.forces.red, blue=rules.forces.blue)
        for name, text in _STRATEGIES.items()
        if not any(map(lacking.get, name.split(",")))
    }
    by_track = {
        f"{end}:change.{key},total": f"{end.capitalize()} {track_label(rules, track)}"
        for track in dict.fromkeys(track for move in moves for track in move.tracks_changed)
        if (key := schema_key(track)).isidentifier()
        and not (has_forces and rules.tracks[track].colour)
        for end in ("most", "least")
    }
    return usual | by_track | {"random": "At random"}


def aims(rules: Rules, players: int) -> dict[str, str]:
    """The game's own comes first. A race that names none is for its ending, or alone for speed."""
    names = aims_of(rules) if ending_names(rules) else []
    own = str(own_aim(rules))
    if names and not rules.aim and rules.ends == "first" and _seats(rules) == 1:
        own = "shortest" if players == 1 else f"ending:{ending_names(rules)[0]}"
    names.sort(key=lambda name: name != own)
    is_fight = names and not rules.aim and players == _seats(rules) == 2
    won = {str(winning(rules)): "winning"} if is_fight else {}
    return won | {name: parse_aim(name, rules).text for name in names}
