"""The split roll, for any rules file: throw, keep, pick an effect, score."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

from msgspec.structs import replace

from splitdice.dice.die import Dice, Pool, spelled
from splitdice.dice.keeps import Reading, offered_keeps, read_keep
from splitdice.engine.game import Game
from splitdice.engine.prompts import AnyPrompt, Choose, Keep, Option, Throw, Urgency
from splitdice.engine.state import Flow, Roll, Seat, State
from splitdice.engine.step import Audience, Step
from splitdice.games.effects import effect_options
from splitdice.mechanics import scoring
from splitdice.rulebook.schema import Effect
from splitdice.text import counted


class SplitGame(Game[Flow]):
    """Anyone may roll whenever the story calls for it. Subclasses change a hook or the order."""

    def prompts(self, state: State[Flow]) -> Iterable[AnyPrompt]:
        for seat in state.active:
            yield from self.roll_prompts(state, seat)

    def roll_prompts(
        self, state: State[Flow], seat: Seat, urgency: Urgency = "open"
    ) -> Iterator[AnyPrompt]:
        """The next step of a seat's roll, which is the throw if it has none under way."""
        roll = state.rolls[seat]
        if roll is None:
            yield self.throw(state, seat, urgency)
        elif roll.keep:
            yield self._effect_choice(state, seat, roll.keep)
        else:
            yield self.keep(state, seat, roll)

    def pool(self, state: State[Flow], seat: Seat) -> Pool:
        return self.rules.dice.pool

    def effects(self, state: State[Flow], seat: Seat, reading: Reading) -> tuple[Effect, ...]:
        return scoring.effects(self.rules, reading)

    def scored(self, step: Step[Flow], seat: Seat, roll: Roll) -> None:
        """The keep has moved the tracks and the dice are off the table."""
        self.check_endings(step, seat)

    def throw(self, state: State[Flow], seat: Seat, urgency: Urgency = "open") -> Throw:
        return _throw(self, seat, urgency, self.pool(state, seat), self.confidants(state, seat))

    def thrown(self, seat: Seat, step: Step[Flow], dice: Dice) -> None:
        step.state = step.state.with_roll(seat, Roll(dice))

    def keep(self, state: State[Flow], seat: Seat, roll: Roll) -> Keep:
        rule = self.rules.dice
        keeps = tuple(dict.fromkeys(roll.pairs)) or offered_keeps(roll.dice, rule.keep, rule.hit)
        return Keep(
            id="keep",
            seat=seat,
            text="Keep one pair" if roll.pairs else f"Keep {counted(rule.keep, 'die', 'dice')}",
            waiting="to keep",
            dice=roll.dice,
            count=rule.keep,
            keeps=keeps,
            listed_only=bool(roll.pairs),
            describe=partial(self.describe, state, seat),
            then=partial(self.kept, seat),
        )

    def kept(self, seat: Seat, step: Step[Flow], keep: Dice) -> None:
        roll = step.state.rolls[seat] or Roll(keep)
        step.state = step.state.with_roll(seat, replace(roll, keep=keep))
        effects = self.effects(step.state, seat, read_keep(keep, self.rules.dice.hit))
        if len(effects) == 1:
            self._score(seat, step, effects[0])

    def result_text(self, state: State[Flow], seat: Seat, keep: Dice) -> str:
        """What a keep comes to, with nothing of its colours: `8, success`."""
        return _result_text(self.describe(state, seat, keep))

    def tell_keep(self, step: Step[Flow], seat: Seat, keep: Dice, effect: Effect) -> None:
        state, name = step.state, step.state.name(seat)
        option, only = self.describe(state, seat, keep), self.confidants(state, seat)
        result = _result_text(option)
        band = self.band(state, seat, read_keep(keep, self.rules.dice.hit))
        flavour = f" {band.text}" if band and band.text else ""
        if only is not None:
            step.tell(f"{name} gets {result}.{flavour}", seat, "keep")
            flavour = ""
        details = [result, option.detail]
        if self.rules.tracks:
            details.append(self.effect_text(state, seat, effect))
        told = f"{name} keeps {spelled(keep)}: {'; '.join(filter(None, details))}.{flavour}"
        step.tell(told, seat, "keep", keep, only)

    def _effect_choice(self, state: State[Flow], seat: Seat, keep: Dice) -> Choose:
        effects = self.effects(state, seat, read_keep(keep, self.rules.dice.hit))
        choices = effect_options(self, state, seat, effects)
        by_key = {option.key: effect for option, effect in choices}
        return Choose(
            id="effect",
            seat=seat,
            text=f"Choose what {spelled(keep)} does",
            # The same words as for the keep, so that waiting gives no secret lean away.
            waiting="to keep",
            follows_keep=True,
            options=tuple(option for option, _ in choices),
            then=lambda step, key: self._score(seat, step, by_key[key]),
        )

    def _score(self, seat: Seat, step: Step[Flow], effect: Effect) -> None:
        roll = step.state.rolls[seat]
        assert roll is not None
        if not step.unheard:
            self.tell_keep(step, seat, roll.keep, effect)
        step.state = step.state.with_roll(seat, None)
        self.change(step, seat, effect)
        self.scored(step, seat, roll)


@lru_cache(maxsize=512)
def _throw(game: SplitGame[Any], seat: Seat, urgency: Urgency, pool: Pool, only: Audience) -> Throw:
    """Cached because every position, previews included, offers one to each idle seat."""
    return Throw(
        id="roll",
        seat=seat,
        text=f"Roll {pool}",
        label="Roll",
        urgency=urgency,
        waiting="to roll",
        pool=pool,
        only=only,
        then=partial(game.thrown, seat),
    )


def _result_text(option: Option) -> str:
    measure = str(option.total) if option.hits is None else counted(option.hits, "hit")
    return f"{measure}, {option.band}" if option.band else measure


class Plain(SplitGame[None]):
    solo_arc = True

    def opening(self) -> None:
        return None
