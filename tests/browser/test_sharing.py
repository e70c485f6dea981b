"""A friend's first roll in a stock Firefox, on a server under a sub-path.

Playwright drives only its own build of Firefox, so this speaks WebDriver BiDi itself.
"""

import json
import shutil
import socket
import subprocess
from itertools import count

import pytest
from websockets.sync.client import connect

from tests.serving import Serving
from tests.store.samples import PATIENCE, eventually
from tests.web.people import Host


class Firefox:
    def __init__(self, connection):
        self.faults = []
        self._connection, self._ids = connection, count()
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded"])
        self.tab = self.ask("browsingContext.getTree")["contexts"][0]["context"]

    def ask(self, method, **params):
        asked = next(self._ids)
        self._connection.send(json.dumps({"id": asked, "method": method, "params": params}))
        while (reply := json.loads(self._connection.recv(PATIENCE))).get("id") != asked:
            if reply["params"]["level"] == "error":
                self.faults.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def run(self, script):
        return self.evaluate(script).get("value")

    def evaluate(self, script):
        target = {"context": self.tab}
        reply = self.ask("script.evaluate", expression=script, target=target, awaitPromise=True)
        return reply.get("result", {})

    def sees(self, text):
        try:
            eventually(lambda: text in self.run("document.body.innerText"))
        except AssertionError:
            pytest.fail(f"No {text!r} in {self.run('document.body.innerText')!r}. {self.faults}")

    def click(self, selector):
        found = f"document.querySelector({json.dumps(selector)})"
        element = eventually(lambda: self.evaluate(found).get("sharedId"))
        origin = {"type": "element", "element": {"sharedId": element}}
        steps = [
            {"type": "pointerMove", "x": 0, "y": 0, "origin": origin},
            *({"type": way, "button": 0} for way in ("pointerDown", "pointerUp")),
        ]
        actions = [{"type": "pointer", "id": "mouse", "actions": steps}]
        self.ask("input.performActions", context=self.tab, actions=actions)

    def type(self, text):
        keys = [{"type": way, "value": key} for key in text for way in ("keyDown", "keyUp")]
        actions = [{"type": "key", "id": "keyboard", "actions": keys}]
        self.ask("input.performActions", context=self.tab, actions=actions)


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not installed.")
    with socket.socket() as dead_end:
        # Whatever Firefox would fetch for itself goes to a port of ours on which nothing listens.
        dead_end.bind(("127.0.0.1", 0))
        preferences = {
            "network.proxy.type": 1,
            "network.proxy.socks": "127.0.0.1",
            "network.proxy.socks_port": dead_end.getsockname()[1],
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
        }
        lines = (f"user_pref({json.dumps([*one])[1:-1]});\n" for one in preferences.items())
        (tmp_path / "user.js").write_text("".join(lines))
        command = [program, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
        quietly = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, env={"HOME": str(tmp_path)}, **quietly) as process:
            try:
                notice = tmp_path / "WebDriverBiDiServer.json"
                port = json.loads(eventually(lambda: notice.exists() and notice.read_text()))[
                    "ws_port"
                ]
                with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as connection:
                    yield Firefox(connection)
            finally:
                process.terminate()


def test_a_friend_joins_and_rolls_in_firefox(firefox, tmp_path):
    options = ("--closed", "--public-url", "https://example.org/dice")
    with Serving(tmp_path / "tables.db", *options) as server, Host(server) as host:
        host.http.headers["Authorization"] = f"Bearer {server.owner_key}"
        gm, _ = host.table(players=["Ann"])
        link = gm.get("/links").json()["invite"].replace("https://example.org", server.url)
        firefox.ask("browsingContext.navigate", context=firefox.tab, url=link, wait="complete")
        firefox.sees("Your name")
        firefox.click("input")
        firefox.type("Cy\ue007")
        firefox.sees("Playing as Cy")
        firefox.click("main[aria-busy=false] .go")
        firefox.sees("Cy rolls")
        gm.move("note", text="The lights go out.")
        firefox.sees("The lights go out.")
        firefox.ask("browsingContext.reload", context=firefox.tab, wait="complete")
        firefox.sees("Playing as Cy")
        assert firefox.run("location.pathname") == f"/dice/t/{gm.table}"
        assert firefox.faults == []
