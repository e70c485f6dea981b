"""A disk that is full or read-only, under real processes."""

import ctypes
import json
import os
import resource
import subprocess
import sys

import pytest

from splitdice.store.tables import Store
from tests.durability.people import SPLITDICE, Player
from tests.serving import Serving
from tests.store.samples import new_table, notes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="They use Linux's process limits.")

_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE = 24, 1
_LIBC = ctypes.CDLL(None)


@pytest.fixture
def location(tmp_path):
    return tmp_path / "disk" / "tables.db"


def limit_files(pid, size):
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def heed_file_modes():
    """Run in a child: give up root's right to write to anything."""
    if os.geteuid() == 0:
        _LIBC.prctl(_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE, 0, 0, 0)


def story(location, table_id):
    with Store(location) as store:
        return notes(store, table_id)


def test_a_server_on_a_full_disk_refuses_moves_and_goes_on_once_there_is_room(location):
    with Serving(location) as server:
        ann = Player(server)
        limit_files(server.process.pid, location.with_suffix(".db-wal").stat().st_size + 30_000)
        replies = {f"Line {n}.": ann.note(server, f"Line {n}.") for n in range(12)}
        kept = [words for words, reply in replies.items() if reply.status_code == 200]
        refused = [words for words, reply in replies.items() if reply.status_code == 503]
        assert kept and refused and kept + refused == list(replies)
        assert replies[refused[0]].json()["error"]["code"] == "storage"
        assert "the disk is full" in server.output
        shown = json.dumps(ann.view(server))
        assert kept[-1] in shown and refused[0] not in shown
        assert story(location, ann.table) == kept

        limit_files(server.process.pid, resource.RLIM_INFINITY)
        assert {ann.note(server, words).status_code for words in replies} == {200}
        assert "Traceback" not in server.output
    assert story(location, ann.table) == list(replies)


def test_a_terminal_on_a_full_disk_stops_at_the_line_it_could_not_save(location, terminal):
    with Store(location) as store:
        table_id = new_table(store)
    sitting, lines = terminal(location, table_id).ready(), [f"n{n}" for n in range(30)]
    limit_files(sitting.process.pid, 40_000)
    assert sitting.type(*(f"/note {line}" for line in lines)).finish() == 2
    assert "the disk is full" in sitting.output and "Saved" not in sitting.output
    assert story(location, table_id) == lines[: sitting.output.count("> /note") - 1] != []


def test_a_story_can_be_read_from_a_disk_with_no_room_at_all(location):
    with Store(location) as store:
        table_id = new_table(store, "Once upon a time.")
    read = subprocess.run(
        [*SPLITDICE, "journal", table_id, "--db", location],
        capture_output=True,
        text=True,
        preexec_fn=lambda: limit_files(0, 0),
    )
    assert "Once upon a time." in read.stdout, read.stderr


def test_a_read_only_disk_can_be_read_and_says_why_it_takes_no_move(location, terminal):
    with Serving(location) as server:
        ann = Player(server)
        ann.note(server, "Before.")
        assert server.stop() == 0
    location.chmod(0o400)
    location.parent.chmod(0o500)

    sitting = terminal(location, ann.table, preexec_fn=heed_file_modes).type("/note Refused.")
    with Serving(location, preexec_fn=heed_file_modes) as server:
        assert "Before." in json.dumps(ann.view(server))
        assert ann.note(server, "After.").status_code == 503
        assert sitting.finish() == 2
        assert "Before." in sitting.output
        assert "read-only" in sitting.output and "read-only" in server.output

        location.parent.chmod(0o700)
        location.chmod(0o600)
        assert ann.note(server, "After.").status_code == 200
        assert "Traceback" not in server.output
    assert story(location, ann.table) == ["Before.", "After."]
