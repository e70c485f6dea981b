"""A strategy, inputs and a reroll rule, each fitted to the steps that it suits."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple, TypeAlias, TypeVar

from splitdice.analysis.roll.strategies import Preference, Strategy, preference_for
from splitdice.errors import LimitError, NotFoundError, SplitdiceError, UnreadableError
from splitdice.mechanics.tracking import track_label
from splitdice.rulebook.expressions.parser import parse_expression
from splitdice.rulebook.expressions.tree import ONE, Expr, call, constant, name
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.moves import Amounts, Input, Move
from splitdice.rulebook.naming import MoveVocabulary, Point, vocabulary_of
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.step_names import MoveNames
from splitdice.text import folded, quoted, unknown

T = TypeVar("T")
Clauses: TypeAlias = tuple[tuple[Expr, tuple[Preference, ...]], ...]
Settings: TypeAlias = tuple[tuple[str, Expr | str], ...]


class Site(NamedTuple):
    """One step of one move."""

    move: Move
    place: int = 0

    @property
    def step(self) -> Move:
        return self.move.every_step[self.place]

    def names(self, rules: Rules, point: Point) -> MoveVocabulary:
        if not rules.has_steps:
            return vocabulary_of(self.move, rules.values, rules.tracks, point)
        names = MoveNames.of(rules, self.move, self.place)
        return names.before(self.step.by) if point == "before" else names.within(self.step)

    def question(self, rules: Rules, text: str | int, what: str, point: Point = "after") -> Expr:
        """An expression about it, which an error will call `what`."""
        return parse_expression(text, self.names(rules, point), key=what)


def sites_of(moves: list[Move]) -> list[Site]:
    return [Site(move, place) for move in moves for place in range(len(move.every_step))]


def main_place(move: Move) -> int | None:
    """The step that is the move's roll: the last with bands, or else the only one that keeps."""
    banded = [n for n, step in enumerate(move.every_step) if step.bands]
    keeping = [n for n, step in enumerate(move.every_step) if step.keep and not step.divides]
    if not move.steps:
        return 0
    return banded[-1] if banded else keeping[0] if len(keeping) == 1 else None


def clause_tests(rules: Rules, move: Move, strategy: Strategy) -> list[Expr]:
    """They read only what is known before a move begins."""
    return [
        Site(move).question(rules, clause.when, "the strategy", "before") if clause.when else ONE
        for clause in strategy.clauses
    ]


def fitted_clauses(rules: Rules, sites: list[Site], strategy: Strategy) -> dict[Site, Clauses]:
    def fitted(word: str) -> dict[Site, Preference]:
        return _where_it_fits(
            sites, lambda site: preference_for(word, site.step, partial(site.names, rules, "after"))
        )

    words = {w: fitted(w) for clause in strategy.clauses for w in clause.named if w != "random"}
    tests = clause_tests(rules, sites[0].move, strategy)
    return {
        site: tuple(
            (when, tuple(words[word][site] for word in clause.deciding if site in words[word]))
            for when, clause in zip(tests, strategy.clauses, strict=True)
            if clause.move in ("", site.move.name)
        )
        for site in sites
    }


def fitted_inputs(
    rules: Rules, sites: list[Site], written: Mapping[str, int | str]
) -> dict[Site, Settings]:
    """An input goes by its name, or by `STEP.NAME`."""
    found: dict[Site, dict[str, Expr | str]] = {site: {} for site in sites}
    every = [(site, one) for site in sites for one in site.step.inputs]
    for key, text in written.items():
        meant = [
            (site, one)
            for site, one in every
            if schema_key(key) in (schema_key(one.name), schema_key(full_name(site, one)))
        ]
        if not every:
            raise NotFoundError(f"This roll has no inputs, so {quoted(key)} cannot be set.")
        if not meant:
            raise NotFoundError(unknown("input", key, dict.fromkeys(full_name(*e) for e in every)))
        for site, one in meant:
            found[site][one.name] = _setting(rules, site, one, text)
    return {site: tuple(inputs.items()) for site, inputs in found.items()}


