import pytest


@pytest.fixture
def hall(tmp_path, caplog):
    """The database of a test that `in_hall` runs. The test itself is given the `Hall`."""
    yield tmp_path / "tables.db"
    assert [one.exc_text for one in caplog.get_records("call") if one.levelname == "ERROR"] == []
