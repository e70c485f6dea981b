"""The seats that the computer plays: when it is its go, and what it is shown."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from random import Random
from typing import Any, NamedTuple

from splitdice.analysis.computer.answers import Reply, answers_to
from splitdice.analysis.computer.goals import last_aim, seats_aim
from splitdice.engine import machine
from splitdice.engine.machine import Position
from splitdice.engine.prompts import AnyPrompt, Form, Throw
from splitdice.engine.state import GM, Seat, State
from splitdice.games.imagining import asking, imagined
from splitdice.rulebook.schema import SettingValue
from splitdice.table.log import Answer
from splitdice.table.stamps import prompt_stamp
from splitdice.table.story import Story
from splitdice.table.tools.aside import shared_game

UNATTENDED, OUTLASTING = 500, 60
"""Not every game ends, so it stops after this many answers in a row until a person does anything,
and sooner once every person's story is over."""


class Question(NamedTuple):
    """A prompt with all that its character can see, and nothing else. It can be pickled."""

    rules: tuple[str, str, tuple[tuple[str, SettingValue], ...]]
    state: State[Any]
    seat: Seat
    prompt: str
    actions: tuple[str, ...] = ()
    """The side actions that it may make first."""
    is_last: bool = False
    """Whether every person's story is over."""

    def posed(self) -> tuple[Position, AnyPrompt | None]:
        """There is no prompt if it rests on something that the character cannot see."""
        position = machine.position_at(shared_game(*self.rules), self.state)
        return position, asking(position, self.seat, self.prompt)


def question_of(story: Story, prompt: AnyPrompt) -> Question:
    rules, own = story.game.rules, asking(story.position, prompt.seat, prompt.id) or prompt
    seen = imagined(story.position, own.actor, Random(0)).state
    source = rules.source, story.header.game, tuple(rules.values.items())
    return Question(source, seen, prompt.seat, prompt.id)


def think(question: Question, seed: int, easy: bool, hurried: bool) -> list[Reply]:
    """What the computer would like to answer, best first. In a hurry it takes about a second."""
    from splitdice.analysis.computer.playing import Thinking, deadline

    position, prompt = question.posed()
    if prompt is None:
        return []
    aim, _ = (last_aim if question.is_last else seats_aim)(position)
    actions = filter(None, (asking(position, question.seat, one) for one in question.actions))
    thinking = Thinking(position, prompt, aim, Random(seed), deadline(hurried=hurried))
    return thinking.replies([*actions], easy=easy)


class Go:
    """What the computer has to answer, as the table stood when it began to think."""

    def __init__(self, story: Story, prompt: AnyPrompt) -> None:
        self._story, self._prompt, self._actions = story, prompt, _actions(story, prompt)
        self._stamps = {one.id: prompt_stamp(story, one) for one in (prompt, *self._actions)}
        is_bare = isinstance(prompt, Throw) or (isinstance(prompt, Form) and not prompt.fields)
        self.needs_thought = bool(self._actions) or not is_bare
        self.is_easy = story.computer_at(prompt) == "easy"

    def question(self) -> Question:
        asked, actions = question_of(self._story, self._prompt), (one.id for one in self._actions)
        return asked._replace(actions=tuple(actions), is_last=_has_outlasted(self._story))

    def tries(self, liked: Iterable[Reply]) -> Iterator[tuple[Answer, str]]:
        """Answers to try in turn, with their stamps. A secret may bar one that looked fine."""
        prompt = self._prompt
        others = answers_to(self._story.game.rules, prompt, Random(0))
        for id, value in (*liked, *(Reply(prompt.id, one) for one in others)):
            answer = Answer(seat=prompt.seat, prompt=id, value=value, by_computer=True)
            yield answer, self._stamps[id]


def _actions(story: Story, prompt: AnyPrompt) -> list[AnyPrompt]:
    """It makes each at most once between two answers to the same prompt."""
    sides = (p for p in story.position.prompts if p.is_tactic and p.urgency == "side")
    own = [p for p in sides if (p.seat, p.actor) == (prompt.seat, prompt.actor) and not p.barred]
    events = (one.event for one in reversed(story.memory.history.moves) if one.seat == prompt.seat)
    answered = (event.prompt for event in events if isinstance(event, Answer))
    made = set(takewhile(prompt.id.__ne__, answered)) if own else ()
    return [one for one in own if one.id not in made]


def computer_prompt(story: Story) -> AnyPrompt | None:
    """What the computer should answer now."""
    return None if not story.memory.computers or _is_weary(story) else _next_prompt(story)


def has_begun(story: Story) -> bool:
    """On a server people come after a table is made, and must not find its story played."""
    memory, seats = story.memory, range(1, len(story.state.players) + 1)
    return (
        any(seat not in memory.computers or memory.moves_made[seat] for seat in seats)
        or any(move.opens for move in memory.history.moves)
        or any(line.kind == "note" for line in story.journal.lines(GM))
    )


def why_paused(story: Story) -> str:
    """What to tell everyone, if the computer could go on but waits for a person."""
    if not story.memory.computers:
        return ""
    if _is_weary(story):
        reason = "The computer has played on alone for long enough. Write a note to have it go on"
    elif not has_begun(story):
        reason = "The computer has every seat, and begins once a person joins or writes a note"
    else:
        return ""
    return reason if _next_prompt(story) else ""


def _is_weary(story: Story) -> bool:
    count = story.memory.unattended
    return count >= UNATTENDED or (count >= OUTLASTING and _has_outlasted(story))


def _has_outlasted(story: Story) -> bool:
    state = story.state
    people = {seat for seat in state.seats if seat not in story.memory.computers}
    return bool(people) and people.isdisjoint(map(state.keeper, state.active))


def _next_prompt(story: Story) -> AnyPrompt | None:
    """In a game without turns it takes one go a round."""
    position = story.position
    if due := position.due:
        return next((p for p in due if story.computer_at(p) and not is_left(story, p)), None)
    free = [p for p in position.prompts if p.urgency == "open" and not p.barred]
    people = {p.seat for p in free if not story.computer_at(p)}
    owed, own = len(people - {GM} or people), list(filter(story.computer_at, free))
    # Where dice can be thrown at once, the form that sets their inputs still comes first.
    own.sort(key=lambda p: (-_goes_since(story, p.seat)[1], p.seat == GM, isinstance(p, Throw)))
    ready = (p for p in own if _goes_since(story, p.seat)[0] >= owed)
    return None if position.outcome else next(ready, None)


def is_left(story: Story, prompt: AnyPrompt) -> bool:
    """Whether the computer's prompt is left to a person who is asked the same for the party."""
    same = (one for one in story.position.due if one.id == prompt.id)
    return prompt.for_party and not all(map(story.computer_at, same))


def is_awaited(story: Story, prompt: AnyPrompt) -> bool:
    """An undo, or a person who takes over, may have overtaken the computer's thinking."""
    if prompt.urgency == "side":
        main = computer_prompt(story)
        return main is not None and (main.seat, main.actor) == (prompt.seat, prompt.actor)
    return bool(story.computer_at(prompt)) and (
        prompt.urgency == "due" or computer_prompt(story) is prompt
    )


def _goes_since(story: Story, seat: Seat) -> tuple[int, int]:
    """How many that people have begun since the computer began one there, and how many in all."""
    people = goes = 0
    for move in reversed(story.memory.history.moves):
        if move.opens and move.by_computer and move.seat == seat:
            break
        people, goes = people + (move.opens and not move.by_computer), goes + move.opens
    return people, goes
