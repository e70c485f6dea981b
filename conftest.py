"""Fixtures for every test, the examples in docstrings and docs included."""

import os

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from splitdice.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def scratch_database(tmp_path, monkeypatch):
    """No test may touch the tables of whoever runs it."""
    monkeypatch.setenv("SPLITDICE_DB", str(tmp_path / "scratch-tables.db"))


@pytest.fixture
def run():
    """Run `splitdice` in this process. A traceback fails the test."""

    def run(*arguments, stdin=""):
        words = [str(argument) for argument in arguments]
        return CliRunner().invoke(main, words, input=stdin, catch_exceptions=False)

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI nothing may be skipped, or a missing browser or database would pass unnoticed."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report
