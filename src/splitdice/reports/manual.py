"""The page that teaches a game, made from its rules file and nothing else."""

from collections.abc import Iterator

from msgspec.structs import replace

from splitdice.dice.leans import LEANS
from splitdice.dice.tables.describing import rows_text
from splitdice.games.catalogue import part_of
from splitdice.games.paper import as_written, procedure_in_words
from splitdice.mechanics.tracking import track_label
from splitdice.reports.document import Block, Grid, Heading, Items, Paragraph, filled_grid
from splitdice.reports.prose import CAUTION, prose_of
from splitdice.reports.wording.changes import effect_changes, effect_test, rate_of
from splitdice.reports.wording.expressions import KEPT, Phrases
from splitdice.reports.wording.moves import action_in_words, actions_of, move_in_words
from splitdice.reports.wording.names import face_words, hand_label
from splitdice.reports.wording.rolls import band_test, pool_words, repeated
from splitdice.rulebook.expressions.tree import ONE, call, kept
from splitdice.rulebook.format2 import Players
from splitdice.rulebook.moves import OTHER, Effect, Hand, Move, title_of
from splitdice.rulebook.random_tables import rules_tables
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Manual, Setting, SheetField, Track
from splitdice.text import listed

_NOTES = "The designer's notes"
_USUAL_POOLS = ("2 blue and 2 red dice", "2 dice")


def manual_page(rules: Rules) -> list[Block]:
    rules = as_written(rules)
    page: list[Block] = [Heading(rules.title, 1)]
    if rules.premise:
        page.append(Paragraph(rules.premise))
    if has_one_move(rules):
        page += _sections(_move_sections(rules, how_to_play(rules)), 2)
    else:
        page += _sections({"How to play": Items(how_to_play(rules), numbered=True)}, 2)
        for name in rules.moves:
            page += move_page(rules, name)
    manual, notes = prose_of(rules)
    tables = [(f"{one.name} ({one.die})", rows_text(one)) for one in rules_tables(rules.random)]
    sections: dict[str, Block | None] = {
        "Tracks": _tracks_grid(rules),
        "Hands and decks": hands_grid(rules),
        "Character sheet": _sheet_grid(rules),
        "Random tables": filled_grid(("table", "results"), tables),
        "Endings": filled_grid(("ending", "what happens"), list(rules.endings.items())),
        "Example of play": Paragraph(manual.example) if manual.example else None,
        "Our rulings": Items(manual.rulings) if manual.rulings else None,
        _NOTES: _notes_list(notes),
        "Settings": _settings_grid(rules),
        "Credit": Paragraph(credit) if (credit := credits_of(rules)) else None,
    }
    return [*page, *_sections(sections, 2)]


def move_page(rules: Rules, name: str) -> Iterator[Block]:
    move, part = rules.moves[name], move_alone(rules, name)
    yield Heading(f"Move: {move.title}")
    if text := move.text or (part.premise if name in rules.used else ""):
        yield Paragraph(text)
    sections = _move_sections(part, steps_of(part))
    if is_taught_by_the_whole(rules, name):
        sections |= {"How to play": None, "Effects": None}
    yield from filter(None, [sections.pop("How to play")])
    if name in rules.used:
        manual, notes = prose_of(part)
        sections["Our rulings"] = Items(manual.rulings) if manual.rulings else None
        sections[_NOTES] = _notes_list(notes)
        sections["Settings"] = _settings_grid(part)
    yield from _sections(sections, 3)


def _move_sections(rules: Rules, steps: tuple[str, ...]) -> dict[str, Block | None]:
    exact = exact_steps(rules)
    sections: dict[str, Block | None] = {
        "How to play": Items(steps, numbered=True) if steps else None,
        "In full" if rules.move().steps else "The roll": Items(exact, numbered=True)
        if exact
        else None,
    }
    for where, words in tabled_steps(rules):
        sections[f"Scoring{where}"] = scoring_grid(words)
        sections[f"What the roll means{where}"] = bands_grid(words)
        sections[f"Reading the total{where}"] = lookup_grid(words.step)
    return sections | {"Effects": effects_grid(rules), "Beside the roll": actions_grid(rules)}


def _sections(sections: dict[str, Block | None], level: int) -> Iterator[Block]:
    for title, block in sections.items():
        if block is None:
            continue
        yield Heading(title, level)
        if title == "Our rulings":
            yield Paragraph("These fill gaps in the published rules, as do the settings.")
        if title == _NOTES:
            yield Paragraph(CAUTION)
        yield block


