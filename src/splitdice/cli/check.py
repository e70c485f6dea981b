import click

from splitdice.cli.drawing import aligned
from splitdice.cli.options import json_option, settings_option
from splitdice.cli.output import console, plain, print_json
from splitdice.errors import RulesError
from splitdice.games.catalogue import load_rules, rules_from
from splitdice.rules.schema import Rules, SettingValue


@click.command()
@click.argument("file")
@settings_option
@json_option
def command(file: str, settings: dict[str, SettingValue], as_json: bool) -> None:
    """Find the mistakes and loopholes in a rules file or a built-in game."""
    rules = load_rules(file, settings)
    _check_every_choice(rules, file)

    from splitdice.analysis.findings import findings

    found = findings(rules)
    if as_json:
        listed = [{"kind": finding.kind, "text": finding.text} for finding in found]
        print_json({"valid": True, "title": rules.title, "findings": listed})
        return
    out = console()
    out.print(plain(f"{file} is valid: {rules.title}.", "bold"))
    if found:
        out.print(aligned(("-", plain(finding.text)) for finding in found))
    else:
        out.print("Nothing in it looks amiss.")


def _check_every_choice(rules: Rules, origin: str) -> None:
    """A mistake may hide in a part of the file that only another setting brings in."""
    for name, setting in rules.settings.items():
        for choice in setting.choices:
            try:
                rules_from(rules.source, rules.id, {**rules.values, name: choice}, origin)
            except RulesError as error:
                problem = f"With {name} = {choice}: {error.problem}"
                raise RulesError(problem, origin, error.key, error.line) from None
