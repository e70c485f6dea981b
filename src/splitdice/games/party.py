"""A move that the GM rolls, and that any player decides for the whole party."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt, Choose, Keep, Throw, Urgency
from splitdice.engine.state import GM, Seat, State
from splitdice.games.plain import Plain
from splitdice.games.rolling import result_of
from splitdice.games.stepping.running import Inputs
from splitdice.mechanics.reading import Reading
from splitdice.rulebook.schema import Changes


class PartyRoll(Plain):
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
