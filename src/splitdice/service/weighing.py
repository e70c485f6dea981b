"""The work behind `advice`. This loads NumPy, so a server leaves it to a worker."""

from contextlib import suppress
from math import isinf
from random import Random

from splitdice.analysis.computer.answers import answer_text
from splitdice.analysis.computer.goals import WIN, aims_at, seats_aim
from splitdice.analysis.computer.playing import Thinking, deadline
from splitdice.analysis.computer.weighing import Weighing, Worth, are_level
from splitdice.analysis.solver.advice import advise_on, worth_text
from splitdice.dice.die import spelled
from splitdice.engine.answers import checked_option
from splitdice.engine.prompts import Keep
from splitdice.errors import IllegalMoveError, LimitError
from splitdice.games.merits import is_duelling
from splitdice.mechanics.decision import Decision
from splitdice.service.advice import KeepAdvice, KeepWorth
from splitdice.table.advising import Quandary
from splitdice.table.computers import Question
from splitdice.text import listed, percent

_NAMED = 3


def weigh(quandary: Quandary, aim: str | None, hurried: bool = False) -> KeepAdvice:
    if quandary.decision:
        with suppress(LimitError):
            return _of_one_roll(quandary.decision, aim)
    return _of_any_prompt(quandary.question, aim, deadline(hurried=hurried))


def _of_one_roll(decision: Decision, aim: str | None) -> KeepAdvice:
    found = advise_on(decision, aim)
    options = tuple(
        KeepWorth(
            keep=spelled(option.keep),
            effect=option.effect,
            ending=option.ending,
            worth=None if option.worth is None else float(option.worth),
            text=found.words(option),
            best=option.best,
            label=option.label,
            answer=option.answer,
            inputs=dict(option.inputs),
        )
        for option in found.options
    )
    return KeepAdvice(found.aim, found.aims, found.measure, found.text, options, found.about)


def _of_any_prompt(question: Question, wanted: str | None, until: float | None) -> KeepAdvice:
    position, prompt = question.posed()
    is_a_duel = prompt and is_duelling(position.state, prompt.actor)
    aim, name = seats_aim(position, None if is_a_duel else wanted)
    found = prompt and Thinking(position, prompt, aim, Random(0), until).weighed()
    if not (prompt and found and found.worths):
        raise IllegalMoveError("There is no advice here: it turns on a secret, or on no aim.")
    name = WIN if is_a_duel else name
    if isinstance(prompt, Keep):
        found = _as_listed(found, prompt)

    def figure(one: Worth) -> str:
        if not found.is_solved:
            return "by looking ahead" if _is_best(found, one) and not found.is_moot else ""
        worth = None if isinf(one.worth) else one.worth
        text = _margin(one.worth) if name == WIN else worth_text(aim.measure, worth)
        return (
            f"{text}, {percent(one.odds, 1)} of the time" if found.is_mixed and one.odds else text
        )

    options = tuple(
        KeepWorth(
            keep=str(one.answer) if isinstance(prompt, Keep) else "",
            effect={},
            ending=None,
            worth=one.worth if found.is_solved and not isinf(one.worth) else None,
            text=figure(one),
            best=_is_best(found, one),
            label=one.label or answer_text(prompt, one.answer),
            answer=one.answer if isinstance(one.answer, str) else "",
            inputs={} if isinstance(one.answer, str) else one.answer,
            odds=one.odds if found.is_solved or found.is_mixed else None,
        )
        for one in found.worths
    )
    goal = "a win" if name == WIN else aim.text
    if found.whose != prompt.actor:
        lead = f"Against {position.state.name(found.whose)}, who plays for {goal}"
    else:
        lead = f"For {goal}"
    return KeepAdvice(
        aim=name,
        aims=(WIN,) if is_a_duel else aims_at(position),
        measure="mean" if is_a_duel else aim.measure,
        text=f"{lead}, {_counsel(found, options)} {found.duel}".strip(),
        options=options,
        about="keep" if isinstance(prompt, Keep) else "choice",
        method="solved" if found.is_solved else "simulated",
        solving=found.is_solving,
    )


def _as_listed(found: Weighing, prompt: Keep) -> Weighing:
    """The solver weighs every keep. Advice names an unlisted one only if no listed one will do."""
    keys = {option.key for option in prompt.options}
    shown = [one for one in found.worths if one.answer in keys]

    def gist(one: Worth) -> object:
        option = checked_option(prompt, str(one.answer))
        return option.detail or option.total, option.hits, option.band, option.lean

    def will_do(other: Worth, one: Worth) -> bool:
        is_alike = not found.is_mixed or (not other.odds and gist(other) == gist(one))
        return is_alike and are_level(other.worth, one.worth)

    picks = [one for one in found.worths if one.odds] or found.worths[:1]
    for one in (one for one in picks if one.answer not in keys):
        if twin := next((other for other in shown if will_do(other, one)), None):
            shown[shown.index(twin)] = twin._replace(odds=one.odds)
        else:
            shown.insert(0, one._replace(label=f"{one.answer} (not listed)"))
    return found._replace(worths=sorted(shown, key=lambda one: -one.odds))


def _margin(lead: float) -> str:
    """
    >>> _margin(-0.337), _margin(0.0001)
    ('33.7 more losses than wins in 100', 'as many wins as losses')
    """
    if not (count := round(abs(100 * lead), 1)):
        return "as many wins as losses"
    return f"{count} more {'wins than losses' if lead > 0 else 'losses than wins'} in 100"


def _is_best(found: Weighing, one: Worth) -> bool:
    return one.odds > 0 if found.is_mixed else are_level(one.worth, found.worths[0].worth)


def _set_apart(label: str) -> str:
    """A label with punctuation of its own would run into the sentence round it."""
    return f'"{label}"' if ", " in label or ": " in label else label


def _counsel(found: Weighing, options: tuple[KeepWorth, ...]) -> str:
    best = [one for one in options if one.best]
    if found.is_mixed:
        return (
            "pick at random: "
            + listed(f"{_set_apart(o.label)} ({percent(o.odds or 0, 1)})" for o in best)
            + "."
        )
    named = listed((_set_apart(one.label) for one in best[:_NAMED]), "or")
    if found.is_solved:
        action = "every choice is worth the same" if found.is_moot else f"choose {named}"
        return f"{action}: {best[0].text}."
    looking = (
        "looking ahead while the game is being solved" if found.is_solving else "looking ahead"
    )
    if found.is_moot:
        return f"{looking} finds nothing to choose between these."
    return f"{named} looks best. That comes from {looking}, and may be wrong."
