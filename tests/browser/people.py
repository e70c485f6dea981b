"""People at a table, each doing only what a page lets them."""

import re
from uuid import uuid4

import httpx
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

AXE = Axe().axe_script
PATIENCE = 60_000
PHONE = {"width": 360, "height": 640}
LAPTOP = {"width": 1366, "height": 768}


class Party:
    def __init__(self, browser, server):
        self.browser, self.server = browser, server
        self.faults = []
        self._contexts = []
        self._api = httpx.Client(base_url=f"{server.url}/api", timeout=60, trust_env=False)

    def person(self, path="/", **options):
        options = {"viewport": PHONE, "reduced_motion": "reduce"} | options
        context = self.browser.new_context(base_url=self.server.url, **options)
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda error: self.faults.append(str(error.error.stack)))
        context.on("console", self._note_violation)
        self._contexts.append(context)
        return Person(context.new_page(), path)

    def make(self, game, *players, **settings):
        """A table made through the API. A game may also be the text of a rules file."""
        wish = {"rules" if "\n" in game else "game": game, "players": players, "settings": settings}
        return self._api.post("/tables", json=wish).raise_for_status().json()

    def act(self, made, seat=0, **action):
        """Something done from elsewhere."""
        key = made["seats"][seat - 1]["key"] if seat else made["key"]
        return self.ask("POST", made, "/moves", key, json={"request": uuid4().hex, **action})

    def ask(self, method, made, path="", key=None, **options):
        headers = {"Authorization": f"Bearer {key or made['key']}"}
        address = f"/tables/{made['table']}{path}"
        return self._api.request(method, address, headers=headers, **options).raise_for_status()

    def note(self, made, text):
        self.act(made, type="note", text=text)

    def use(self, made, seat, tool, **value):
        self.act(made, seat, type="answer", prompt=tool, value=value)

    def answer(self, made, seat, *values):
        """Each to that seat's first prompt."""
        for value in values:
            view = self.ask("GET", made, "/view", made["seats"][seat - 1]["key"]).json()["view"]
            self.act(made, seat, type="answer", prompt=view["prompts"][0]["id"], value=value)

    def shared_device(self, made, *seats):
        """One browser that holds these seats, and shows the first of them."""
        keys = [made["key"], *(one["key"] for one in made["seats"])]
        held = [{"key": keys[n], "role": "seat" if n else "gm", "seat": n} for n in sorted(seats)]
        device = self.person("/health")
        device.page.evaluate(
            """([table, key]) => {
              localStorage[`splitdice.table.${table.id}`] = JSON.stringify(table);
              sessionStorage[`splitdice.key.${table.id}`] = JSON.stringify(key);
            }""",
            [{"id": made["table"], "keys": held}, keys[seats[0]]],
        )
        device.page.goto(f"/t/{made['table']}")
        return device

    def open(self, made, seat, **options):
        key = made["seats"][seat - 1]["key"] if seat else made["key"]
        return self.person(f"/t/{made['table']}#key={key}", **options).seated()

    def open_seats(self, made, *seats):
        return [self.open(made, seat) for seat in seats]

    def players(self, game, *players, **settings):
        made = self.make(game, *players, **settings)
        return self.open_seats(made, *range(1, len(players) + 1))

    def table(self, game, *players, **settings):
        """The GM, then each player."""
        made = self.make(game, *players, **settings)
        return self.open_seats(made, *range(len(players) + 1))

    def leave(self):
        self._api.close()
        for context in self._contexts:
            context.close()

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)


