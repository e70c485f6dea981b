"""A game on one printed page: its rules in brief, its tables, and tracks to tick."""

import re
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from splitdice.dice.leans import LEANS
from splitdice.games.stakes.odds import total_weights
from splitdice.games.stakes.targets import LADDER, TONES, tone_of
from splitdice.reports import manual
from splitdice.reports.document import Grid
from splitdice.reports.sheet_tracks import printed_tracks
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Forces
from splitdice.text import percent, printable

ASSETS = Path(__file__).with_name("templates")

_TEMPLATES = Environment(
    loader=FileSystemLoader(ASSETS),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
)
_NOT_FOR_PLAY = re.compile(r"The \w+ command |The published |As published|The bands are ours")
_BLANKS = {
    "customs": ("The notebook", ("action", "verdict", "employer's view")),
    "worlds": ("The worlds", ("world", "Champion", "figures", "quests", "verdict")),
    "stakes": ("Tags", ("tag", "who or what has it")),
}
"""What a flow has its players write down, besides their tracks."""


class Rung(NamedTuple):
    total: int
    at_least: str
    at_most: str


def sheet_page(rules: Rules) -> str:
    """A whole HTML file, which needs nothing beside it."""
    return _TEMPLATES.get_template("sheet_page.html").render(
        title=rules.title,
        sheet=sheet_markup(rules),
        style=(ASSETS / "sheet.css").read_text("utf-8"),
        script=(ASSETS / "sheet.js").read_text("utf-8").replace("export ", ""),
    )


def sheet_markup(rules: Rules) -> str:
    """The sheet as one HTML element, with no script or style in it."""
    has_ladder = rules.flow == "stakes"
    return _TEMPLATES.get_template("sheet.html").render(
        rules=rules,
        steps=manual.how_to_play(rules),
        rulings=_rulings(rules),
        forces=_forces(rules),
        changed=rules.changed_settings,
        scoring=_scoring(rules),
        sample_keeps=_sample_keeps(rules),
        bands=_bands(rules),
        lookup=manual.lookup_grid(rules),
        tracks=printed_tracks(rules),
        ladder=_ladder(rules) if has_ladder else [],
        starts=TONES.get(tone_of(rules.values), TONES["standard"]),
        blanks=_BLANKS.get(rules.flow, ("The story so far", ())),
    )


def _rulings(rules: Rules) -> list[str]:
    """A flow's rules are in its code, so on paper its rulings must stand in for that."""
    if rules.flow == "split":
        return []
    return [text for text in rules.manual.rulings if not _NOT_FOR_PLAY.match(text)]


def _forces(rules: Rules) -> dict[str, str]:
    """Each colour's force, or nothing where the table has yet to name it."""
    if rules.dice.plain:
        return {}
    names = {colour: getattr(rules.forces, colour) for colour in ("blue", "red")}
    return {colour: "" if n == getattr(Forces(), colour) else n for colour, n in names.items()}


def _scoring(rules: Rules) -> Grid | None:
    """The manual's table, with no line break between a change and its track."""
    grid = manual.scoring_grid(rules)
    if grid is None:
        return None
    rows = (
        (kept, re.sub(r"([+-]\d+|^no) ", "\\1\u00a0", effect), *rest)
        for kept, effect, *rest in grid.rows
    )
    return Grid(grid.columns, tuple(rows))


def _sample_keeps(rules: Rules) -> list[list[tuple[str, int]]]:
    """Dice to draw beside each row of the scoring table that is about a lean."""
    high, low = min(5, rules.dice.sides), min(3, rules.dice.sides - 1)
    samples = {
        "red-pair": [("red", low), ("red", high)],
        "red-high": [("blue", low), ("red", high)],
        "tie": [("blue", low), ("red", low)],
        "blue-high": [("blue", high), ("red", low)],
        "blue-pair": [("blue", low), ("blue", high)],
    }
    return [samples[lean] for lean in LEANS] if rules.score or rules.leans else []


def _bands(rules: Rules) -> Grid | None:
    grid = manual.bands_grid(rules)
    if grid is None:
        return None
    rows = (
        (span, f"{name}\u00a0✓" if band.success else name, *rest)
        for band, (span, name, *rest) in zip(rules.bands, grid.rows, strict=True)
    )
    return Grid(grid.columns, tuple(rows))


def _ladder(rules: Rules) -> list[Rung]:
    weights = total_weights(rules.dice.pool.size)

    def chance(low: int, high: int) -> str:
        ways = sum(weights[total] for total in range(low, high + 1))
        return percent(Fraction(ways, weights.total()), 0)

    return [Rung(n, chance(n, LADDER[-1]), chance(LADDER[0], n)) for n in reversed(LADDER)]
