"""Two servers on one PostgreSQL."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event

import pytest
from sqlalchemy import insert

from splitdice.store.keys import Keys
from splitdice.store.rows import event_row
from splitdice.store.schema import events
from tests.durability.people import Player, http, pushes_until
from tests.postgres import PASSWORD, shared_postgres
from tests.serving import Serving
from tests.store.samples import PATIENCE, eventually, note, notes


@pytest.fixture(scope="module")
def location():
    return shared_postgres().new_database()


@pytest.fixture(scope="module")
def servers(location):
    with Serving(location) as east, Serving(location) as west:
        yield east, west
        for server in (east, west):
            assert "Traceback" not in server.output and PASSWORD not in server.output


def test_a_move_on_one_reaches_a_watcher_on_the_other(servers):
    ann = Player(servers[0])
    for mover, other in (servers, servers[::-1]):
        with ann.watching(other) as watcher:
            assert ann.note(mover, f"From {mover.port}.").status_code == 200
            assert pushes_until(watcher, f"From {mover.port}.") == 1


def test_a_link_replaced_elsewhere_stops_working_on_both(servers, store):
    ann = Player(servers[0])
    with ann.watching(servers[1]) as watcher:
        Keys(store.database).replace(ann.table, 1)
        assert json.loads(watcher.recv(PATIENCE))["type"] == "closed"
    assert [ann.note(server, "Locked out.").status_code for server in servers] == [401, 401]


def test_requests_sent_to_both_at_once_act_once(servers, store):
    ann, lines = Player(servers[0]), [f"Line {n}." for n in range(25)]
    with ThreadPoolExecutor() as pool:
        statuses = pool.map(lambda s: {ann.note(s, words).status_code for words in lines}, servers)
    assert list(statuses) == [{200}, {200}]
    assert notes(store, ann.table) == lines


def test_a_lost_notification_only_delays_a_watcher(servers, store):
    ann = Player(servers[0])
    with ann.watching(servers[1]) as watcher:
        with store.database.writing() as connection:
            connection.execute(insert(events), event_row(ann.table, 1, note("Unannounced.")))
        assert pushes_until(watcher, "Unannounced.") == 1


def test_play_goes_on_through_a_crash_of_the_database(servers, store, postgres):
    east, west = servers
    ann, acknowledged, enough = Player(east), [], Event()

    def narrate():
        for n in count():
            while (status := ann.note(east, f"Line {n}.").status_code) != 200:
                assert status == 503
                if enough.wait(0.05):
                    return
            acknowledged.append(f"Line {n}.")
            if enough.is_set():
                return

    with ann.watching(west, max_queue=None) as watcher, ThreadPoolExecutor() as pool:
        narrating = pool.submit(narrate)
        try:
            eventually(lambda: len(acknowledged) > 5)
            postgres.crash()
            try:
                assert http.get(f"{west.url}/health").status_code == 503
                eventually(lambda: "cannot be reached" in west.output)
            finally:
                postgres.start()
            before = len(acknowledged)
            eventually(lambda: len(acknowledged) > before + 5 or narrating.done())
        finally:
            enough.set()
        narrating.result()
        assert pushes_until(watcher, acknowledged[-1])
    assert notes(store, ann.table) == acknowledged
    assert [http.get(f"{server.url}/health").status_code for server in servers] == [200, 200]
