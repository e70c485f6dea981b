"""What the first edition's answers did in the saga, where today's do otherwise."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from splitdice.engine.game import Game
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt, Form
from splitdice.engine.state import GM, Seat, State
from splitdice.games.flows.force.challenge import Challenge, Challenges
from splitdice.games.flows.force.clash import Clash
from splitdice.games.flows.force.duellists import Duels
from splitdice.games.flows.force.earning import hold_out
from splitdice.games.flows.force.saga import Saga
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Changes


class _FirstSaga(Saga[Any]):
    def correct_standing(self, pad: Pad[Any], seat: Seat) -> None:
        """A correction redeemed the fallen, as play does."""

    def spent(self, state: State[Any], seat: Seat) -> Changes:
        """The dice of a roll that was never scored came back."""
        return {}


class FirstChallenge(_FirstSaga, Challenge):
    def prompts(self, state: State[Challenges]) -> Iterator[AnyPrompt]:
        return _with_both_offers(super().prompts(state))


class FirstClash(_FirstSaga, Clash):
    def engaged(self, state: State[Duels]) -> Iterable[Seat]:
        """A duellist could make another move while the rival took damage."""
        return ()

    def rout(self, pad: Pad[Duels], squad: Seat) -> None:
        """A squad with no minion left stayed in play."""

    def left(self, pad: Pad[Duels], seat: Seat) -> None:
        """The rival won, whatever damage they had taken."""
        if side := pad.state.flow.sides.get(seat):
            self._end(pad, seat, side.rival)

    def is_at_an_ending(self, state: State[Duels], seat: Seat) -> bool:
        """The next round began, and only then did an ending stop the duel."""
        return False


FIRST_FLOWS: dict[str, Callable[[Rules], Game[Any]]] = {
    "challenge": FirstChallenge,
    "clash": FirstClash,
}


def _with_both_offers(prompts: Iterable[AnyPrompt]) -> Iterator[AnyPrompt]:
    """Today's `offer` was `tempt`, and a second `offer` was of the same die."""
    for prompt in prompts:
        if isinstance(prompt, Form) and prompt.id == "offer":
            yield replace(prompt, id="tempt")
            prompt = replace(prompt, then=_offer_once)
        yield prompt


def _offer_once(pad: Pad[Any], form: dict[str, str]) -> None:
    offered = pad.state.flow.offered
    hold_out(pad, form)
    if offered.get(int(form["who"])):
        pad.update(offered=offered)
        wording = "That is the die already held out. To offer one more, tempt them."
        pad.tell("same-die-offered", wording, GM, kind="table")
