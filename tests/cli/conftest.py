import json
import shlex

import pytest


@pytest.fixture
def play(run):
    """Play these lines, and get the final state, with each character under its name."""

    def play(arguments, *lines):
        stdin = "".join(f"{line}\n" for line in lines)
        result = run("play", *shlex.split(arguments), "--json", stdin=stdin)
        assert result.exit_code == 0, result.stderr
        state = json.loads(result.stdout)
        return {**state, "errors": result.stderr} | {c["name"]: c for c in state["characters"]}

    return play
