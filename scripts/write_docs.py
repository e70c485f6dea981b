"""Write the parts of the manual that come from the code: game pages, commands and file keys."""

import re
from collections import Counter
from collections.abc import Sequence
from inspect import cleandoc
from itertools import chain
from pathlib import Path
from textwrap import dedent

import click
from msgspec import inspect as kinds

from splitdice.cli.main import SECTIONS, main
from splitdice.games.catalogue import GAME_IDS, game_for, load_rules
from splitdice.reports.document import markdown
from splitdice.reports.manual import manual_page
from splitdice.rulebook import format1, format2, schema
from splitdice.rulebook.expressions.functions import FUNCTIONS, LEFT
from splitdice.rulebook.json_schema import rules_schema_text

DOCS = Path(__file__).resolve().parent.parent / "docs"
MARK = "<!-- From here on, scripts/write_docs.py writes this page. -->\n\n"
SAID_IN_THE_INDEX = re.compile(
    r"^These fill gaps.*\n\n"
    r"|^- (The bands are ours\. A 7|A retired character's player may bring in another\. One).*\n"
    r"|^\| (seven \| edge|procedure \| plain) \|.*\n",
    re.MULTILINE,
)
TABLES = {
    "The top of the file": format2.Format2,
    "`players`": format2.Players,
    "`outcome`": format2.OutcomeRule,
    "`[settings.NAME]`": schema.Setting,
    "`[forces]`": schema.Forces,
    "`[tracks.NAME]`": schema.Track,
    "`[tracks.NAME.stages]`": schema.Stages,
    "`[hands.NAME]`": format2.HandRule,
    "`[moves.NAME]`": format2.MoveRule,
    "`[[moves.NAME.steps]]`, beside a move's keys from `label` to `require`": format2.StepRule,
    "`[moves.NAME.actions.NAME]`": format2.ActionRule,
    "A move's `inputs.NAME`": format2.InputRule,
    "An entry of an input's `options`": format2.WordRule,
    "A move's `dice.NAME`": format2.GroupRule,
    "A move's `reroll`": format2.RerollRule,
    "An entry of a move's `bands`": format2.BandRule,
    "An entry of a move's `effects`": format2.EffectRule,
    "`[sheet.NAME]`": schema.SheetField,
    "An entry of a ready character's list": schema.Entry,
    "`[manual]`": schema.Manual,
    "Format 1, in place of `moves`": format1.Format1,
    "Format 1's `[dice]`": format1.DiceRule,
    "Format 1's `[[bands]]`": format1.TotalBand,
}
LISTED_ALREADY = {
    format1.Format1: schema.GameFile.__struct_fields__,
    format2.StepRule: format2.RollRule.__struct_fields__,
}


def table(columns: list[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cell.replace('|', '&#124;') for cell in row)} |" for row in rows]
    return "\n".join([f"| {' | '.join(columns)} |", "|---" * len(columns) + "|", *lines]) + "\n"


def game_index() -> str:
    rows = []
    for rules in map(load_rules, GAME_IDS):
        game = game_for(rules)
        players = "-".join(map(str, dict.fromkeys([game.min_players, game.max_players])))
        opening = re.split(r"(?<=[.?]) ", rules.premise)[0]
        rows.append([f"[{rules.title}]({rules.id}.md)", f"`{rules.id}`", players, opening])
    return table(["game", "id", "players", "premise"], rows)


def game_pages() -> dict[str, str]:
    """A section that an earlier game has word for word becomes a link to it."""
    made, first = {}, {}
    for rules in map(load_rules, GAME_IDS):
        text = SAID_IN_THE_INDEX.sub("", markdown(manual_page(rules)))
        opening, *sections = text.split("\n## ")
        parts = [opening]
        for section in sections:
            heading = section.partition("\n")[0]
            owner = first.setdefault(section, rules)
            link = f"[{owner.title}]({owner.id}.md#{heading.lower().replace(' ', '-')})"
            is_own = owner is rules or heading == "Credit"
            parts.append(section if is_own else f"{heading}\n\nAs in {link}.\n")
        made[f"games/{rules.id}.md"] = "\n## ".join(parts)
    return made


def context_of(name: str) -> click.Context:
    return click.Context(main.get_command(click.Context(main), name))


def options_of(name: str) -> list[tuple[str, str]]:
    context = context_of(name)
    records = filter(None, (param.get_help_record(context) for param in context.command.params))
    return [(flag, text) for flag, text in records if text]


def option_list(options: list[tuple[str, str]]) -> str:
    return "".join(f"- `{flag}`: {text}\n" for flag, text in options)


def commands() -> str:
    uses = Counter(one for name in chain(*SECTIONS.values()) for one in options_of(name))
    parts = []
    for section, names in SECTIONS.items():
        parts.append(f"## {section}\n")
        for name in names:
            context = context_of(name)
            usage = " ".join(
                ["splitdice", name, *context.command.collect_usage_pieces(context)[1:]]
            )
            parts.append(f"### `{usage}`\n")
            parts += map(help_paragraph, cleandoc(context.command.help or "").split("\n\n"))
            if own := [one for one in options_of(name) if uses[one] == 1]:
                parts.append(option_list(own))
            if shared := [
                one[0].split()[0].rstrip(",") for one in options_of(name) if uses[one] > 1
            ]:
                parts.append(f"[Shared](#shared-options): `{'`, `'.join(shared)}`\n")
    parts += ["## Shared options\n", option_list([one for one in uses if uses[one] > 1])]
    return "\n".join(parts)


def help_paragraph(text: str) -> str:
    """Click's mark for lines that it must not rewrap stands before each list of examples."""
    if text.startswith("\b"):
        return f"```sh{dedent(text[1:])}\n```\n"
    return " ".join(text.split()) + "\n"


def keys() -> str:
    """A key that means just what it did in an earlier table is only named."""
    parts, told = [], set()
    for title, struct in TABLES.items():
        rows = [
            (f"`{field.encode_name}`", meaning_of(field))
            for field in kinds.type_info(struct).fields
            if field.name not in LISTED_ALREADY.get(struct, ())
        ]
        parts += [f"### {title}\n", table(["key", "meaning"], [r for r in rows if r not in told])]
        if again := [row[0] for row in rows if row in told]:
            parts.append(f"As above: {', '.join(again)}.\n")
        told.update(rows)
    return "\n".join(parts)


def functions() -> str:
    named = [one for one in (*FUNCTIONS.values(), LEFT) if one.usage]
    return table(["function", "gives"], [[f"`{one.usage}`", one.about] for one in named])


def meaning_of(field: kinds.Field) -> str:
    """A default goes unsaid if it is a stand-in, false, or an `if` that always holds."""
    meaning = field.type.extra_json_schema["description"]
    value = field.default
    if field.required:
        return f"{meaning} Required."
    if not isinstance(value, int | str) or field.encode_name in ("from", "to", "if"):
        return meaning
    if value is False or value == "":
        return meaning
    return f"{meaning} Default: {'true' if value is True else value}."


def pages() -> dict[Path, str]:
    """Each page as it should be: what was written above its mark, then what the code says."""
    made = game_pages() | {
        "games/README.md": game_index(),
        "commands.md": commands(),
        "rules-keys.md": keys(),
        "expressions.md": functions(),
    }
    found = {DOCS / "rules.schema.json": rules_schema_text()}
    for name, text in made.items():
        path = DOCS / name
        written = path.read_text("utf-8").partition(MARK)[0] if path.exists() else ""
        found[path] = written + MARK + text
    return found


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
