"""Time an edit in the workshop's form, to redrawn charts, against a plain load of the front page.

Both are timed by the browser's own clock, turn and turn about. The page load has a warm cache and
stops at the `load` event. The edit stops once the frame that shows the new charts is painted.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from harness import duration, hardware, print_table
from playwright.sync_api import BrowserContext, sync_playwright

from splitdice.games.catalogue import load_rules

sys.path.append(str(Path(__file__).parents[1]))
from tests.serving import Serving

TARGET = 3
EDITS = {
    "the-understudy": ("To, band 1", (6, 7)),
    "night-ferry": ("To, band 1", (3, 2)),
    "salt-and-signal": ("Sides, Sea", (10, 8)),
    "the-lower-stacks": ("To, band 1", (3, 4)),
    "village-fete": ("Sides, Sun", (10, 8)),
    "last-battery": ("To, band 1", (2, 3)),
    "harvest-storm": ("How many, Scythe", (2, 1)),
    "favours-owed": ("To, band 1", (6, 7)),
    "the-glass-pass": ("To, band 1", (6, 7)),
}
"""For some games of the gallery, a field of its first move and the values to type in turn."""
_TYPE_AND_WAIT = """(input, value) => new Promise((done) => {
  const results = document.querySelector(".results");
  const before = results.textContent;
  const started = performance.now();
  new MutationObserver((_, observer) => {
    if (results.ariaBusy !== "false") return;
    observer.disconnect();
    const redrawn = results.textContent !== before && !results.querySelector(".refusal");
    requestAnimationFrame(() => setTimeout(() => done([performance.now() - started, redrawn])));
  }).observe(results, { attributeFilter: ["aria-busy"] });
  input.value = value;
  input.dispatchEvent(new Event("input"));
})"""
_LOAD_TIME = "performance.getEntriesByType('navigation')[0].loadEventStart"


def timed(context: BrowserContext, game: str, runs: int) -> tuple[float, float]:
    """The median seconds of an edit and of a page load, after one of each to warm up."""
    workshop, front = context.new_page(), context.new_page()
    workshop.goto("/workshop")
    workshop.get_by_role("button", name=f"Start from {load_rules(game).title}").click()
    workshop.wait_for_selector(".results[aria-busy=false] .exhibit")
    label, values = EDITS[game]
    edits, loads = [], []
    for run in range(runs + 1):
        # A tab in the background gets only a frame a second.
        workshop.bring_to_front()
        # New words in the move make each version one that no cache has seen.
        workshop.get_by_label("What happens, band 1").evaluate(_TYPE_AND_WAIT, f"Run {run}")
        field = workshop.get_by_label(label, exact=True)
        milliseconds, redrawn = field.evaluate(_TYPE_AND_WAIT, values[run % 2])
        if not redrawn:
            sys.exit(f"The charts of {game} did not change.")
        edits.append(milliseconds / 1000)
        # The findings follow the charts, and must not slow the page that these are compared with.
        workshop.wait_for_selector(".in-progress", state="detached")
        front.bring_to_front()
        front.goto("/")
        loads.append(front.evaluate(_LOAD_TIME) / 1000)
        front.wait_for_selector("#games li")
    return statistics.median(edits[1:]), statistics.median(loads[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9, help="edits to take the median of")
    runs, ratios = max(parser.parse_args().runs, 1), []
    chromium = os.environ.get("SPLITDICE_CHROMIUM") or shutil.which("chromium")
    with (
        tempfile.TemporaryDirectory() as folder,
        Serving(Path(folder) / "tables.db") as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as browser,
    ):

        def row(game: str) -> list[str]:
            size = {"width": 1366, "height": 768}
            with browser.new_context(base_url=server.url, viewport=size) as context:
                edit, load = timed(context, game, runs)
            ratios.append(edit / load)
            return [game, duration(edit), duration(load), f"{edit / load:.1f}x", f"{TARGET}x"]

        print(f"{hardware()}, Chromium {browser.version}\n")
        print_table(["game", "edit to charts", "page load", "ratio", "at most"], map(row, EDITS))
    sys.exit(max(ratios) > TARGET)


if __name__ == "__main__":
    main()
