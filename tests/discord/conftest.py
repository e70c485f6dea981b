import time
from types import SimpleNamespace

import pytest

from splitdice import courtesy

_REAL_CLOCK = SimpleNamespace(monotonic=time.monotonic, sleep=time.sleep)


@pytest.fixture
def hall(tmp_path, caplog, monkeypatch):
    """The database of a test that `in_hall` runs. The test itself is given the `Hall`."""
    # simcord can move the loop's clock on a week, and a thread that gave way would wait that long.
    monkeypatch.setattr(courtesy, "time", _REAL_CLOCK)
    yield tmp_path / "tables.db"
    assert [one.exc_text for one in caplog.get_records("call") if one.levelname == "ERROR"] == []
