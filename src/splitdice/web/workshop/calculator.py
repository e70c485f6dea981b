"""The stakes calculator: outcomes, tags and an approach as a ladder with its odds."""

from splitdice import limits
from splitdice.engine.panels import Ladder
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.games.stakes.attempt import Attempt, Outcome, Placement
from splitdice.games.stakes.ladder import ladder
from splitdice.games.stakes.targets import read_target
from splitdice.text import checked, folded, quoted
from splitdice.web.workshop.messages import StakesWish


def stakes_ladder(wish: StakesWish) -> Ladder:
    outcomes: list[Outcome] = []
    placements: dict[str, Placement] = {}
    for given in wish.outcomes:
        name = _named(given.name, "An outcome")
        if given.wandering and given.side == "good":
            raise IllegalMoveError(f"Only a bad outcome can wander, and {quoted(name)} is good.")
        start = None if given.target is None else read_target(str(given.target), given.side).number
        outcomes.append(Outcome(name, given.side, start, given.wandering))
        for tag in given.tags:
            label = _named(tag.name, "A tag")
            if earlier := placements.get(folded(label)):
                raise IllegalMoveError(
                    f"A tag counts once, and {quoted(label)} is already on "
                    f"{quoted(earlier.outcome)}. Remove one of the two."
                )
            placements[folded(label)] = Placement(label, name, tag.helps)
    attempt = Attempt(tuple(outcomes), tuple(placements.values()), wish.approach, wish.tone)
    return ladder(attempt, 4 if wish.dice == "split" else 2)


def _named(text: str, what: str) -> str:
    if not (name := checked(text, what, limits.NAME_LENGTH)):
        raise UnreadableError(f"{what} has no name. Give it one.")
    return name
