"""The pages' outbox, run by Node against a real server behind a faulty proxy."""

import json
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from splitdice.store.tables import Store
from tests.serving import Serving

ACTIONS = 400
ENDLESS = """
format = 2
title = "Endless"
[moves.roll]
dice.red = { count = 2 }
dice.blue = { count = 2 }
keep = 2
"""


@pytest.mark.skipif(not shutil.which("node"), reason="It needs Node.js.")
def test_actions_each_happen_once_and_no_message_is_false(tmp_path):
    with Serving(tmp_path / "tables.db") as server:
        wish = {"rules": ENDLESS, "players": ["Ann"]}
        made = httpx.post(f"{server.url}/api/tables", json=wish, trust_env=False).json()
        script = Path(__file__).with_name("faults.js")
        command = ["node", script, server.url, made["table"], made["seats"][0]["key"], str(ACTIONS)]
        run = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    with Store(server.db) as store:
        logged = [event.key for event in store.read(made["table"], 1)]
    assert len(run["told"]) == ACTIONS
    assert logged == [f"1:{one['request']}" for one in run["told"] if not one["refused"]]
    for one in run["told"]:
        assert ["has moved on" in refusal for refusal in one["refused"]] == [True] * one["stale"]
    assert run["left"] == 0
    # Five kinds of fault at each of three moments, clean passes, and tabs that were closed.
    assert len(run["met"]) == 17
    assert min(run["met"].values()) > 5
