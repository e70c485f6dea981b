"""A real server and a real Chromium, in which each person has a browser context of their own."""

import os
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.people import PATIENCE, Party
from tests.serving import Serving

# This list replaces Playwright's own, so it repeats the features that would use the network. The
# rest draw Chromium's own toolbar for every context, which is slow.
UNWANTED_FEATURES = (
    "AimEnabled,AutofillServerCommunication,DialMediaRouteProvider,HttpsUpgrades,LensOverlay,"
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,"
    "Translate,InitialWebUI,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,"
    "WebUIOmniboxAimPopup,WebUIOmniboxPopup,WebUIReloadButton"
)
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--disable-gpu",
    f"--disable-features={UNWANTED_FEATURES}",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# Pages are laid out as ever, but no test looks at their pixels.
UNDRAWN = [
    "--disable-gl-drawing-for-tests",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
]


def chromium_path():
    """None leaves it to Playwright, which has its own after `playwright install chromium`."""
    # The headless shell opens a page in little more than half the time.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    on_path = map(shutil.which, names)
    return os.environ.get("SPLITDICE_CHROMIUM") or next(filter(None, on_path), None)


@pytest.fixture(scope="module")
def browser():
    """Playwright holds this thread's event loop while it runs, so it stops with each module."""
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(
                executable_path=chromium_path(), args=[*FLAGS, *UNDRAWN]
            )
        except Error as error:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"Chromium did not start. Install it, or set SPLITDICE_CHROMIUM.\n{error}")
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Serving(tmp_path_factory.mktemp("browser") / "tables.db") as server:
        yield server


@pytest.fixture
def party(browser, server):
    """Everyone in one test. A script error or a policy violation on any page fails it."""
    party = Party(browser, server)
    yield party
    party.leave()
    assert party.faults == []
