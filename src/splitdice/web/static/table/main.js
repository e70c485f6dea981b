// The table page: find the key to use, then draw the page whenever anything changes.

import { api } from "../lib/api.js";
import { byId, h, morph } from "../lib/dom.js";
import { heldTable, holdKey, recall, remember, takeFromLink } from "../lib/keys.js";
import { redrawSheet, sheetIsOpen } from "../parts/sheet.js";
import { board, cast } from "./cast.js";
import { closedDoor, handOver, joinDoor, LOST_SEAT } from "./doors.js";
import { journal } from "./journal/journal.js";
import { masthead, showBlueAs } from "./menu.js";
import { sendLeftOver } from "./journal/narration.js";
import { ownScreen } from "./screens.js";
import { sit } from "./session.js";
import { stage } from "./stage.js";
import { changed, isDue, isSecretive, onChange, route, table, tableName } from "./state.js";

const NO_KEY =
  "This browser has no key to this table. If you are new here, ask for the invite link.";
const UNSENT = "Your last action will be sent as soon as the server answers.";

function draw() {
  const { door, view, offline, unsent, problem } = table;
  const screen = view && !door ? ownScreen(view) : null;
  const focused = document.activeElement;
  const dismiss = { type: "button", onclick: () => changed({ problem: "" }) };
  morph(
    byId("table"),
    masthead(),
    h(
      "div.alerts",
      h(
        "p.offline",
        { role: "status" },
        offline && "You are offline. Reconnecting… ",
        unsent && UNSENT,
      ),
      h(
        "p.refusal",
        { role: "alert" },
        problem && [h("span", problem), h("button", dismiss, "OK")],
      ),
    ),
    view && !door
      ? h(
          "main.table",
          { key: "table", class: table.held.role, "aria-busy": table.busy },
          stage(screen),
          board(screen),
          cast(),
          journal(),
        )
      : h("main.page.narrow.stack", door ? door() : h("h1", "Finding the table…")),
  );
  redrawSheet();
  if (!focused.isConnected && !sheetIsOpen()) byId("move")?.focus({ preventScroll: true });
  const due = view?.prompts.some(isDue);
  document.title = `${due ? "Your go · " : ""}${view ? tableName() : "Table"} · splitdice`;
}

/** Learn what a link's key opens. */
async function arrive(key) {
  try {
    const invitation = await api(route("/invitation"), { key }).catch((error) => {
      if (error.status !== 403) throw error;
    });
    // The link is gone from the address bar, and a reload should still find the invitation.
    remember(`invite.${table.id}`, invitation && key, "sessionStorage");
    if (invitation) return changed({ door: joinDoor(key, invitation, sit) });
    const { role, view } = await api(route("/view"), { key });
    const held = { key, role, seat: view.seat };
    holdKey(table.id, held);
    sit(held);
  } catch (error) {
    remember(`invite.${table.id}`, null, "sessionStorage");
    const retry = heldTable(table.id).keys.length ? resume : () => arrive(key);
    changed({ door: closedDoor(error.message, retry) });
  }
}

async function resume() {
  const all = heldTable(table.id).keys;
  const watcher = location.search === "?watch" || all.every(({ role }) => role === "watch");
  const keys = all.filter(({ role }) => (role === "watch") === watcher);
  const last = recall(`key.${table.id}`, "sessionStorage");
  const held =
    keys.find(({ key }) => key === last) ?? keys.find(({ role }) => role === "seat") ?? keys.at(-1);
  if (!held)
    return changed({ door: closedDoor(NO_KEY, null, !watcher || !all.length ? LOST_SEAT : "") });
  if (keys.length < 2 || held.role === "watch") return sit(held);
  // There is no telling who is holding a shared device now.
  const { view } = await api(route("/view"), { key: held.key }).catch(() => ({}));
  const shared = keys.filter(({ role }) => role === "seat" || (role === "gm" && view?.has_gm));
  if (view && isSecretive(view) && shared.length > 1) changed({ door: handOver(held, view, sit) });
  else sit(held, { seek: !last });
}

function start() {
  const key = takeFromLink("key") ?? recall(`invite.${table.id}`, "sessionStorage");
  return key ? arrive(key) : resume();
}

onChange(draw);
addEventListener("hashchange", () => location.hash.includes("key=") && location.reload());
showBlueAs(recall("blue"));
draw();
sendLeftOver();
start();