def _notes_list(notes: Manual) -> Items | None:
    example = [f"An example: {notes.example}"] if notes.example else []
    lines = (*notes.play, *notes.rulings, *example)
    return Items(lines) if lines else None


def has_one_move(rules: Rules) -> bool:
    return len(rules.moves) == 1 and not rules.used


def move_alone(rules: Rules, name: str) -> Rules:
    """One move as a game of its own. It has a manual only if it is a game that is used."""
    part = part_of(as_written(rules), name)
    return part if name in rules.used else replace(part, manual=Manual())


def credits_of(rules: Rules) -> str:
    return " ".join(dict.fromkeys(r.manual.credit for r in (rules, *rules.used.values()))).strip()


def how_to_play(rules: Rules) -> tuple[str, ...]:
    """The steps that were written for these rules, or else steps worked out from their moves."""
    if written := prose_of(rules).true.play:
        return written
    order = " ".join(order_of_play(rules))
    if has_one_move(rules):
        return (*filter(None, [order]), *steps_of(rules))
    return (order,)


def order_of_play(rules: Rules) -> Iterator[str]:
    moves = listed((move.title for move in rules.moves.values()), "or")
    fewest, most = rules.players.min, rules.players.max
    if rules.players != Players():
        others = " or more" if most == Players().max else f" to {most}" if most > fewest else ""
        yield f"Players: {fewest}{others}{'' if rules.players.gm else ', with no GM'}."
    if rules.turns:
        yield "Take turns."
    if not has_one_move(rules):
        when = "On your turn" if rules.turns else "When the story calls for it"
        yield f"{when}, make a move: {moves}."
    if rules.ends == "first":
        yield "The game is over as soon as anyone reaches an ending."


def steps_of(rules: Rules) -> tuple[str, ...]:
    """Those of the one move."""
    told = (*move_in_words(rules, rules.move(), tabled=True), procedure_in_words(rules))
    return prose_of(rules).true.play or tuple(filter(None, told))


def tabled_steps(rules: Rules) -> list[tuple[str, Phrases]]:
    """The one move's steps that may have tables, each with what tells it from the others."""
    move = rules.move()
    every = (Phrases(rules, move, place) for place in range(len(move.steps)))
    steps = [one for one in every if one.step.bands or one.step.lookup or scores_leans(one.step)]
    if len(steps) < 2:
        return [("", steps[0] if steps else Phrases(rules, move))]
    titles = [one.step.title for one in steps]
    if len(set(titles)) < len(titles):
        titles = [f"{title} ({n})" for n, title in enumerate(titles, 1)]
    return [(f" in {title}", step) for title, step in zip(titles, steps, strict=True)]


def exact_steps(rules: Rules) -> tuple[str, ...]:
    """The one move's roll, where the written steps may not tell all of it."""
    move = rules.move()
    usual = move.is_split_roll and pool_words(move) in _USUAL_POOLS
    usual = usual and move.total == call("sum", kept("red", "blue")) and not move.hit
    told = usual or _teaches_steps(rules) or move.has_side_play or not prose_of(rules).true.play
    return () if told else move_in_words(rules, move, tabled=True)


def is_taught_by_the_whole(rules: Rules, name: str) -> bool:
    """Whether the steps of a game of several moves tell this one's flow."""
    own_flow = rules.moves[name].has_flow and name not in rules.used
    return own_flow and not has_one_move(rules) and bool(prose_of(rules).true.play)


def _teaches_a_flow(rules: Rules) -> bool:
    """Our own steps tell the inputs, effects and actions as the table meets them."""
    return rules.move().has_side_play and bool(prose_of(rules).true.play)


def scores_leans(move: Move) -> bool:
    return bool(move.leans) or any(effect.lean for effect in move.effects)


def scoring_grid(words: Phrases) -> Grid | None:
    """What the colours of a step's keep do."""
    move, rows = words.step, []
    for lean in LEANS if scores_leans(move) else ():
        effects = (effect_changes(words, e) for e in move.effects if e.lean == lean)
        effect = ", ".join(filter(None, effects)) or "no change"
        rows.append((f"{KEPT[lean]} ({lean})", effect, dict(move.leans).get(lean, "")))
    for one in move.effects:
        for unit, changes in _per_unit(words, one).items():
            rows.append((f"each {unit}", ", ".join(changes), ""))
    return filled_grid(("you keep", "effect", "meaning"), rows)


