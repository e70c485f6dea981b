import click

from splitdice.cli.options import json_option, settings_option
from splitdice.cli.output import console, plain, print_json
from splitdice.cli.render.drawing import aligned
from splitdice.games.catalogue import hidden_mistakes, load_rules
from splitdice.rulebook.schema import SettingValue


@click.command()
@click.argument("file")
@settings_option
@json_option
def command(file: str, settings: dict[str, SettingValue], as_json: bool) -> None:
    """Find the mistakes and loopholes in a rules file or a built-in game."""
    rules = load_rules(file, settings)
    for mistake in hidden_mistakes(rules, file):
        raise mistake

    from splitdice.analysis.design.findings import findings

    found = findings(rules)
    if as_json:
        listed = [vars(finding) for finding in found]
        print_json({"valid": True, "title": rules.title, "findings": listed})
        return
    out = console()
    out.print(plain(f"{file} is valid: {rules.title}.", "bold"))
    if found:
        out.print(aligned(("-", plain(finding.text)) for finding in found))
    else:
        out.print("Nothing in it looks amiss.")
