"""Someone in the workshop, doing only what the page lets them."""

import tomllib

from playwright.sync_api import expect

from tests.browser.people import LAPTOP


class Designer:
    def __init__(self, person):
        self.person, self.page, self.press = person, person.page, person.press
        self.mistake = self.page.locator("#mistake")

    @classmethod
    def at(cls, party, path="/workshop", viewport=LAPTOP, **options):
        return cls(party.person(path, viewport=viewport, **options))

    def new_tab(self):
        return Designer(self.person.new_tab()).settled()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).and_(self.page.locator(":not(section)"))

    def menu(self, label):
        return self.page.get_by_role("combobox", name=label, exact=True)

    def fill(self, label, value):
        self.field(label).fill(str(value))
        self.field(label).blur()

    def pick(self, label, words):
        self.menu(label).select_option(label=words)

    def add(self, noun, name):
        self.field(f"New {noun}").fill(name)
        self.field(f"New {noun}").press("Enter")

    def start_from(self, game):
        """A built-in game by its id, or one of the gallery by its title."""
        if game.islower():
            self.menu("Game").select_option(game)
        self.press("Change this game" if game.islower() else f"Start from {game}")
        return self.settled()

    def open_file(self, source):
        file = {"name": "rules.toml", "mimeType": "text/plain", "buffer": source.encode()}
        self.field("Open a rules file").set_input_files(file)
        return self.settled()

    def settled(self):
        expect(self.page.locator(".results[aria-busy=false]")).to_be_attached()
        return self

    def check_page(self):
        """Charts are dimmed while newer ones are on their way."""
        expect(self.page.locator(".results[aria-busy=true], .in-progress")).to_have_count(0)
        self.person.check_page()

    def chart(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def figure(self, label):
        return self.page.locator(f'.figures [data-key="{label}"]')

    def text(self):
        self.settled().press("TOML")
        return self.field("Rules file").input_value()

    def rules(self):
        return tomllib.loads(self.settled().person.download("Download"))

    def drafts(self):
        return self.page.locator(".drafts .opener")
