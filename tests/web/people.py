"""The people of a test, who use a real server only through its API."""

import json
import secrets
from contextlib import ExitStack

import httpx
from websockets.sync.client import connect

PATIENCE = 30


class Host(ExitStack):
    def __init__(self, server):
        super().__init__()
        self.server = server
        # Loading certificates takes longer than most tests, and plain HTTP needs none.
        client = httpx.Client(base_url=server.url, timeout=PATIENCE, verify=False, trust_env=False)
        self.http = self.enter_context(client)

    def table(self, game="fight-the-machine", players=("Ann", "Bo"), **more):
        """The GM, then each player."""
        reply = self.http.post("/api/tables", json={"game": game, "players": players, **more})
        assert reply.status_code == 201, reply.text
        made = reply.json()
        keys = [made["key"], *(seat["key"] for seat in made["seats"])]
        return [Person(self, made["table"], key) for key in keys]


class Person:
    def __init__(self, host, table, key):
        self.host, self.table, self.key = host, table, key

    def holding(self, key):
        return Person(self.host, self.table, key)

    def at(self, host):
        return Person(host, self.table, self.key)

    def link(self, name):
        """Whoever follows the GM's `invite` or `watch` link."""
        return self.holding(self.get("/links").json()[name].partition("#key=")[2])

    def send(self, method, path, **more):
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        url = f"/api/tables/{self.table}{path}"
        return self.host.http.request(method, url, headers=headers, **more)

    def get(self, path, **query):
        return self.send("GET", path, params=query)

    def post(self, path, **body):
        return self.send("POST", path, json=body)

    def view(self, **query):
        return self.get("/view", **query).raise_for_status().json()["view"]

    def told(self):
        return [line["text"] for line in self.get("/journal").json()["lines"]]

    def move(self, type, **fields):
        return self.post("/moves", **{"type": type, "request": secrets.token_hex(8), **fields})

    def answer(self, value="", prompt=None, **query):
        """Answer the named prompt, or else the first, and expect it to work."""
        prompts = self.view(**query)["prompts"]
        asked = next(one for one in prompts if prompt in (None, one["id"]))
        reply = self.move("answer", prompt=asked["id"], stamp=asked["stamp"], value=value, **query)
        assert reply.status_code == 200, reply.text
        return reply.json()["view"]

    def use(self, tool, **fields):
        reply = self.move("answer", prompt=tool, value=fields)
        assert reply.status_code == 200, reply.text
        return reply.json()["view"]

    def join(self, request=None, **wish):
        return self.post("/join", request=request or secrets.token_hex(8), **wish)

    def connect(self, **options):
        url = f"ws://127.0.0.1:{self.host.server.port}/api/tables/{self.table}/live"
        options = {"proxy": None, "close_timeout": 0.1, "open_timeout": PATIENCE, **options}
        return Socket(self.host.enter_context(connect(url, **options)))

    def listen(self, **options):
        """A socket that has had its first message, which is kept as `first`."""
        socket = self.connect(**options)
        socket.send(key=self.key)
        socket.first = socket.next()
        return socket


class Socket:
    def __init__(self, connection):
        self.connection = connection

    def send(self, **message):
        self.connection.send(json.dumps(message))

    def next(self):
        return json.loads(self.connection.recv(PATIENCE))

    def so_far(self):
        """All that the server has sent up to now, which a pong marks the end of."""
        self.send(type="ping")
        return list(iter(self.next, {"type": "pong"}))


def refused(reply):
    return reply.status_code, reply.json()["error"]["code"]
