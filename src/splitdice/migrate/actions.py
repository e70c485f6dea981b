"""What the first edition's answers were to the actions of the pool, the rest and Force dice."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from splitdice.engine.game import Game
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt, Form, Text
from splitdice.engine.state import GM, Seat, State
from splitdice.games.catalogue import builtin_source
from splitdice.games.party import PartyRoll
from splitdice.games.plain import Plain
from splitdice.games.stepping.running import Inputs
from splitdice.migrate.contests import FirstPlain
from splitdice.migrate.flows import with_consequences
from splitdice.rulebook.grafting import Graft
from splitdice.rulebook.rules import Rules


class FirstPool(FirstPlain):
    def __init__(self, rules: Rules) -> None:
        """As one move of several, it could roll the others' tracks for consequences too."""
        move = rules.move()
        own = [t for action in move.actions for one in action.step.inputs for t in one.tracks]
        if others := [name for name in rules.shown_tracks if name not in own]:
            graft = Graft.of(rules, move.name, builtin_source("dice-pool"), rules.id)
            rules = with_consequences(graft, own + others)
        super().__init__(rules)

    def prompts(self, state: State[Inputs]) -> Iterable[AnyPrompt]:
        return (_with_field(prompt, "needed", "hits") for prompt in super().prompts(state))


class FirstRest(PartyRoll):
    """Only a correction held hit points to their maximum, and only that character's."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._holds = [deed for deed in self._awaited if deed.step.name == "hold"]
        self._awaited = [deed for deed in self._awaited if deed not in self._holds]
        self._deeds = [deed for deed in self._deeds if deed not in self._holds]

    def corrected(self, pad: Pad[Inputs], seat: Seat) -> None:
        for deed in (deed for deed in self._holds if deed.holds(pad.state, seat)):
            deed.make(pad, [seat], {}, "table")
        Game.corrected(self, pad, seat)


class FirstSupply(Plain):
    def prompts(self, state: State[Inputs]) -> Iterator[AnyPrompt]:
        """The GM had `target` and `tempt` too, and a player could set the GM's target aside."""
        for prompt in super().prompts(state):
            if isinstance(prompt, Form) and prompt.id == "aim":
                yield replace(prompt, id="target")
                number = Text(id="number", label="Or any number", default="")
                aim = partial(_aim, prompt)
                prompt = replace(prompt, fields=(*prompt.fields, number), then=aim)
            elif isinstance(prompt, Form) and prompt.id == "offer":
                yield replace(prompt, id="tempt")
                prompt = replace(prompt, then=partial(self._offer_once, prompt))
            elif prompt.id == "target" and state.flow.fixed.get(prompt.seat):
                prompt = self._overruling(state, prompt.seat)
            yield _with_field(prompt, "forte", "rank")

    def _offer_once(self, offer: Form, pad: Pad[Inputs], form: dict[str, str]) -> None:
        seat = int(form["who"])
        held_out = self.value(pad.state, seat, "offered")
        offer.then(pad, form)
        if held_out:
            self.set_value(pad, seat, "offered", held_out)
            wording = "That is the die already held out. To offer one more, tempt them."
            pad.tell("same-die-offered", wording, GM, kind="table")

    def _overruling(self, state: State[Inputs], seat: Seat) -> Form:
        freed = replace(state, flow=replace(state.flow, fixed=state.flow.fixed.drop(seat)))
        target = next(p for p in super().prompts(freed) if (p.id, p.seat) == ("target", seat))
        assert isinstance(target, Form)

        def overrule(pad: Pad[Inputs], form: dict[str, Any]) -> None:
            pad.tell("target-overruled", "{name} sets aside the GM's target.", seat)
            pad.update(fixed=freed.flow.fixed)
            target.then(pad, form)

        return replace(target, then=overrule)


def _aim(aim: Form, pad: Pad[Inputs], form: dict[str, str]) -> None:
    aim.then(pad, form | {"target": form["number"] or form["target"]})


def _with_field(prompt: AnyPrompt, today: str, then: str) -> AnyPrompt:
    if not isinstance(prompt, Form) or all(field.id != today for field in prompt.fields):
        return prompt
    fields = tuple(replace(one, id=then) if one.id == today else one for one in prompt.fields)
    act = prompt.then
    return replace(prompt, fields=fields, then=lambda s, form: act(s, form | {today: form[then]}))