class Person:
    def __init__(self, page, path):
        self.page = page
        self.sheet = page.get_by_role("dialog")
        self.journal = page.get_by_role("region", name="Journal")
        self.felt = page.get_by_role("region", name="Dice")
        self.move = page.get_by_role("region", name="Your move")
        self.narration = page.get_by_label("Narration")
        self.ending = page.locator(".ending")
        self.offline = page.get_by_text("You are offline")
        self.waiting = page.get_by_role("status").filter(has_text="is waiting for the server")
        self.closed = page.get_by_role("heading", name="This table is closed to you")
        page.on("dialog", lambda question: question.accept())
        page.goto(path)

    def seated(self, name=None):
        if name:
            expect(self.page.get_by_text(f"Playing as {name}")).to_be_visible()
        expect(self.page.locator("main[aria-busy=false]")).to_be_visible()
        return self

    def new_tab(self, link=None):
        return Person(self.page.context.new_page(), link or self.page.url)

    def reopened(self):
        """Close the tab, and come back in a new one once the network is there."""
        context, link = self.page.context, self.page.url
        self.page.close()
        context.set_offline(False)
        return Person(context.new_page(), link)

    def join(self, name):
        self.page.get_by_label("Your name").fill(name)
        self.press("Join the table")
        return self.seated(name)

    def button(self, name, within=None, exact=True):
        return (within or self.page).get_by_role("button", name=name, exact=exact)

    def download(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        return download.value.path().read_text(encoding="utf-8")

    def press(self, name, within=None, exact=True):
        """By keyboard: a script's second click on one spot would be taken for a double tap."""
        button = self.button(name, within, exact)
        expect(button).to_be_enabled()
        button.press("Enter")

    def menu(self, name):
        self.press("Menu")
        self.press(name, self.sheet)

    def tool(self, name, group, texts, *picks):
        """`group` is the heading to unfold first, if it starts folded."""
        self.menu("Tools")
        if group:
            self.sheet.locator("summary").get_by_text(group, exact=True).press("Enter")
        self.press(name, self.sheet)
        for label, text in texts.items():
            self.sheet.get_by_label(label).fill(text)
        for pick in picks:
            self.sheet.get_by_role("radio", name=pick).check()
        self.confirm()

    def confirm(self):
        self.seated()
        button = self.page.locator(".go").last
        expect(button).to_be_enabled()
        button.press("Enter")
        expect(self.page.locator("main[aria-busy=true]")).to_have_count(0)

    def roll(self, dice=None):
        """The server's dice, or real ones such as `B2 B3 R3 R5`."""
        expect(self.button("Real dice")).to_be_visible()
        if dice is None:
            return self.confirm()
        self.seated().press("Real dice")
        self.sheet.get_by_text("Type them instead").press("Enter")
        self.sheet.get_by_label("Dice", exact=True).fill(dice)
        self.press("Use these dice")
        return expect(self.sheet).to_have_count(0)

    def option(self, key):
        return self.page.locator(f'.option[data-key="{key}"]')

    def choose(self, key=None):
        """An option by its key, or else the first."""
        self.seated()
        (self.option(key) if key else self.page.locator(".option:enabled").first).press("Enter")
        self.confirm()

    def play(self, dice, keep):
        self.roll(dice)
        self.choose(keep)

    def tell(self, text):
        self.narration.fill(text)
        self.seated().press("Tell")
        expect(self.narration).to_have_value("")
        self.seated()

    def cut_socket_at_next_move(self, sent):
        """The move is `sent`, and its reply lost, or else it never leaves."""
        self.page.evaluate(
            """sent => {
              const { send } = WebSocket.prototype;
              WebSocket.prototype.send = function (text) {
                if (!JSON.parse(text).request) return send.call(this, text);
                WebSocket.prototype.send = send;
                if (sent) send.call(this, text);
                this.onmessage = null;
                this.close();
              };
            }""",
            sent,
        )

    def card(self, character):
        name = self.page.get_by_role("heading", name=character, exact=True)
        return self.page.locator(".character").filter(has=name)

    def meter(self, character, label):
        return self.card(character).get_by_role("meter", name=label)

    def sees(self, character, label, value):
        expect(self.meter(character, label)).to_have_attribute("aria-valuenow", str(value))

    def reads(self, text):
        expect(self.journal).to_contain_text(text)

    def link(self, label="Invite link"):
        self.menu("Link to your seat") if label == "Your own link" else self.press("Invite")
        box = self.sheet.get_by_label(label)
        expect(box).to_have_value(re.compile("#key="))
        link = box.input_value()
        self.press("Close")
        return link

    def check_page(self):
        """axe finds nothing serious, and nothing pushes the page sideways."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE)
        found = self.page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
        serious = [v for v in found if v["impact"] in ("serious", "critical")]
        assert [(v["id"], [node["html"] for node in v["nodes"]]) for v in serious] == []
        self.check_width()

    def check_width(self):
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
