from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from splitdice import courtesy
from splitdice.games.catalogue import load_rules
from splitdice.table.log import Answer
from splitdice.table.table import Table
from splitdice.table.view import view_of


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1.0, waits=0)

    def sleep(seconds):
        clock.now += seconds
        clock.waits += 1

    monkeypatch.setattr(courtesy, "time", SimpleNamespace(monotonic=lambda: clock.now, sleep=sleep))
    monkeypatch.setattr(courtesy, "_hurry_until", 0.0)
    return clock


@pytest.mark.parametrize(("patient", "hurried", "waits"), [(1, 1, 1), (1, 0, 0), (0, 1, 0)])
def test_only_long_work_waits_and_only_for_a_move(clock, patient, hurried, waits):
    table = Table.in_memory(load_rules("classic"), ["Ann"])
    table.submit(Answer(seat=1, prompt="roll", value="B1 B2 R3 R4"))
    if hurried:
        courtesy.briefly(list, 1)
    with ThreadPoolExecutor(1, initializer=courtesy.be_patient if patient else None) as thread:
        thread.submit(view_of, table.story, 1, 0).result()
    assert clock.waits == waits


def test_long_work_gets_a_share_of_a_server_that_is_always_busy(clock):
    def work():
        for _ in range(1000):
            courtesy.briefly(list, 1)
            courtesy.give_way()
            clock.now += 0.0001

    with ThreadPoolExecutor(1, initializer=courtesy.be_patient) as thread:
        thread.submit(work).result()
    assert 0.1 / (clock.now - 1) == pytest.approx(0.2, abs=0.05)


def test_brief_work_is_cut_short_at_its_deadline_and_later_work_is_not(clock):
    def work():
        for _ in range(10):
            courtesy.give_way()
            clock.now += 1

    with pytest.raises(courtesy.TooLongError):
        courtesy.briefly(work, 2.5)
    assert clock.now == 4
    work()
    assert clock.now == 14
