"""A real `splitdice serve` process on a free loopback port."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

OWNER_KEY = "owner-key-for-tests"
_COMMAND = [sys.executable, "-m", "splitdice"]


class Serving:
    """`with Serving(tmp_path / "tables.db") as server: httpx.get(f"{server.url}/health")`

    `options` are passed on to `serve`, and `popen` to `subprocess.Popen`. Limits are lifted, since
    all of a test's people share one address, unless `limits` is true.
    """

    owner_key = OWNER_KEY

    def __init__(self, db, *options, limits=False, program=_COMMAND, env=None, **popen):
        self.db = str(db)
        self.port = 0
        self.process = None
        self._options = [*options, *([] if limits else ["--no-limits"])]
        self._program = program
        self._env = env or {}
        self._popen = popen

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name) / "log"
        self._log.touch()
        return self.start()

    def __exit__(self, *_):
        self.kill()
        self._folder.cleanup()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def output(self):
        """All that the server has printed, over all its runs."""
        return self._log.read_text()

    def start(self):
        """Start it, on the port that it had before if it has run already."""
        before = len(self.output)
        command = ["serve", "--no-browser", "--db", self.db, "--port", str(self.port)]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [*self._program, *command, *self._options],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=os.environ | {"SPLITDICE_OWNER_KEY": OWNER_KEY} | self._env,
                **self._popen,
            )
        deadline = time.monotonic() + 90
        while not (
            found := re.search(r"serving at \S+:(\d+)\S*\n(?s:.*)Press Ctrl", self.output[before:])
        ):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"The server did not start:\n{self.output[before:]}")
            time.sleep(0.02)
        self.port = int(found[1])
        return self

    def kill(self):
        """End it at once, as `kill -9` does."""
        self.process.kill()
        self.process.wait()

    def stop(self, how=signal.SIGINT):
        """End it as Ctrl+C does. Its exit code."""
        self.process.send_signal(how)
        return self.process.wait(30)

    def restart(self):
        self.kill()
        return self.start()
