"""What each answer to a decision is worth, for a player who asks."""

import msgspec
from msgspec import Struct

from splitdice.engine.prompts import FieldValue
from splitdice.engine.state import Seat
from splitdice.service.computers import THINKING_SECONDS
from splitdice.service.service import Service
from splitdice.service.visit import Visit
from splitdice.table.advising import quandary_of


class KeepWorth(Struct, frozen=True):
    """`worth` is what this keep and best play after it come to, or null if that is unlimited."""

    keep: str
    effect: dict[str, int]
    ending: str | None
    worth: float | None
    text: str
    best: bool
    label: str = ""
    answer: str = ""
    inputs: dict[str, FieldValue] = {}
    odds: float | None = None
    """How often best play gives this answer, where it mixes them."""


class KeepAdvice(Struct, frozen=True):
    """`options` has the best first. `measure` is what worth counts: rolls, successes or chance."""

    aim: str
    aims: tuple[str, ...]
    measure: str
    text: str
    options: tuple[KeepWorth, ...]
    about: str = "keep"
    method: str = "solved"
    """Or `simulated`, where it looked ahead. Every `worth` is then null."""
    solving: bool = False
    """Whether the game is still being solved, so that asking again may bring better advice."""


async def advise(
    service: Service, visit: Visit, seat: Seat, prompt: str | None, aim: str | None
) -> KeepAdvice:
    table = visit.table
    quandary = await table.consult(lambda: quandary_of(table.story, seat, prompt))
    asker, job = (table.id, visit.grant.seat), "splitdice.service.weighing:weigh"
    reply = await service.thinkers.run(asker, job, quandary, aim, True, seconds=THINKING_SECONDS)
    return msgspec.json.decode(reply, type=KeepAdvice)
