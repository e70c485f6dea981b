"""A file's settings: which there are, the values chosen, and the parts that depend on them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from splitdice.dice.leans import LEANS
from splitdice.errors import RulesError
from splitdice.rulebook.expressions.tree import constant
from splitdice.rulebook.fitting import Fitter, schema_key
from splitdice.rulebook.moves import Band, Move
from splitdice.rulebook.schema import GameFile, Manual, Name, OtherDefault, Setting, SettingValue
from splitdice.text import folded, listed, quoted, unknown, whole_number

_SEVEN = Setting("edge", ("edge", "success", "failure"), help="What a total of 7 counts as.")
_PROCEDURE = Setting(
    choices=("plain", "lesson", "cut"),
    help="Roll alone, pass the spare dice on as a Lesson, or have another player cut them.",
)
_MENTION = re.compile(r"\$(\w+)")
STANDARD_SETTINGS = ("seven", "procedure")


def parse_assignments(assignments: Iterable[str]) -> dict[str, SettingValue]:
    """`["goal=30"]` as `{"goal": "30"}`."""
    chosen: dict[str, SettingValue] = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise RulesError(f"Write a setting as NAME=VALUE, not {quoted(assignment)}.")
        chosen[name.strip()] = value.strip()
    return chosen


def setting_table(written: object) -> dict[str, Any]:
    """A setting as a table: a bare value is its default, and a bare list is its choices."""
    if isinstance(written, dict):
        return written
    return {"choices" if isinstance(written, list) else "default": written}


def declared_settings(written: object, fitter: Fitter) -> dict[str, Setting]:
    """The `[settings]` table, with every default filled in and checked."""
    if isinstance(written, dict):
        written = {name: setting_table(spec) for name, spec in written.items()}
    settings = {}
    for name, setting in fitter.build(written, dict[Name, Setting], "settings").items():
        key = f"settings.{name}"
        if schema_key(name) == "procedure":
            fitter.refuse(key, "Every game that can use this setting has it. Remove it here.")
        if schema_key(name) == "seven":
            name, setting = "seven", replace(_SEVEN, default=setting.default)
        setting = replace(setting, choices=tuple(map(_as_number_or_word, setting.choices)))
        default = next(iter(setting.choices), None) if setting.default is None else setting.default
        if default is None:
            fitter.refuse(key, "Give this setting a default or a list of choices.")
        try:
            settings[name] = replace(setting, default=setting_value(name, setting, default))
        except RulesError as error:
            fitter.refuse(key, error.problem)
    return {name: _with_checked_cases(name, settings, fitter) for name in settings}


def _with_checked_cases(name: str, settings: Mapping[str, Setting], fitter: Fitter) -> Setting:
    setting, others = settings[name], [other for other in settings if other != name]
    cases = []
    for place, case in enumerate(setting.instead, 1):
        try:
            for other in case.given.keys() - others:
                raise RulesError(unknown("setting", other, others))
            given = {n: setting_value(n, settings[n], value) for n, value in case.given.items()}
            cases.append(OtherDefault(given, setting_value(name, setting, case.default)))
        except RulesError as error:
            fitter.refuse(f"settings.{name}.instead[{place}]", error.problem)
    return replace(setting, instead=tuple(cases))


def standard_settings(file: GameFile, moves: Mapping[str, Move]) -> dict[str, Setting]:
    """The settings that rules of this shape have without declaring them."""
    settings = {}
    steps = (step for move in moves.values() for step in move.every_step)
    if any(_is_edge(band) for step in steps for band in step.bands):
        settings["seven"] = file.settings.get("seven", _SEVEN)
    if len(moves) == 1 and all(m.is_split_roll and not m.has_side_play for m in moves.values()):
        settings["procedure"] = replace(_PROCEDURE, default=file.procedure)
    return settings


def chosen_values(
    settings: Mapping[str, Setting], chosen: Mapping[str, SettingValue]
) -> dict[str, SettingValue]:
    """The value of each of `settings`. Choices for other settings are passed over."""
    wishes = {schema_key(name): value for name, value in chosen.items()}
    values = {
        name: setting_value(name, setting, wishes.get(schema_key(name), setting.default))
        for name, setting in settings.items()
    }
    for name, setting in settings.items():
        if setting.instead and schema_key(name) not in wishes:
            values[name] = setting_value(name, setting, setting.default_with(values))
    return values


def setting_value(name: str, setting: Setting, wish: object) -> SettingValue:
    if isinstance(wish, int) and abs(wish) >= 10**18:
        wish = "a huge number"
    value = _as_number_or_word(str(wish))
    if setting.choices:
        for choice in setting.choices:
            if folded(str(choice)) == folded(str(value)):
                return choice
        allowed = listed(setting.choices, "or")
    elif isinstance(value, int) and setting.min <= value <= setting.max:
        return value
    else:
        allowed = f"a whole number from {setting.min:,} to {setting.max:,}"
    raise RulesError(f"The setting {name} cannot be {quoted(wish)}. Use {allowed}.")


def with_variants(
    document: dict[str, Any],
    when: object,
    settings: Mapping[str, Setting],
    fitter: Fitter,
) -> dict[str, Any]:
    """`document` with each `[when.SETTING.VALUE]` table that applies laid over it."""
    variants = fitter.build(when, dict[Name, dict[Name, dict[str, Any]]], "when")
    for name, by_value in variants.items():
        if name not in settings:
            fitter.refuse(f"when.{name}", unknown("setting", name, settings))
        for written, overlay in by_value.items():
            try:
                value = setting_value(name, settings[name], written)
            except RulesError as error:
                fitter.refuse(f"when.{name}.{written}", error.problem)
            if value == fitter.settings[name]:
                document = overlaid(document, overlay)
    return document


def with_values(manual: Manual, values: Mapping[str, SettingValue]) -> Manual:
    """`manual` with each `$name` in its steps and rulings as that setting's value."""

    def filled(text: str) -> str:
        return _MENTION.sub(lambda found: str(values.get(found[1], found[0])), text)

    return replace(
        manual, play=tuple(map(filled, manual.play)), rulings=tuple(map(filled, manual.rulings))
    )


def with_seven(move: Move, seven: SettingValue) -> Move:
    """The move once a 7 has joined the band above it or the one below."""
    if move.steps:
        return replace(move, steps=tuple(with_seven(step, seven) for step in move.steps))
    if seven == "edge" or not any(map(_is_edge, move.bands)):
        return move
    rising, bands = seven == "success", list(move.bands)
    place = next(n for n, band in enumerate(bands) if _is_edge(band))
    for index, band in enumerate(bands):
        meets = band.low == constant(8) if rising else band.high == constant(6)
        if meets and band.success == rising and band.test is None:
            bands[index] = replace(band, **{"low" if rising else "high": constant(7)})
            del bands[place]
            break
    else:
        bands[place] = Band(str(seven), constant(7), constant(7), success=rising)
    return replace(move, bands=tuple(bands))


def _is_edge(band: Band) -> bool:
    return (band.name, band.low, band.high, band.test) == ("edge", constant(7), constant(7), None)


def _as_number_or_word(value: SettingValue) -> SettingValue:
    number = whole_number(str(value))
    return value if number is None else number


def overlaid(base: dict[str, Any], overlay: dict[str, Any]) -> dict[str, Any]:
    """`base` with the keys of `overlay` laid over it, table within table."""
    merged = dict(base)
    for key, value in overlay.items():
        # A lean's effect is replaced whole, so that a variant can take a change away.
        if isinstance(value, dict) and isinstance(base.get(key), dict) and key not in LEANS:
            value = overlaid(base[key], value)
        merged[key] = value
    return merged
