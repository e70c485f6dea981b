"""A move that the GM rolls, and that any player decides for the whole party."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt, Choose, Foreseen, Keep, Throw, Urgency
from splitdice.engine.state import GM, Roll, Seat, State
from splitdice.games.plain import Plain
from splitdice.games.rolling import result_of
from splitdice.games.stepping.running import Frozen, Inputs
from splitdice.mechanics.reading import Reading
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Changes


class PartyRoll(Plain):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._prospects = lru_cache(64)(self._prospect)

    def prospect(
        self, state: State[Inputs], seat: Seat, roll: Roll, reading: Reading, changes: Changes
    ) -> Foreseen:
        """Cached because every player is shown the same options."""
        return self._prospects(state, seat, roll, reading, (*changes.items(),))

    def _prospect(
        self, state: State[Inputs], seat: Seat, roll: Roll, reading: Reading, changes: Frozen
    ) -> Foreseen:
        return super().prospect(state, seat, roll, reading, dict(changes))

    def movers(self, state: State[Inputs]) -> Iterable[Seat]:
        return [GM] if state.active else []

    def roll_prompts(
        self, state: State[Inputs], seat: Seat, urgency: Urgency = "open"
    ) -> Iterator[AnyPrompt]:
        for prompt in super().roll_prompts(state, seat, urgency):
            if not isinstance(prompt, Keep | Choose):
                yield prompt
                continue
            text, waiting = f"{prompt.text} for the party", f"{prompt.waiting} for the party"
            for player in state.active:
                yield replace(prompt, seat=player, text=text, waiting=waiting, for_party=True)

    def throw(self, state: State[Inputs], seat: Seat, urgency: Urgency = "open") -> Throw:
        throw = super().throw(state, seat, urgency)
        text = f"{self.move.text} {throw.text}".strip()
        return replace(throw, text=text, label=f"{throw.label} for the party")

    def tell_keep(self, pad: Pad[Inputs], seat: Seat, reading: Reading, changes: Changes) -> None:
        pad.tell(
            "party-kept",
            "The party keeps {dice}: {result}; {changes}. {story}",
            kind="keep",
            dice=reading.keep,
            result=result_of(reading),
            changes=self.shifts(pad.state, seat, self.shown(pad.state, seat, changes)),
            story=" ".join(reading.texts),
        )

    def moved(self, pad: Pad[Inputs], seat: Seat, reading: Reading | None) -> None:
        super().moved(pad, seat, reading)
        self.check_endings(pad, GM)