def _per_unit(words: Phrases, effect: Effect) -> dict[str, list[str]]:
    """An effect's changes by the die, pip or hit that earns them, if that is all there is to it."""
    move, units = words.step, dict[str, list[str]]()
    if not move.is_one_roll:
        return {}
    if effect.lean or effect.test != ONE or effect.text or len(effect.ways) > 1 or not move.keep:
        return {}
    for track, amount in effect.ways[0]:
        if (rate := rate_of(move, amount)) is None:
            return {}
        units.setdefault(rate.unit, []).append(f"{rate.each:+} {words.track(track)}")
    return units


def effects_grid(rules: Rules) -> Grid | None:
    """Those of a move of one roll that are not in its scoring."""
    words = Phrases(rules, rules.move())
    if _teaches_a_flow(rules) or not words.step.is_one_roll:
        return None
    rows = [
        (effect_test(words, effect), effect_changes(words, effect), effect.text)
        for effect in words.step.effects
        if not (effect.lean or effect.is_cost or _per_unit(words, effect))
    ]
    return filled_grid(("when", "effect", "story"), [row for row in rows if any(row[1:])])


def actions_grid(rules: Rules) -> Grid | None:
    actions = () if _teaches_a_flow(rules) else actions_of(rules.move())
    rows = [action_in_words(rules, rules.move(), action) for action in actions]
    return filled_grid(("action", "who and when", "what it does"), rows)


def bands_grid(words: Phrases) -> Grid | None:
    move = words.step
    rows = [(band_test(words, band), band.name, band.text) for band in move.bands]
    measure = "hits" if move.hit else "total"
    tested = any(band.test for band in move.bands)
    return filled_grid(("first that fits" if tested else measure, "band", "meaning"), rows)


def lookup_grid(move: Move) -> Grid | None:
    tables = {name: dict(table) for name, table in move.lookup}
    totals = sorted({total for table in tables.values() for total in table})
    rows = [(str(n), *(table.get(n, "") for table in tables.values())) for n in totals]
    return filled_grid(("total", *tables), rows)


def hands_grid(rules: Rules) -> Grid | None:
    rows = [
        (
            hand_label(rules, name),
            repeated(map(face_words, hand.start)) or "nothing",
            "; ".join(_hand_notes(rules, hand)),
        )
        for name, hand in rules.hands.items()
        if not hand.hidden
        and not (has_one_move(rules) and _teaches_steps(rules) and not hand.start)
    ]
    return filled_grid(("hand", "starts with", "notes"), rows)


def _teaches_steps(rules: Rules) -> bool:
    """Written steps are only a summary, unless rulings fill them out."""
    true = prose_of(rules).true
    return bool(rules.move().steps and true.play and true.rulings)


def _hand_notes(rules: Rules, hand: Hand) -> Iterator[str]:
    steps = [step for move in rules.moves.values() for step in move.every_step]
    steps += [action.step for move in rules.moves.values() for action in move.actions]
    puts = (name for step in steps for effect in step.effects for name, _ in effect.puts)
    yield "one for the whole table" if hand.shared else "one each"
    if hand.secret:
        yield "secret"
    if any(name.removeprefix(OTHER) == hand.name for name in puts):
        yield f"holds its highest {hand.max} at most"
    if any(group.draw == hand.name for step in steps for group in step.groups):
        yield "goes back to its start when it has too few to draw"


def _sheet_grid(rules: Rules) -> Grid | None:
    rows = [(f.label or title_of(name), _holds(f), f.help) for name, f in rules.sheet.items()]
    return filled_grid(("field", "holds", "what to write"), rows)


def _holds(field: SheetField) -> str:
    kind = {"text": "text", "number": "a number", "list": "a list"}[field.type]
    ranks = listed((f"{name} ({rank:+})" for name, rank in field.ranks.items()), "or")
    notes = {
        f"ranked {ranks}".strip(): field.ranked or ranks,
        f"ticked when {field.tick}": field.tick,
        "secret": field.secret,
    }
    return "; ".join([kind, *(note for note, holds in notes.items() if holds)])


def _tracks_grid(rules: Rules) -> Grid | None:
    rows = [
        (track_label(rules, name), _span(track), str(track.start), "; ".join(_notes(rules, track)))
        for name, track in rules.tracks.items()
        if not track.hidden
    ]
    return filled_grid(("track", "runs", "starts at", "notes"), rows)


def _span(track: Track) -> str:
    if track.max is None:
        return "without limit" if track.min is None else f"from {track.min}"
    return f"up to {track.max}" if track.min is None else f"{track.min} to {track.max}"


def _notes(rules: Rules, track: Track) -> Iterator[str]:
    if track.top in rules.shown_tracks:
        yield f"out of {track_label(rules, track.top)}"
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
