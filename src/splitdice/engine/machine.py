"""Drive any game: start it, ask what it needs, and apply an answer. All of it is pure."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from msgspec.structs import replace

from splitdice import limits
from splitdice.dice.die import Dice, spelled
from splitdice.dice.typed import read_dice
from splitdice.engine.answers import checked_answer
from splitdice.engine.facts import Fact, Result, terms_told
from splitdice.engine.game import Game
from splitdice.engine.housekeeping import checked_name, housekeeping, new_character
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt, Choose, Form, Keep, Option, Prospect, Throw, Value
from splitdice.engine.state import FIRST_OF_CAST, GM, ONLOOKER, Player, Seat, State
from splitdice.engine.steps.holdings import start_hands
from splitdice.engine.tools.offering import table_tools
from splitdice.errors import IllegalMoveError, LimitError
from splitdice.mechanics.tracking import start_values
from splitdice.text import counted, listed, quoted

_URGENCY = {"due": 0, "open": 1, "side": 2}


class Position(NamedTuple):
    """A state with the game's prompts for it, which are worked out once."""

    game: Game[Any]
    state: State[Any]
    prompts: Sequence[AnyPrompt]

    def offered(self, seat: Seat) -> list[AnyPrompt]:
        """What `seat` may do now, the most pressing first."""
        if not self.state.is_seated(seat):
            return []
        own = [prompt for prompt in self.prompts if prompt.seat == seat and not prompt.barred]
        own.sort(key=lambda prompt: _URGENCY[prompt.urgency])
        return [*own, *housekeeping(self.game, self.state, seat)]

    def tools(self, seat: Seat) -> Iterator[Form]:
        """What `seat` may do besides, which no screen shows until it is asked for."""
        if self.state.is_seated(seat):
            yield from table_tools(self.game, self.state, seat)
            if not self.seats_to_fill:
                yield from self.game.tools(self.state, seat)

    def find(self, seat: Seat, prompt_id: str) -> AnyPrompt:
        """One of a seat's prompts, or the reason that it is not on offer."""
        for prompt in self.prompts:
            if prompt.seat == seat and prompt.id == prompt_id:
                if prompt.barred:
                    raise IllegalMoveError(prompt.barred)
                return prompt
        for prompt in chain(self.offered(seat), self.tools(seat)):
            if prompt.id == prompt_id:
                return prompt
        raise IllegalMoveError(f"{quoted(prompt_id)} is not on offer now. {self.why_idle(seat)}")

    @property
    def due(self) -> list[AnyPrompt]:
        """The prompts that play is waiting for."""
        return [prompt for prompt in self.prompts if prompt.urgency == "due" and not prompt.barred]

    @property
    def seats_to_fill(self) -> int:
        return max(0, self.game.min_players - len(self.state.players))

    @property
    def outcome(self) -> str | None:
        return None if self.seats_to_fill else self.game.outcome(self.state)

    def why_idle(self, seat: Seat) -> str:
        """What stands between `seat` and a move."""
        state = self.state
        if self.seats_to_fill:
            return f"The game needs {counted(self.seats_to_fill, 'more player')}."
        if seat != GM and not set(state.played_by(seat)) & set(state.active):
            known = 1 <= seat <= len(state.players)
            return f"{state.name(seat)} is out of play." if known else "That seat is empty."
        waits = [
            f"{'the GM' if p.actor == GM else state.name(p.actor)} {p.waiting or 'to decide'}"
            for p in self.due
            if seat == GM or not state.is_hidden(p.character)
        ]
        if waits:
            return f"Play is waiting for {listed(waits)}."
        return self.outcome or "Nothing waits on this seat, so the others may go on."


class Aftermath(NamedTuple):
    position: Position
    facts: tuple[Fact, ...]


def start(game: Game[Any]) -> Position:
    """A table with nobody at it yet."""
    rules = game.rules
    state = State(rules.forces, start_values(rules), game.opening(), hands=start_hands(rules))
    return Position(game, state, ())


def position_at(game: Game[Any], state: State[Any]) -> Position:
    return Position(game, state, (*_prompts(game, state),))


def _prompts(game: Game[Any], state: State[Any]) -> Iterable[AnyPrompt]:
    prompts = game.prompts(state) if len(state.players) >= game.min_players else ()
    return (_to_keeper(state, prompt) for prompt in prompts) if state.cast else prompts


def _to_keeper(state: State[Any], prompt: AnyPrompt) -> AnyPrompt:
    if prompt.seat < FIRST_OF_CAST:
        return prompt
    seat = prompt.seat
    return replace(prompt, id=f"{prompt.id}@{seat}", seat=state.keeper(seat), character=seat)


