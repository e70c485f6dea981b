"""The page that teaches a game, made from its rules file and nothing else."""

from collections.abc import Iterator

from splitdice import limits
from splitdice.dice.leans import LEANS
from splitdice.mechanics.tracking import effect_text, track_label
from splitdice.reports.document import Block, Grid, Heading, Items, Paragraph, filled_grid
from splitdice.rulebook.format1 import TotalBand as Band
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Setting, Track
from splitdice.text import listed

_KEPT = {
    "red-pair": "two red",
    "red-high": "one of each, red higher",
    "tie": "one of each, equal",
    "blue-high": "one of each, blue higher",
    "blue-pair": "two blue",
}
_PROCEDURES = {
    "lesson": "Players go in turn, and the two dice left over pass on as the Lesson. Accept it "
    "as your keep and move one of your tracks by 1. Or refuse it, add two fresh dice and keep "
    "any two, and its giver may move one of theirs.",
    "cut": "Before you keep, the next player divides your dice into two pairs. Keep one of them.",
}


def manual_page(rules: Rules) -> list[Block]:
    page: list[Block] = [Heading(rules.title, 1)]
    if rules.premise:
        page.append(Paragraph(rules.premise))
    manual = rules.manual
    sections: dict[str, Block | None] = {
        "How to play": Items(how_to_play(rules), numbered=True),
        "Scoring": scoring_grid(rules),
        "What the roll means": bands_grid(rules),
        "Reading the total": lookup_grid(rules),
        "Tracks": _tracks_grid(rules),
        "Endings": filled_grid(("ending", "what happens"), list(rules.endings.items())),
        "Example of play": Paragraph(manual.example) if manual.example else None,
        "Our rulings": Items(manual.rulings) if manual.rulings else None,
        "Settings": _settings_grid(rules),
        "Credit": Paragraph(manual.credit) if manual.credit else None,
    }
    for title, block in sections.items():
        if block is None:
            continue
        page.append(Heading(title))
        if title == "Our rulings":
            page.append(Paragraph("These fill gaps in the published rules, as do the settings."))
        page.append(block)
    return page


def how_to_play(rules: Rules) -> tuple[str, ...]:
    """The file's own steps, or else steps worked out from its dice."""
    dice = rules.dice
    sides = "" if dice.sides == 6 else f" with {dice.sides} sides"
    measure = f"Each kept {dice.hit} or more is a hit." if dice.hit else "Their sum is the total."
    steps = rules.manual.play or (
        f"When the story calls for it, roll {dice.pool}{sides}.",
        f"Keep any {dice.keep}. {measure}",
        "The colours that you keep move your tracks. Reaching an ending retires your character.",
    )
    taught = rules.manual.play and rules.procedure in " ".join(steps).lower() + rules.title.lower()
    if rules.procedure in _PROCEDURES and not taught:
        return (*steps, _PROCEDURES[rules.procedure])
    return steps


def scoring_grid(rules: Rules) -> Grid | None:
    rows = []
    for lean in LEANS if rules.score or rules.leans else ():
        effects = list(dict.fromkeys(effect_text(rules, e) for e in rules.lean_effects(lean)))
        effect = effects[0] if len(effects) == 1 else f"your choice: {'; or '.join(effects)}"
        rows.append((f"{_KEPT[lean]} ({lean})", effect, rules.leans.get(lean, "")))
    for unit, table in (("die", rules.per_die), ("pip", rules.per_pip), ("hit", rules.per_hit)):
        rows += [(f"each {force} {unit}", effect_text(rules, e), "") for force, e in table.items()]
    return filled_grid(("you keep", "effect", "meaning"), rows)


def bands_grid(rules: Rules) -> Grid | None:
    rows = [(band_range(band), band.name, band.text) for band in rules.bands]
    return filled_grid(("hits" if rules.dice.hit else "total", "band", "meaning"), rows)


def band_range(band: Band) -> str:
    if band.low == -limits.NUMBER:
        return "any" if band.high == limits.NUMBER else f"up to {band.high}"
    if band.high == limits.NUMBER:
        return f"{band.low} or more"
    return str(band.low) if band.low == band.high else f"{band.low} to {band.high}"


def lookup_grid(rules: Rules) -> Grid | None:
    tables = rules.lookup.values()
    totals = sorted({total for table in tables for total in table})
    rows = [(str(total), *(table.get(total, "") for table in tables)) for total in totals]
    return filled_grid(("total", *rules.lookup), rows)


def _tracks_grid(rules: Rules) -> Grid | None:
    rows = [
        (track_label(rules, name), _span(track), str(track.start), "; ".join(_notes(track)))
        for name, track in rules.tracks.items()
    ]
    return filled_grid(("track", "runs", "starts at", "notes"), rows)


def _span(track: Track) -> str:
    if track.max is None:
        return "without limit" if track.min is None else f"from {track.min}"
    return f"up to {track.max}" if track.min is None else f"{track.min} to {track.max}"


def _notes(track: Track) -> Iterator[str]:
    for bound, ending in track.endings:
        yield f"ending {ending} at {bound}"
    if stages := [
        f"{name} ({at})" for at, name in zip(track.stages.at, track.stages.names, strict=True)
    ]:
        yield f"stages: {', '.join(stages)}"
    if track.stages.floor:
        yield "never falls below a stage reached"
    if track.event_every:
        yield f"an event every {track.event_every}"
    if track.secret:
        yield "secret"
    if track.shared:
        yield "one for the whole table"


def _settings_grid(rules: Rules) -> Grid | None:
    rows = [
        (name, str(rules.values[name]), _allowed(setting), setting.help)
        for name, setting in rules.settings.items()
    ]
    return filled_grid(("setting", "value", "can be", "what it does"), rows)


def _allowed(setting: Setting) -> str:
    return listed(setting.choices, "or") or f"{setting.min:,} to {setting.max:,}"
