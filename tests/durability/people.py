"""Players as the product meets them: at a real `play` process, or at a real server."""

import json
import subprocess
import sys
from contextlib import contextmanager
from threading import Thread

import httpx
from websockets.sync.client import connect

from tests.store.samples import PATIENCE, eventually

SPLITDICE = [sys.executable, "-c", "from splitdice.cli.main import main; main()"]
ROLL, KEEP = "B2 B3 R3 R5", "B3 R5"

# One client for all, since making one loads every root certificate.
http = httpx.Client(timeout=PATIENCE, trust_env=False, headers={"Connection": "close"})


class Terminal:
    """`play` on a pipe. It echoes a line as it takes it up, so those before it are saved."""

    def __init__(self, location, table_id, **popen):
        self.process = subprocess.Popen(
            [*SPLITDICE, "play", "--resume", table_id, "--db", str(location)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **popen,
        )
        self.output = ""
        self._reader = Thread(target=self._read, daemon=True)
        self._reader.start()

    def type(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines))
        self.process.stdin.flush()
        return self

    def shows(self, words):
        eventually(lambda: words in self.output or not self._reader.is_alive())
        assert words in self.output, self.output
        return self

    def ready(self):
        """Wait until it stands at its prompt, which a refused answer leaves as it was."""
        return self.type("anyone there?").shows("> anyone there?\n")

    def finish(self):
        """End its input. Its exit code."""
        self.process.stdin.close()
        self._reader.join(PATIENCE)
        assert "Traceback" not in self.output, self.output
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()

    def _read(self):
        for line in self.process.stdout:
            self.output += line


class Player:
    """Ann, at a new table of a server. Any server on the same database will take her key."""

    def __init__(self, server, **table):
        table = table or {"game": "classic"}
        made = http.post(f"{server.url}/api/tables", json={"players": ["Ann"], **table})
        self.table, self._key = made.json()["table"], made.json()["seats"][0]["key"]
        self.view(server)

    def view(self, server):
        return self._ask("GET", server, "view").raise_for_status().json()["view"]

    def move(self, server, **move):
        return self._ask("POST", server, "moves", json=move)

    def note(self, server, words):
        """The words name the request, so that writing them again is a retry."""
        return self.move(server, type="note", request=words[:64], text=words)

    @contextmanager
    def watching(self, server, **options):
        url = f"ws://127.0.0.1:{server.port}/api/tables/{self.table}/live"
        with connect(url, proxy=None, open_timeout=PATIENCE, close_timeout=1, **options) as socket:
            socket.send(json.dumps({"key": self._key}))
            assert json.loads(socket.recv(PATIENCE))["type"] == "view"
            yield socket

    def _ask(self, method, server, path, **options):
        url = f"{server.url}/api/tables/{self.table}/{path}"
        headers = {"Authorization": f"Bearer {self._key}"}
        return http.request(method, url, headers=headers, **options)


def pushes_until(socket, words):
    """Read a socket until a message holds `words`. How many messages that took."""
    count = 1
    while words not in socket.recv(PATIENCE):
        count += 1
    return count
