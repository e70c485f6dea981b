"""Making a character, a foe or a squad, and spending training on a Forte."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.game import Game
from splitdice.engine.housekeeping import checked_name, side_action
from splitdice.engine.pad import Pad
from splitdice.engine.panels import Notebook
from splitdice.engine.prompts import AnyPrompt, Choose, Cost, Form, Number, Option, Pick, Text
from splitdice.engine.sheets import with_field
from splitdice.engine.state import GM, Seat, State
from splitdice.engine.tools.cast import add_character
from splitdice.engine.tools.forms import Values, name_field
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.games.flows.force.fortes import Sheet, write
from splitdice.games.flows.force.targets import RANKS
from splitdice.rulebook.schema import Entry
from splitdice.text import folded

Stage = Literal["basics", "picks", "done"]
PICKS = 4
TECHNIQUE_POINTS = 5
TRAINING_COST = 4
_GOOD = RANKS["good"]
_BASICS = {
    "past": ("Past", "Past: what were you before?"),
    "motivation": ("Motivation", "Motivation: what drives you?"),
    "signature": ("Signature", "Signature Forte: what are you known for?"),
}
_MOST_MINIONS = 100


class Making:
    """It keeps `making` and `trained` in the flow's state."""

    def __init__(self, game: Game[Any]) -> None:
        self._game, self._rules = game, game.rules

    def question(self, state: State[Any], seat: Seat) -> AnyPrompt | None:
        """The next step for a player's character that is still to be made."""
        stage, sheet = state.flow.making.get(seat), Sheet(self._rules, state, seat)
        if stage == "picks":
            return self._picks(seat, sheet)
        if stage == "done" or sheet.entries("fortes") or state.keeper(seat) == GM:
            return None
        return self._basics(state, seat) if stage == "basics" else self._origin(seat)

    def side_actions(self, state: State[Any], seat: Seat) -> Iterator[Form]:
        sheet = Sheet(self._rules, state, seat)
        if not sheet.entries("fortes") and state.flow.making.get(seat) == "done":
            yield side_action("create", seat, "Make your character", partial(_start_over, seat))
        points = self._game.value(state, seat, "training")
        rising = [one for one in sheet.entries("fortes") if one.rank != sheet.ranks[-1]]
        options = [
            Option(f"forte:{one.name}", one.name, f"to {sheet.rank_name(sheet.height(one) + 1)}")
            for one in rising
        ]
        training = side_action(
            "train",
            seat,
            f"Spend {TRAINING_COST} training",
            partial(self._trained, seat),
            Pick(
                id="forte",
                label="Raise",
                options=(*options, Option("new", "A new Forte")),
                default="new",
            ),
            Text(id="name", label="The new Forte's name", default="", limit=limits.NAME_LENGTH),
            barred=(
                f"That takes {TRAINING_COST} training points." if points < TRAINING_COST else ""
            ),
        )
        yield replace(training, is_tactic=True)

    def foe_form(self) -> Form:
        squad = Number(id="squad", label="Minions, if it is a squad", default=0, max=_MOST_MINIONS)
        return side_action(
            "foe",
            GM,
            "Add a foe",
            self._add_foe,
            name_field(),
            Text(
                id="fortes", label="Fortes (Good unless you say): Armour, Cruel Expert", default=""
            ),
            *([squad] if "squad" in self._rules.sheet else []),
        )

    def budget(self, state: State[Any], seat: Seat) -> Iterator[Notebook]:
        """What a player's sheet has used. The table may go past it."""
        sheet = Sheet(self._rules, state, seat)
        fortes = sheet.entries("fortes")
        if not fortes or state.keeper(seat) == GM:
            return
        bought = sum(_picks_for(sheet, one) for one in fortes)
        picks = max(0, bought - len(_BASICS) - (state.flow.trained.get(seat) or 0))
        points = sum(_price(one.name, fortes) for one in sheet.entries("techniques"))
        used = f"{picks} of {PICKS} picks, {points} of {TECHNIQUE_POINTS} Technique points"
        yield Notebook("Made with", ((used,),))

    def _origin(self, seat: Seat) -> Choose:
        ready = (
            Option(f"ready:{name}", name, _forte_names(sheet.get("fortes")))
            for name, sheet in self._rules.ready.items()
            if "foible" in sheet
        )
        own = Option("own", "Make my own", "two short forms")
        later = Option("later", "Later", "play with no Fortes for now", ("skip", "pass"))
        return Choose(
            id="origin",
            seat=seat,
            text="Who are you? Take a ready character, or make your own",
            waiting="to make a character",
            blind=True,
            deed="character",
            options=(*ready, own, later),
            then=partial(self._chose, seat),
        )

    def _chose(self, seat: Seat, pad: Pad[Any], key: str) -> None:
        _move_to(pad, seat, "basics" if key == "own" else "done")
        if name := key.partition(":")[2]:
            for field, value in self._rules.ready[name].items():
                pad.state = with_field(self._rules, pad.state, seat, field, value)
            self._tell_made(pad, seat)

    def _basics(self, state: State[Any], seat: Seat) -> Form:
        asked = {key: label for key, (_, label) in _BASICS.items()}
        asked["foible"] = "Foible: what gets you into trouble?"
        texts = (
            Text(id=key, label=asked[key], default="", limit=limits.NAME_LENGTH) for key in asked
        )
        return Form(
            id="basics",
            seat=seat,
            text="Three Fortes at Good, and a Foible",
            label="Next",
            waiting="to make a character",
            deed="character",
            fields=(name_field(default=state.name(seat)), *texts),
            then=partial(self._begun, seat),
        )

    def _begun(self, seat: Seat, pad: Pad[Any], form: Values) -> None:
        before, name = pad.state.name(seat), checked_name(pad.state, form["name"], seat)
        pad.state = pad.state.with_character(seat, name=name)
        if name != before:
            pad.tell("renamed", "{before} is now called {name}.", seat, kind="table", before=before)
        marks = bool(self._rules.sheet["fortes"].tick)
        fortes = (
            Entry(form[key] or usual, _GOOD, marks and key == "signature")
            for key, (usual, _) in _BASICS.items()
        )
        write(self._rules, pad, seat, "fortes", tuple(fortes))
        write(self._rules, pad, seat, "foible", form["foible"])
        _move_to(pad, seat, "picks")

    def _picks(self, seat: Seat, sheet: Sheet) -> Form:
        fortes = sheet.entries("fortes")
        ranks = (
            Pick(
                id=f"rank{n}",
                label=forte.name,
                options=tuple(
                    Option(str(sheet.ranks[height]), sheet.rank_name(height), words=(f"+{spent}",))
                    for spent, height in enumerate(range(sheet.height(forte), len(sheet.ranks)))
                ),
                default=str(sheet.ranks[sheet.height(forte)]),
                cost=Cost("picks", PICKS, _rises(sheet, forte)),
            )
            for n, forte in enumerate(fortes, 1)
        )
        signature = next((one.name for one in fortes if one.ticked), "")
        new = Cost("picks", PICKS, self._new_forte_prices(sheet))
        others = "Other Techniques: 2 if tied, as in Feint (Blade), or else 3"
        return Form(
            id="picks",
            seat=seat,
            text=f"Spend {PICKS} picks, on a rank or a new Forte each, "
            f"and {TECHNIQUE_POINTS} points on Techniques",
            label="Done",
            waiting="to make a character",
            deed="character",
            stake=fortes,
            fields=(
                *ranks,
                Text(id="new", label="New Fortes, with commas between", default="", cost=new),
                *(
                    [Text(id="tied", label=f"Techniques of {signature}, 1 point each", default="")]
                    if signature
                    else []
                ),
                Text(id="others", label=others, default=""),
            ),
            then=partial(self._picked, seat, fortes, signature),
        )

    def _new_forte_prices(self, sheet: Sheet) -> dict[str, int]:
        """By how its name ends, since a rank may be typed there."""
        prices: dict[str, int] = {}
        for name, rank in self._rules.sheet["fortes"].ranks.items():
            price = _picks_for(sheet, Entry("", rank))
            prices |= {f" {name.lower()}": price, f" ({name.lower()})": price}
        return prices | {"": 1}

    def _picked(
        self, seat: Seat, fortes: tuple[Entry, ...], signature: str, pad: Pad[Any], form: Values
    ) -> None:
        raised = [replace(one, rank=int(form[f"rank{n}"])) for n, one in enumerate(fortes, 1)]
        write(self._rules, pad, seat, "fortes", (*raised, *self._typed_fortes(form["new"])))
        names = [f"{name} ({signature})" for name in _parts(form.get("tied", ""))]
        write(
            self._rules, pad, seat, "techniques", tuple(map(Entry, names + _parts(form["others"])))
        )
        _move_to(pad, seat, "done")
        self._tell_made(pad, seat)

    def _typed_fortes(self, text: str) -> Iterator[Entry]:
        ranks = {folded(name): rank for name, rank in self._rules.sheet["fortes"].ranks.items()}
        for part in _parts(text):
            name, _, last = part.rpartition(" ")
            rank = ranks.get(folded(last.strip("()"))) if name else None
            yield Entry(part, _GOOD) if rank is None else Entry(name, rank)

    def _add_foe(self, pad: Pad[Any], form: Values) -> None:
        seat = add_character(self._game, pad, GM, form["name"])
        fortes, squad = tuple(self._typed_fortes(form["fortes"])), form.get("squad", 0)
        if squad and len(fortes) > 1:
            raise IllegalMoveError(
                "A squad has one rank. Give it one Forte, such as Guards Average."
            )
        write(self._rules, pad, seat, "fortes", fortes)
        write(self._rules, pad, seat, "squad", squad)

    def _trained(self, seat: Seat, pad: Pad[Any], form: Values) -> None:
        sheet = Sheet(self._rules, pad.state, seat)
        fortes = {one.name: one for one in sheet.entries("fortes")}
        if (form["forte"] == "new") != bool(form["name"]):
            raise UnreadableError("Pick a Forte to raise, or else name a new one.")
        if form["name"]:
            learnt = Entry(form["name"], _GOOD)
            entries = (*fortes.values(), learnt)
        else:
            old = fortes[form["forte"].partition(":")[2]]
            learnt = replace(old, rank=sheet.ranks[sheet.height(old) + 1])
            entries = tuple((fortes | {old.name: learnt}).values())
        write(self._rules, pad, seat, "fortes", entries)
        self._game.change(pad, seat, {"training": -TRAINING_COST})
        trained = pad.state.flow.trained
        pad.update(trained=trained.put(seat, (trained.get(seat) or 0) + 1))
        rank = sheet.rank_name(sheet.height(learnt))
        pad.tell(
            "trained",
            "{name} trains, and {forte} is now {rank}.",
            seat,
            forte=learnt.name,
            rank=rank,
        )

    def _tell_made(self, pad: Pad[Any], seat: Seat) -> None:
        sheet = Sheet(self._rules, pad.state, seat)
        fortes = ", ".join(f"{name} ({sheet.rank_name(n)})" for name, n in sheet.heights.items())
        pad.tell("character-made", "{name} is ready: {fortes}.", seat, fortes=fortes)


def _move_to(pad: Pad[Any], seat: Seat, stage: Stage) -> None:
    pad.update(making=pad.state.flow.making.put(seat, stage))


def _start_over(seat: Seat, pad: Pad[Any], _: object) -> None:
    pad.update(making=pad.state.flow.making.drop(seat))


def _parts(text: str) -> list[str]:
    return [part.strip() for part in text.replace(";", ",").split(",") if part.strip()]


def _forte_names(fortes: object) -> str:
    return ", ".join(one.name for one in fortes) if isinstance(fortes, tuple) else ""


def _picks_for(sheet: Sheet, forte: Entry) -> int:
    return max(0, sheet.height(forte) - sheet.height(Entry("", _GOOD)) + 1)


def _rises(sheet: Sheet, forte: Entry) -> dict[str, int]:
    return {str(rank): n for n, rank in enumerate(sheet.ranks[sheet.height(forte) :])}


def _price(technique: str, fortes: tuple[Entry, ...]) -> int:
    """A Technique is tied to the Forte that its name ends with, in brackets."""
    tied = [one for one in fortes if folded(technique).endswith(folded(f"({one.name})"))]
    return 3 if not tied else 1 if tied[0].ticked else 2
