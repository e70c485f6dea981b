"""A real PostgreSQL for tests, in a temporary folder and on a free loopback port."""

import atexit
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from functools import cache
from itertools import count
from pathlib import Path

import pytest

PASSWORD = "swordfish-7"


class Postgres:
    def __init__(self, programs, durable=False):
        self.programs = programs
        self._durable = durable
        # pytest's own folders are closed to the user that PostgreSQL runs as under root.
        self.folder = Path(tempfile.mkdtemp(prefix="splitdice-postgres-"))
        self._names = count()
        self._process = None
        self._as_user = {"cwd": self.folder}
        (self.folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:
            self._as_user |= {"user": "nobody", "extra_groups": []}
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        options = "-D data -U splitdice -A md5 --pwfile password -E UTF8 --no-locale --no-sync"
        subprocess.run(
            [programs / "initdb", *options.split()],
            check=True,
            stdout=subprocess.DEVNULL,
            **self._as_user,
        )
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def url(self, database="postgres", password=PASSWORD, port=None):
        return f"postgresql://splitdice:{password}@127.0.0.1:{port or self.port}/{database}"

    def new_database(self):
        name = f"test{next(self._names)}"
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def emptied_database(self):
        """The same database each time, since a new one is hundreds of files to make and remove."""
        with self.connect() as connection:
            connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        return self.url()

    def connect(self, url=None):
        import psycopg

        return psycopg.connect(url or self.url(), autocommit=True)

    def start(self):
        import psycopg

        # Tests kill processes, not the machine, so what the kernel holds is as good as on disk.
        options = f"-D data -h 127.0.0.1 -p {self.port} -c unix_socket_directories="
        options += "" if self._durable else " -c fsync=off"
        with (self.folder / "log").open("a") as log:
            self._process = subprocess.Popen(
                [self.programs / "postgres", *options.split()], stderr=log, **self._as_user
            )
        deadline = time.monotonic() + 60
        while True:
            try:
                return self.connect().close()
            except psycopg.OperationalError:
                if self._process.poll() is not None or time.monotonic() > deadline:
                    pytest.fail(f"PostgreSQL did not start:\n{(self.folder / 'log').read_text()}")
                time.sleep(0.05)

    def crash(self):
        """Stop at once, with no checkpoint, so that the next start has to recover."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait()

    def remove(self):
        self.crash()
        shutil.rmtree(self.folder)


def postgres_programs():
    """Without PostgreSQL it skips, or fails in CI."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    if not initdb:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed.")
    return Path(initdb).resolve().parent


@cache
def shared_postgres():
    """This process's server, started on first use."""
    server = Postgres(postgres_programs())
    atexit.register(server.remove)
    server.start()
    return server


@pytest.fixture
def postgres():
    return shared_postgres()


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """Where an empty database of each kind is."""
    if request.param == "sqlite":
        return str(tmp_path / "tables.db")
    return shared_postgres().emptied_database()
