"""Each game's recorded playthrough.

`playthroughs/ID.txt` holds the options for `splitdice play ID` on its first line, then one answer
a line. `ID.md` is the GM's journal afterwards. To record one, run this file with RECORD=1 set,
and read what it wrote.
"""

import json
import os
import re
import shlex
from pathlib import Path

import pytest

from splitdice.games.catalogue import GAME_IDS

FOLDER = Path(__file__).with_name("playthroughs")


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_playthrough(game_id, run):
    options, _, answers = (FOLDER / f"{game_id}.txt").read_text("utf-8").partition("\n")
    played = run("play", game_id, *shlex.split(options), "--json", stdin=answers)
    assert (played.exit_code, played.stderr) == (0, "")
    journal = run("journal", json.loads(played.stdout)["table"], "--as", "GM").stdout
    journal = re.sub(r"(?m)^## \d{4}-\d\d-\d\d\n\n", "", journal)
    recording = FOLDER / f"{game_id}.md"
    if os.environ.get("RECORD"):
        recording.write_text(journal, "utf-8")
    assert journal == recording.read_text("utf-8")

    drawn = run("play", game_id, *shlex.split(options), stdin=answers)
    assert (drawn.exit_code, drawn.stderr) == (0, "")
