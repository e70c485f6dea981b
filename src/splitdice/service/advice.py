"""What each answer to a decision is worth, for a player who asks."""

import msgspec
from msgspec import Struct

from splitdice.engine.state import Seat
from splitdice.service.service import Service
from splitdice.service.visit import Visit
from splitdice.table.advising import decision_of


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
    inputs: dict[str, int] = {}


class KeepAdvice(Struct, frozen=True):
    """`options` has the best first. `measure` is what worth counts: rolls, successes or chance."""

    aim: str
    aims: tuple[str, ...]
    measure: str
    text: str
    options: tuple[KeepWorth, ...]
    about: str = "keep"


async def advise(
    service: Service, visit: Visit, seat: Seat, prompt: str | None, aim: str | None
) -> KeepAdvice:
    decision = decision_of(visit.table.story, seat, prompt)
    asker = visit.table.id, visit.grant.seat
    reply = await service.workers.run(asker, "splitdice.service.weighing:weigh", decision, aim)
    return msgspec.json.decode(reply, type=KeepAdvice)
