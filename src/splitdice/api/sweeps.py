"""Any question about a game, asked over many values."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from splitdice.analysis.design.sweeps import Sweep, run_sweep
from splitdice.api.game import Game
from splitdice.api.odds import rules_or_dice
from splitdice.results import Result
from splitdice.rulebook.rules import Rules


def sweep(
    question: Callable[..., Result],
    game: Game | str | Path,
    over: Mapping[str, Iterable[int | str] | int | str] | None = None,
    *,
    strategies: Sequence[str] = (),
    **keywords: Any,
) -> Sweep:
    """Ask `odds`, `arc`, `best` or `simulate` at every value of some settings, inputs or starting
    tracks, and under each of `strategies`. Other keywords go to the question.

    >>> from splitdice import odds
    >>> found = sweep(odds, "dice-pool", {"size": range(2, 5)}, strategies=["hits", "blue"])
    >>> [(row["size"], row["strategy"], row["mean"]) for row in found[:2]]
    [(2, 'hits', 1.625), (2, 'blue', 1.0)]
    """

    def answer(rules: Rules, **given: Any) -> Result:
        return question(Game(rules), **given)

    texts = [strategies] if isinstance(strategies, str) else strategies
    return run_sweep(answer, rules_or_dice(game), over or {}, texts, keywords)