def fitted_answers(
    rules: Rules, sites: list[Site], answers: Mapping[str, str]
) -> tuple[dict[str, str], dict[Site, Preference]]:
    """The answers that set an input, and a liking for the effect that each of the rest names."""
    if not answers:
        return {}, {}
    inputs = [key for s in sites for one in s.step.inputs for key in (one.name, full_name(s, one))]
    prompts = {site: site.step.prompt for site in sites if site.step.prompt and _menu(site.step)}
    settings, likings = dict[str, str](), dict[Site, Preference]()
    for question, text in answers.items():
        if asked := [s for s, key in prompts.items() if schema_key(key) == schema_key(question)]:
            likings |= {site: _liking(rules, site.step, text) for site in asked}
        elif schema_key(question) in map(schema_key, inputs):
            settings[question] = text
        else:
            known = [*(one.name for s in sites for one in s.step.inputs), *prompts.values()]
            raise UnreadableError(unknown("question", question, dict.fromkeys(known)))
    return settings, likings


def fitted_rerolls(rules: Rules, sites: list[Site], text: str) -> dict[Site, Expr]:
    offering = [site for site in sites if site.step.reroll]
    if not offering:
        raise UnreadableError("This roll offers no reroll. Leave out the reroll rule.")
    return _where_it_fits(offering, lambda site: site.question(rules, text, "the reroll rule"))


def full_name(site: Site, one: Input) -> str:
    return f"{site.step.name}.{one.name}" if site.move.steps and site.step.name else one.name


def _setting(rules: Rules, site: Site, one: Input, text: int | str) -> Expr | str:
    if one.options:
        words = {schema_key(word.name): word.name for word in one.options}
        for word in (picked := [word.strip(" '\"") for word in str(text).split("+")]):
            if schema_key(word) not in words:
                raise NotFoundError(unknown("option", word, words.values()))
        if len(picked) > (most := site.names(rules, "after").span(one.pick).high):
            raise LimitError(f"The input {one.name} takes at most {most} of its options.")
        return "+".join(words[schema_key(word)] for word in picked)
    for track in one.tracks:
        if schema_key(track) == schema_key(str(text)):
            return track
    if isinstance(text, int):
        return constant(int(text))
    return site.question(rules, text, f"the input {one.name}", "before")


def _menu(step: Move) -> tuple[Amounts, ...]:
    """The ways of a step's choice of effects, if that makes all of its changes."""
    changing = [effect.ways for effect in step.effects if any(effect.ways)]
    return changing[0] if len(changing) == 1 < len(changing[0]) else ()


def _liking(rules: Rules, step: Move, text: str) -> Preference:
    """An effect goes by the words that a table takes for it: `+red`, `-2 Harm` or `pass`."""
    from splitdice.games.effects import spellings

    labels = {track: track_label(rules, track) for track in rules.tracks}
    menu = [{t: n.fixed for t, n in way if n.fixed} for way in _menu(step)]
    for effect in menu:
        if folded(text) in map(folded, spellings(effect, labels)):
            tracks = dict.fromkeys(track for one in menu for track in one)
            tests = (call("==", name(f"change.{t}"), effect.get(t, 0)) for t in tracks)
            return Preference(f"most:{text}", call("and", 1, *tests))
    raise UnreadableError(unknown("answer", text, [spellings(one, labels)[0] for one in menu]))


def _where_it_fits(sites: list[Site], make: Callable[[Site], T]) -> dict[Site, T]:
    """What `make` gives for each step that it does not refuse. It must fit at least one."""
    made, refusals = {}, []
    for site in sites:
        try:
            made[site] = make(site)
        except SplitdiceError as refusal:
            refusals.append(refusal)
    if not made:
        raise refusals[0]
    return made
