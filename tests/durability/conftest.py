import pytest

from tests.durability.people import Terminal
from tests.postgres import location, postgres
from tests.store.samples import store

__all__ = ["location", "postgres", "store", "terminal"]


@pytest.fixture
def terminal():
    """Start `splitdice play --resume`. None of these processes outlives the test."""
    started = []

    def start(location, table_id, **popen):
        started.append(Terminal(location, table_id, **popen))
        return started[-1]

    yield start
    for one in started:
        one.kill()
