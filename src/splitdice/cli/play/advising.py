"""`/advise`, which stays on once it has been asked for."""

from contextlib import suppress
from functools import partial

from splitdice.cli.output import plain
from splitdice.cli.play.sitting import Sitting
from splitdice.cli.render import drawing
from splitdice.engine.state import GM
from splitdice.errors import SplitdiceError
from splitdice.store.places import Member
from splitdice.table.advising import quandary_of
from splitdice.table.log import Advice
from splitdice.text import folded

_KEYBOARD = "keyboard"


def advise(sitting: Sitting, aim: str) -> None:
    if folded(aim) in ("on", "off"):
        sitting.table.submit(Advice(allowed=folded(aim) == "on"))
    elif folded(aim) == "stop":
        _remember(sitting, None)
        sitting.screen.say("Advice is put away. /advise brings it back.", "dim")
    else:
        aims = _show(sitting, aim)
        _remember(sitting, aim)
        sitting.screen.say(f"Aims: {', '.join(aims)}. /advise stop puts it away.", "dim")


def resume(sitting: Sitting) -> None:
    """Take up the advice that was wanted when this table was last played in a terminal."""
    member = sitting.places.members(sitting.table.header.id).get(_KEYBOARD)
    _want(sitting, member.advice if member else None)


def _remember(sitting: Sitting, aim: str | None) -> None:
    sitting.places.seat(sitting.table.header.id, Member(_KEYBOARD, GM, advice=aim))
    _want(sitting, aim)


def _want(sitting: Sitting, aim: str | None) -> None:
    sitting.beside_prompts = None if aim is None else partial(_show_if_any, sitting, aim)


def _show_if_any(sitting: Sitting, aim: str) -> None:
    with suppress(SplitdiceError):
        _show(sitting, aim)


def _show(sitting: Sitting, aim: str) -> tuple[str, ...]:
    """Returns the aims that suit the game."""
    hotseat, story = sitting.hotseat, sitting.story
    prompt = hotseat.main_prompt()
    quandary = quandary_of(story, hotseat.seat, prompt.id if prompt else None)

    from splitdice.service.weighing import weigh

    found = weigh(quandary, aim or None, sitting.table.is_hurried)
    rows = [
        (
            plain(one.label, "bold"),
            plain(story.game.shifts(story.state, hotseat.actor, one.effect) if one.effect else ""),
            plain(one.text, "bold" if one.best else ""),
        )
        for one in found.options
        if one.text
    ]
    sitting.screen.show(plain(found.text), drawing.aligned(rows))
    return found.aims