def join(position: Position, name: str) -> Aftermath:
    """Seat a player, with a character of the same name."""
    game, state, _ = position
    if len(state.seats) >= game.max_players:
        raise LimitError(f"The table is full: {game.rules.title} seats {game.max_players}.")
    seat = len(state.players) + 1
    name = checked_name(state, name, seat)
    player = Player(name, new_character(game, name, seat))
    pad = Pad(replace(state, players=(*state.players, player)))
    pad.tell("joined", "{name} joins the table.", seat, kind="table")
    game.arrived(pad, seat)
    return _settled(game, pad)


def apply(position: Position, prompt: AnyPrompt, value: Value) -> Aftermath:
    """Answer one of the position's prompts."""
    pad = Pad(position.state)
    _handle(pad, prompt, checked_answer(prompt, value))
    return _settled(position.game, pad)


def foresee(position: Position, prompt: Choose | Keep, option: Option) -> Iterator[Prospect]:
    """Where an option can leave whoever picks it. No prompt is built and no fact is told."""
    if prompt.foresee:
        ways = prompt.foresee(option)
    else:
        pad = Pad(position.state, unheard=True)
        _handle(pad, prompt, option.key)
        ways = (pad.state,)
    for way in ways:
        yield way if isinstance(way, Prospect) else _prospect(position, way, prompt.actor)


def tried(position: Position, form: Form, value: Value) -> tuple[Prospect, Result | None]:
    """Where an answer would leave whoever gives it, and the last result on the way."""
    pad = Pad(position.state)
    _handle(pad, form, checked_answer(form, value))
    results = (fact.fields.get("result") for fact in reversed(pad.facts))
    last = next((result for result in results if isinstance(result, Result)), None)
    return _prospect(position, pad.state, form.actor), last


def _prospect(position: Position, after: State[Any], actor: Seat) -> Prospect:
    game, before, _ = position
    own = game.standing(after, actor)
    if game.rolls_in_secret or not any(move.other for move in game.rules.moves.values()):
        return own
    seats = (seat for seat in before.known_to(ONLOOKER) if seat != actor)
    moved = (s for s in seats if before.character(s).tracks != after.character(s).tracks)
    return replace(own, others=tuple((seat, game.standing(after, seat)) for seat in moved))


def _handle(pad: Pad[Any], prompt: AnyPrompt, value: Any) -> None:
    told = len(pad.facts)
    match prompt:
        case Throw():
            dice = read_dice(value, prompt.pool) if value else ()
            _tell_throw(pad, prompt, dice)
            prompt.then(pad, dice)
        case Keep():
            prompt.then(pad, read_dice(value, prompt.pool) if value else ())
        case Choose() | Form():
            prompt.then(pad, value)
    if pad.state.cast:
        pad.facts[told:] = [guarded(pad.state, prompt.actor, fact) for fact in pad.facts[told:]]


def guarded(state: State[Any], actor: Seat, fact: Fact) -> Fact:
    """What is told of a hidden character is the GM's alone, and keepers hear for their cast."""
    if state.is_hidden(fact.seat) or (state.is_hidden(actor) and not fact.seat):
        return replace(fact, only=(GM,))
    return replace(fact, only=fact.only and tuple(dict.fromkeys(map(state.keeper, fact.only))))


def _tell_throw(pad: Pad[Any], throw: Throw, dice: Dice) -> None:
    shown = "{dice}" if dice else "no dice"
    wording = f"{{name}} {throw.pool.verb}s {shown}" + (", with {terms}." if throw.terms else ".")
    pad.tell(
        "rolled",
        wording,
        throw.actor,
        kind="roll",
        dice=dice,
        only=throw.only,
        pool=throw.pool,
        terms=terms_told(throw.terms),
    )


def _settled(game: Game[Any], pad: Pad[Any]) -> Aftermath:
    """Take every step that has only one possible answer, since nobody is asked those."""
    forced = 0
    while True:
        prompts = []
        for prompt in _prompts(game, pad.state):
            prompts.append(prompt)
            if prompt.urgency != "due" or prompt.barred:
                continue
            if isinstance(prompt, Form) and prompt.is_a_formality and forced < limits.FORCED_MOVES:
                forced += 1
                _handle(pad, prompt, {})
                break
            if (answer := _only_answer(prompt)) is not None:
                _handle(pad, prompt, answer)
                break
        else:
            return Aftermath(Position(game, pad.state, tuple(prompts)), tuple(pad.facts))


def _only_answer(prompt: AnyPrompt) -> str | None:
    if isinstance(prompt, Keep) and len(prompt.keeps) == 1:
        alike = len(set(prompt.dice)) == 1 or prompt.count in (0, len(prompt.dice))
        return spelled(prompt.keeps[0]) if alike or prompt.listed_only else None
    if isinstance(prompt, Choose):
        keys = [option.key for option in prompt.options if not option.barred]
        return keys[0] if len(keys) == 1 else None
    return None
