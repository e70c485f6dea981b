import click

from splitdice.cli.options import settings_option
from splitdice.cli.reporting import Wanted, reported
from splitdice.games.catalogue import hidden_mistakes, load_rules
from splitdice.reports.results.report import Report
from splitdice.rulebook.schema import SettingValue


@click.command()
@click.argument("file")
@settings_option
@reported("Checking", "json")
def command(_wanted: Wanted, file: str, settings: dict[str, SettingValue]) -> Report:
    """Find the mistakes and loopholes in a rules file or a built-in game."""
    rules = load_rules(file, settings)
    for mistake in hidden_mistakes(rules, file):
        raise mistake

    from splitdice.analysis.design.findings import findings
    from splitdice.reports.results.design import findings_report

    return findings_report(findings(rules), rules.title, file)
