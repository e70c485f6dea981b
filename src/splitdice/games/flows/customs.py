"""First Contact: each stated action discovers a custom, and breaking one is an offence."""

from collections.abc import Iterator
from functools import lru_cache, partial

from msgspec import Struct
from msgspec.structs import replace

from splitdice.engine.by_seat import BySeat
from splitdice.engine.housekeeping import side_action
from splitdice.engine.pad import Pad
from splitdice.engine.panels import Notebook, Panel
from splitdice.engine.prompts import AnyPrompt, Choose, Form, Option, Pick, Text
from splitdice.engine.state import GM, Roll, Seat, State, swapped
from splitdice.games.rolling import Rolling
from splitdice.mechanics.reading import Reading
from splitdice.rulebook.expressions.tree import call, constant
from splitdice.rulebook.expressions.tree import name as named
from splitdice.rulebook.moves import Effect, Move
from splitdice.rulebook.schema import Changes
from splitdice.text import folded

_OFFENCE: Changes = {"offences": 1}
_UNDECIDED = "edge"
_COLUMNS = ("Action", "Verdict", "Employer")
# The notebook is part of every view, so its oldest page gives way. The journal keeps them all.
_PAGE_LENGTH = 10
_PAGES = 20


class Custom(Struct, frozen=True):
    action: str
    """Empty if it was only told aloud."""
    view: str
    """What the employer thinks of it."""
    verdict: str = ""
    forbidden: bool = False
    number: int = 0
    rule: str = ""
    """The custom itself, in the table's words."""

    @property
    def title(self) -> str:
        return self.action or f"Action {self.number}, told aloud"


class CustomsPage(Struct, frozen=True, cache_hash=True):
    number: int
    customs: tuple[Custom, ...]


class Mission(Struct, frozen=True):
    pages: tuple[CustomsPage, ...] = ()
    actions: BySeat[str] = BySeat()
    """Stated, and not yet rolled for."""
    doubts: BySeat[Custom] = BySeat()
    """Rolled for, and waiting for the GM's verdict."""


class Customs(Rolling[Mission]):
    allows_secrets = False
    needs_tracks = ("offences",)

    def opening(self) -> Mission:
        return Mission()

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from super().mistakes()
        if not self.move.bands:
            yield "bands", "The customs flow reads its verdicts from the bands. Add some."

    def adapted(self, written: Move) -> Move:
        decided = [call("!=", named("band", "word"), word) for word in ("", _UNDECIDED)]
        forbidden = call("and", call("not", named("success")), *decided)
        offence = Effect(((("offences", constant(1)),),), forbidden)
        return replace(written, effects=(*written.effects, offence))

    def prompts(self, state: State[Mission]) -> Iterator[AnyPrompt]:
        mission = state.flow
        for seat, custom in mission.doubts.items[:1]:
            yield self._verdict(state, seat, custom)
        taboos = sum(map(_taboos, mission.pages), ())
        for seat in state.active:
            if mission.doubts.get(seat):
                continue
            if state.rolls[seat] or mission.actions.get(seat) is not None:
                yield from self.roll_prompts(state, seat, "due")
            else:
                yield from self._between_rolls(state, seat, taboos)

    def scored(self, pad: Pad[Mission], seat: Seat, roll: Roll, reading: Reading) -> None:
        mission, band = pad.state.flow, reading.band
        custom = Custom(mission.actions.get(seat) or "", reading.meaning)
        pad.update(actions=mission.actions.drop(seat))
        if band is None or band.name == _UNDECIDED:
            pad.update(doubts=mission.doubts.put(seat, custom))
        else:
            self._record(pad, seat, replace(custom, verdict=band.name, forbidden=not band.success))

    def arrived(self, pad: Pad[Mission], seat: Seat) -> None:
        self.left(pad, seat)

    def left(self, pad: Pad[Mission], seat: Seat) -> None:
        mission = pad.state.flow
        pad.update(actions=mission.actions.drop(seat), doubts=mission.doubts.drop(seat))

    def panels(self, state: State[Mission], viewer: Seat) -> Iterator[Panel]:
        if not state.flow.pages:
            yield Notebook("Notebook", (), _COLUMNS, "No custom is known yet.")
        yield from map(_drawn, state.flow.pages)

    def _between_rolls(
        self, state: State[Mission], seat: Seat, taboos: tuple[Option, ...]
    ) -> Iterator[AnyPrompt]:
        yield Form(
            id="act",
            seat=seat,
            text="What does your emissary do?",
            label="Roll",
            leads_to_throw=True,
            urgency="open",
            fields=(Text(id="action", label="The action (blank if told aloud)", default=""),),
            then=partial(self._stated, seat),
        )
        yield self.throw(state, seat, "side")
        yield side_action(
            "repeat",
            seat,
            "Knowingly repeat a forbidden action",
            partial(self._repeated, seat),
            Pick(id="action", label="Which", options=taboos),
            barred="" if taboos else "The notebook holds no forbidden action yet.",
        )
        pages = state.flow.pages
        if pages and not pages[-1].customs[-1].action:
            action = Text(id="action", label="What was the action?")
            yield side_action("write", seat, "Write down the last action", _written, action)
        if pages:
            recent = [custom for page in pages[-2:] for custom in page.customs][-_PAGE_LENGTH:]
            options = tuple(Option(_key(c), c.title, c.verdict) for c in reversed(recent))
            which = Pick(id="action", label="Learnt from", options=options, default=options[0].key)
            rule = Text(id="rule", label="The custom, such as: Never bow to a merchant")
            yield side_action(
                "custom", seat, "State the custom learnt", _custom_stated, rule, which
            )

    def _stated(self, seat: Seat, pad: Pad[Mission], form: dict[str, str]) -> None:
        action, mission = form["action"], pad.state.flow
        spelling = _spelling(action)
        for page in mission.pages if spelling else ():
            if known := _index(page).get(spelling):
                self._do_again(pad, seat, known)
                return
        pad.update(actions=mission.actions.put(seat, action))
        if action:
            pad.tell("acted", "{name} acts: {action}", seat, action=action)

    def _repeated(self, seat: Seat, pad: Pad[Mission], form: dict[str, str]) -> None:
        customs = (custom for page in pad.state.flow.pages for custom in page.customs)
        self._do_again(pad, seat, next(c for c in customs if _key(c) == form["action"]))

    def _do_again(self, pad: Pad[Mission], seat: Seat, custom: Custom) -> None:
        cost = self.shifts(pad.state, seat, _OFFENCE) if custom.forbidden else "no roll"
        wording = '{name} knowingly repeats "{action}", which is {verdict}: {cost}.'
        pad.tell("repeated", wording, seat, action=custom.title, verdict=custom.verdict, cost=cost)
        if custom.forbidden:
            self.change(pad, seat, _OFFENCE)
            self.check_endings(pad, seat)

    def _verdict(self, state: State[Mission], seat: Seat, custom: Custom) -> Choose:
        name = state.name(seat)
        action = f'"{custom.action}"' if custom.action else f"what {name} did"
        return Choose(
            id="verdict",
            seat=GM,
            text=f"The dice leave it to you. Is {action} allowed here?",
            waiting="to give the verdict",
            stake=(seat, custom),
            options=(
                Option("allowed", "Allowed", words=("allow", "yes")),
                Option("forbidden", "Forbidden", f"an offence for {name}", ("forbid", "no")),
            ),
            then=partial(self._ruled, seat, custom),
        )

    def _ruled(self, seat: Seat, custom: Custom, pad: Pad[Mission], verdict: str) -> None:
        forbidden = verdict == "forbidden"
        wording = (
            "The GM rules it {verdict}"
            + (", which is an offence for {whom}" if forbidden else "")
            + "."
        )
        pad.tell("verdict", wording, GM, verdict=verdict, whom=pad.state.name(seat))
        pad.update(doubts=pad.state.flow.doubts.drop(seat))
        if forbidden:
            self.change(pad, seat, _OFFENCE)
        self._record(pad, seat, replace(custom, verdict=verdict, forbidden=forbidden))

    def _record(self, pad: Pad[Mission], seat: Seat, custom: Custom) -> None:
        *full, last = pad.state.flow.pages or (CustomsPage(1, ()),)
        custom = replace(custom, number=(last.number - 1) * _PAGE_LENGTH + len(last.customs) + 1)
        if len(last.customs) == _PAGE_LENGTH:
            full, last = [*full, last], CustomsPage(last.number + 1, ())
        pad.update(pages=(*full, CustomsPage(last.number, (*last.customs, custom)))[-_PAGES:])
        wording = 'Into the notebook: "{action}" is {verdict}'
        wording += ", and the employer is {view}." if custom.view else "."
        pad.tell(
            "custom-learnt",
            wording,
            seat,
            action=custom.title,
            verdict=custom.verdict,
            view=custom.view,
        )
        self.check_endings(pad, seat)


