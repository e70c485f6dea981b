"""Format 1: one roll of one shape. It is read as format 2, with a single move named `roll`."""

from collections.abc import Iterator
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from splitdice import limits
from splitdice.dice.leans import Lean
from splitdice.errors import RulesError
from splitdice.rulebook.fitting import Fitter
from splitdice.rulebook.format2 import BandRule, EffectRule, GroupRule, MoveRule
from splitdice.rulebook.schema import Changes, Force, GameFile, Line, Name, Positive, about
from splitdice.text import folded, unknown

MOVE = "roll"
Count: TypeAlias = Annotated[int, Meta(ge=0, le=limits.DICE)]


class DiceRule(Struct, frozen=True):
    """What is rolled and how much is kept."""

    red: Annotated[Count, about("Red dice in a roll.")] = 2
    blue: Annotated[Count, about("Blue dice in a roll.")] = 2
    plain: Annotated[Count, about("Dice of no colour, rolled instead of red and blue.")] = 0
    sides: Annotated[int, Meta(ge=2, le=limits.SIDES), about("Faces on each die.")] = 6
    keep: Annotated[Positive, about("Dice kept. Only a keep of two has a lean.")] = 2
    hit: Annotated[
        Positive | None, about("A kept face this high is a hit, and bands then read hits.")
    ] = None


class TotalBand(Struct, frozen=True):
    """What a range of totals means."""

    name: Annotated[Name, about("Its name.")]
    low: Annotated[int, about("Its lowest total; else just above the band before.")] = field(
        name="from", default=-limits.NUMBER
    )
    high: Annotated[int, about("Its highest total; else just below the next band.")] = field(
        name="to", default=limits.NUMBER
    )
    success: Annotated[bool, about("Whether it counts as a success.")] = False
    text: Annotated[Line, about("What it means in the story.")] = ""


class Format1(GameFile, frozen=True, kw_only=True):
    """A game of one roll. Wherever a number is due, "$name" or "-$name" stands for a setting."""

    dice: Annotated[DiceRule, about("The roll.")] = DiceRule()
    score: Annotated[
        dict[Lean, Changes | tuple[Changes, ...]],
        about("Each lean's changes to tracks. A list is the player's choice."),
    ] = {}
    per_die: Annotated[dict[Force, Changes], about("Changes for each kept die of a colour.")] = {}
    per_pip: Annotated[dict[Force, Changes], about("Changes for each kept pip of a colour.")] = {}
    per_hit: Annotated[dict[Force, Changes], about("Changes for each kept hit of a colour.")] = {}
    bands: Annotated[tuple[TotalBand, ...], about("What totals mean.")] = ()
    leans: Annotated[dict[Lean, Line], about("What each lean means in the story.")] = {}
    lookup: Annotated[dict[Name, dict[int, Line]], about("Named tables read by total.")] = {}


def as_move(file: Format1, fitter: Fitter) -> MoveRule:
    """The file's roll, as format 2 would write it."""
    for key, problem in _mistakes(file):
        fitter.refuse(key, problem)
    rule = file.dice
    counts = {"plain": rule.plain} if rule.plain else {"blue": rule.blue, "red": rule.red}
    counted = [
        EffectRule(change={t: f"{n} * {amount.format(force)}" for t, n in changes.items()})
        for table, amount in counted_amounts(rule.hit, rule.sides).items()
        for force, changes in getattr(file, table).items()
        if force in counts and changes
    ]
    return MoveRule(
        dice={name: GroupRule(count=count, sides=rule.sides) for name, count in counts.items()},
        keep=rule.keep,
        hit=rule.hit,
        bands=tuple(
            BandRule(
                band.name,
                low=None if band.low == -limits.NUMBER else band.low,
                high=None if band.high == limits.NUMBER else band.high,
                success=band.success,
                text=band.text,
            )
            for band in file.bands
        ),
        effects=tuple(counted),
        score=dict(file.score),  # type: ignore[arg-type]  # Numbers are formulas too.
        leans=file.leans,
        lookup=file.lookup,
    )


def counted_amounts(hit: int | str | None, sides: int | str) -> dict[str, str]:
    """What each of these tables counts, as an expression with `{}` for the force."""
    return {
        "per_die": "count(dice.{})",
        "per_pip": "sum(dice.{})",
        "per_hit": f"count(dice.{{}}, {hit}, {sides})",
    }


def closed(bands: tuple[TotalBand, ...], fitter: Fitter) -> tuple[TotalBand, ...]:
    """The bands from low to high, each open end stopped where its neighbour begins."""
    listing = list(enumerate(bands, 1))
    # An open end meets the band listed beside it, so the file's own order is tried first.
    orders = [listing, listing[::-1], sorted(listing, key=lambda entry: _written_end(entry[1]))]
    refusals = []
    for order in orders:
        try:
            return _closed_in_order(order, fitter)
        except RulesError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _closed_in_order(listing: list[tuple[int, TotalBand]], fitter: Fitter) -> tuple[TotalBand, ...]:
    found: list[TotalBand] = []
    for place, (number, band) in enumerate(listing):
        key = f"bands[{number}]"
        if band.low > band.high:
            fitter.refuse(key, f"It runs from {band.low} down to {band.high}. Swap the two.")
        if band.low == -limits.NUMBER and found:
            band = replace(band, low=found[-1].high + 1)
        if band.high == limits.NUMBER and place + 1 < len(listing):
            following = listing[place + 1][1]
            if following.low <= band.low:
                fitter.refuse(f"{key}.to", "This key is missing. Say where the band stops.")
            band = replace(band, high=following.low - 1)
        for other in found:
            if band.low <= other.high and other.low <= band.high:
                shared = max(band.low, other.low)
                problem = f"{band.name} and {other.name} both hold {shared}. Give it to one band."
                fitter.refuse(key, problem)
        if band.low > band.high:
            fitter.refuse(f"{key}.from", "This key is missing. Say where the band starts.")
        found.append(band)
    return tuple(sorted(found, key=lambda band: band.low))


def _written_end(band: TotalBand) -> int:
    return band.high if band.low == -limits.NUMBER else band.low


def _mistakes(file: Format1) -> Iterator[tuple[str, str]]:
    dice = file.dice
    size = dice.red + dice.blue + dice.plain
    if size > limits.DICE:
        yield "dice", f"That is {size} dice a roll, and the limit is {limits.DICE}."
    if dice.plain and size != dice.plain:
        yield "dice.plain", "Plain dice do not mix with colours. Set red and blue to 0."
    if dice.keep > size:
        yield "dice", f"A keep of {dice.keep} needs more than {size} dice. Roll more."
    if dice.hit and dice.hit > dice.sides:
        yield "dice.hit", f"No face reaches {dice.hit}. Use 1 to {dice.sides}."
    if file.per_hit and not dice.hit:
        yield "per_hit", "Nothing is a hit yet. Add a line such as hit = 4 under [dice]."
    if file.score and (dice.keep != 2 or dice.plain):
        yield "score", "Only a keep of two coloured dice has a lean. Use per_die or per_pip."
    tracks = {folded(name) for name in file.tracks}
    for table in ("per_die", "per_pip", "per_hit"):
        for force, changes in getattr(file, table).items():
            for name in changes:
                if folded(name) not in tracks:
                    yield f"{table}.{force}.{name}", unknown("track", name, file.tracks)
