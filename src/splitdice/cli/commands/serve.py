import os
import sys
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from splitdice.cli.options import db_option
from splitdice.errors import UnreadableError
from splitdice.rulebook.settings import parse_assignments
from splitdice.web.address import PORT, Address

if TYPE_CHECKING:
    from splitdice.web.site import Site


@click.command()
@click.option("--host", help="The address to listen on. Default: 127.0.0.1, this machine alone.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=PORT,
    show_default=True,
    help="The port to listen on. 0 picks a free one.",
)
@click.option("--lan", is_flag=True, help="Share with devices on your network, by QR code.")
@click.option("--no-browser", is_flag=True, help="Do not open the browser.")
@click.option("--public-url", metavar="URL", help="The address that a reverse proxy gives it.")
@click.option(
    "--limit",
    "wishes",
    multiple=True,
    metavar="NAME=VALUE",
    help="Change a limit: requests, tables, messages, sockets or import-mb. 0 lifts it.",
)
@click.option("--no-limits", is_flag=True, help="Lift every limit that --limit does not set.")
@db_option
def command(
    host: str | None,
    port: int,
    lan: bool,
    no_browser: bool,
    public_url: str | None,
    wishes: tuple[str, ...],
    no_limits: bool,
    db: str | None,
) -> None:
    """Open the shared table in the browser."""
    from splitdice.service.service import Service
    from splitdice.store.tables import Store
    from splitdice.web.quotas import Quotas
    from splitdice.web.server import listen, serve
    from splitdice.web.site import Site

    quotas = (Quotas.lifted() if no_limits else Quotas()).tuned(parse_assignments(wishes))
    address = Address(host or ("0.0.0.0" if lan else "127.0.0.1"), port, public_url)
    owner_key = _owner_key()
    with listen(address.host, port) as listener, Store(db) as store, suppress(KeyboardInterrupt):
        address.port = listener.getsockname()[1]
        site = Site(Service(store), address, quotas, owner_key)
        serve(site, listener, lambda: _announce(site, qr=lan, browser=not no_browser))


def _owner_key() -> str:
    from splitdice.store.keys import new_key

    key = os.environ.get("SPLITDICE_OWNER_KEY") or new_key()
    if len(key) < 16 or not (key.isascii() and key.replace("-", "").replace("_", "").isalnum()):
        raise UnreadableError("SPLITDICE_OWNER_KEY needs 16 or more letters, digits, - or _.")
    return key


def _announce(site: "Site", *, qr: bool, browser: bool) -> None:
    address = site.address
    shared, own = address.shared_url(), f"{address.local_url}/#owner={site.owner_key}"
    click.echo(f"splitdice is serving at {address.local_url}")
    # Anything but a terminal may be a log.
    if sys.stdout.isatty():
        click.echo(f"Your own link, which opens every table: {own}")
    if shared:
        click.echo(f"Other devices can reach it at {shared}")
        if qr and not address.public_url:
            click.echo("If that is the wrong network, name the right address with --host.")
    elif qr:
        click.echo("Other devices cannot reach it: it has no address on a network.")
    else:
        click.echo("Only this machine can reach it. Add --lan to let friends' phones in.")
    if shared and qr:
        import segno

        segno.make(shared, micro=False).terminal(compact=True, border=2)
    click.echo("Press Ctrl+C to stop. Every move is already saved.")
    if browser and _has_screen():
        import webbrowser

        threading.Thread(target=webbrowser.open, args=[own], daemon=True).start()


def _has_screen() -> bool:
    """Without one, the browser would be a text browser that takes over this terminal."""
    hints = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, hints))
