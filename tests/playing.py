"""Drive a table in tests with the words that a player would type."""

from splitdice.dice.die import generator
from splitdice.engine.prompts import Choose, Keep
from splitdice.engine.state import GM
from splitdice.games.catalogue import load_rules, rules_from
from splitdice.table.characters import standings
from splitdice.table.log import Answer, Undo
from splitdice.table.table import Table
from splitdice.table.turns import main_prompt
from splitdice.table.typed import typed_character, typed_choice
from splitdice.table.view import view_of


class Play:
    """`Play("classic", "Ann").say(1, "B2 B3 R3 R5", "B3 R5")`. A game may also be TOML text."""

    def __init__(self, game, *players, seed=1, **settings):
        rules = rules_from(game, "house", settings) if "\n" in game else load_rules(game, settings)
        self.table = Table.in_memory(rules, players or ["Ann"], generator(seed))
        self.story = self.table.story

    def prompt(self, seat):
        return main_prompt(self.story, seat)

    def say(self, seat, *lines):
        """Answer the seat's main prompts one after another. A form takes a dict."""
        for line in lines:
            prompt = self.prompt(seat)
            assert prompt, self.story.position.why_idle(seat)
            value = typed_choice(prompt, line) if isinstance(prompt, Choose | Keep) else line
            self.table.submit(Answer(seat=seat, prompt=prompt.id, value=value))
        return self

    def do(self, seat, prompt, value="", /, **fields):
        """Answer any prompt by its id, with a stored value or a form's fields."""
        self.table.submit(Answer(seat=seat, prompt=prompt, value=fields or value))
        return self

    def undo(self, seat=GM):
        self.table.submit(Undo(seat=seat))
        return self

    def view(self, seat=GM):
        return view_of(self.story, seat)

    def standing(self, seat):
        return [one for one in standings(self.story.position) if one.seat == seat][-1]

    def number(self, name):
        """The number of any character, the GM's included."""
        return typed_character(self.story.state, name, GM)

    def sheet(self, seat=1):
        return self.standing(seat).sheet

    def tracks(self, seat=1):
        return self.standing(seat).tracks

    def ending(self, seat=1):
        return self.standing(seat).ending

    def told(self, seat=GM):
        """The journal as the seat reads it."""
        return [line.text for line in self.story.journal.lines(seat)]
