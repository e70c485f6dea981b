import click

from splitdice.cli.options import db_option, json_option
from splitdice.cli.output import print_json
from splitdice.store.keys import Keys
from splitdice.store.tables import Store
from splitdice.web.address import Address, base_url, table_link


@click.command()
@click.argument("table")
@click.option(
    "--url",
    default=Address().local_url,
    show_default=True,
    help="The address at which `splitdice serve` is reached.",
)
@db_option
@json_option
def command(table: str, url: str, db: str | None, as_json: bool) -> None:
    """Print a link that opens a table in the browser, as its GM."""
    base = base_url(url)
    with Store(db) as store:
        table_id = store.find(table)
        key = Keys(store.database).gm_key(table_id)
    link = table_link(base, table_id, key)
    if as_json:
        print_json({"table": table_id, "key": key, "link": link})
    else:
        click.echo(link)
        click.echo("It works while `splitdice serve` runs. Whoever has it is the GM.", err=True)