def _written(pad: Pad[Mission], form: dict[str, str]) -> None:
    *full, last = pad.state.flow.pages
    custom = last.customs[-1]
    customs = swapped(last.customs, len(last.customs) - 1, replace(custom, action=form["action"]))
    pad.update(pages=(*full, CustomsPage(last.number, customs)))
    wording = 'Action {number} is written down as "{action}".'
    pad.tell("action-written", wording, number=custom.number, action=form["action"])


def _custom_stated(pad: Pad[Mission], form: dict[str, str]) -> None:
    def stated(custom: Custom) -> Custom:
        return replace(custom, rule=form["rule"]) if _key(custom) == form["action"] else custom

    pages = pad.state.flow.pages
    recent = (CustomsPage(page.number, tuple(map(stated, page.customs))) for page in pages[-2:])
    pad.update(pages=(*pages[:-2], *recent))
    pad.tell("custom-stated", "The custom here: {rule}", rule=form["rule"])


def _spelling(action: str) -> str:
    return folded(action).rstrip(".!")


def _key(custom: Custom) -> str:
    return f"custom-{custom.number}"


@lru_cache(maxsize=1024)
def _taboos(page: CustomsPage) -> tuple[Option, ...]:
    return tuple(Option(_key(c), c.title, c.verdict) for c in page.customs if c.forbidden)


@lru_cache(maxsize=1024)
def _index(page: CustomsPage) -> dict[str, Custom]:
    return {_spelling(custom.action): custom for custom in page.customs}


@lru_cache(maxsize=1024)
def _drawn(page: CustomsPage) -> Notebook:
    rows = tuple((custom.title, custom.verdict, custom.view) for custom in page.customs)
    title = "Notebook" if page.number == 1 else f"Notebook, page {page.number}"
    if any(custom.rule for custom in page.customs):
        stated = tuple((*row, custom.rule) for row, custom in zip(rows, page.customs, strict=True))
        return Notebook(title, stated, (*_COLUMNS, "Custom"))
    return Notebook(title, rows, _COLUMNS)
