import click

from splitdice.cli.options import game_argument, json_option, settings_option
from splitdice.cli.output import console, deliver, print_json
from splitdice.cli.render import drawing
from splitdice.games.catalogue import load_rules
from splitdice.reports.document import markdown
from splitdice.reports.manual import manual_page
from splitdice.rulebook.schema import SettingValue


@click.command()
@game_argument
@settings_option
@click.option("--markdown", "as_markdown", is_flag=True, help="Print the page as Markdown.")
@json_option
def command(game: str, settings: dict[str, SettingValue], as_markdown: bool, as_json: bool) -> None:
    """Show the page that teaches a game."""
    rules = load_rules(game, settings)
    page = manual_page(rules)
    if as_json:
        print_json({"id": rules.id, "title": rules.title, "markdown": markdown(page)})
    elif as_markdown:
        deliver(markdown(page), None)
    else:
        out = console()
        for part in drawing.page(page):
            out.print(part, width=min(out.width, 100))
