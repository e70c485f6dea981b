// The front page: the games on offer, and the tables that this browser can open.

import { api } from "../lib/api.js";
import { button, byId, h, morph } from "../lib/dom.js";
import { heldTable, heldTables, holdKey, recall, remember, takeFromLink } from "../lib/keys.js";
import { die, emblem } from "../parts/dice.js";
import { playerCount } from "./players.js";

const MOST_LISTED = 6;
const HERO = [
  ["blue", 2],
  ["blue", 3],
  ["red", 3],
  ["red", 5],
];

function fail(error) {
  byId("problem").textContent = error.message;
  byId("problem").scrollIntoView({ block: "center" });
}

function gameCard(game) {
  const force = (colour) => h("span", emblem(colour), ` ${game.forces[colour]}`);
  return h(
    "li.card",
    h("h3", h("a", { href: `/new?game=${game.id}` }, game.title)),
    h("p.premise", game.premise),
    h(
      "footer.row.soft",
      game.forces && [force("red"), force("blue")],
      h("span", playerCount(game)),
    ),
  );
}

function tableCard({ players = [], seen, updated }, opener) {
  const when = new Date(seen ?? updated ?? Date.now());
  return h(
    "li.card",
    h("h3", opener),
    h("p.premise", players.join(", ") || "Nobody has joined yet"),
    h("footer.soft", when.toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
  );
}

function shelf(title, cards) {
  const older = cards.slice(MOST_LISTED);
  return (
    cards.length > 0 &&
    h(
      "section.stack",
      h("h2", title),
      h("ul.bare.shelf", cards.slice(0, MOST_LISTED)),
      older.length > 0 &&
        h("details", h("summary", `${older.length} more`), h("ul.bare.shelf", older)),
    )
  );
}

function hostTable({ table, key }) {
  holdKey(table, { key, role: "gm", seat: 0 });
  location.assign(`/t/${table}`);
}

/** Every table in the database, if this is the browser that `splitdice serve` opened. */
async function storedTables(key) {
  try {
    return key ? await api("/tables", { key }) : null;
  } catch (error) {
    // The owner's key lasts only as long as the server that made it.
    if (error.status === 401) remember("owner", null);
    return null;
  }
}

async function showTables() {
  const key = takeFromLink("owner") ?? recall("owner");
  remember("owner", key);
  const stored = await storedTables(key);
  const held = heldTables().filter(({ id }) => !stored || stored.some((one) => one.id === id));
  const hosted = ({ id }) => heldTable(id).keys.some(({ role }) => role === "gm");
  const others = (stored ?? []).filter((one) => !hosted(one));
  const open = (id) => api(`/tables/${id}/keys`, { key, method: "POST" }).then(hostTable, fail);
  morph(
    byId("tables"),
    shelf(
      "Your tables",
      held.map((one) => tableCard(one, h("a", { href: `/t/${one.id}` }, one.title ?? "A table"))),
    ),
    shelf(
      "Also on this computer",
      others.map((one) =>
        tableCard(
          one,
          button(one.title, () => open(one.id)),
        ),
      ),
    ),
  );
}

byId("import").onchange = async ({ target }) => {
  const [file] = target.files;
  if (file) await api("/tables/import", { body: file, patience: 600 }).then(hostTable, fail);
  target.value = "";
};
byId("hero-dice").append(...HERO.map((one) => h("span", die(one))));
addEventListener("pageshow", showTables);
addEventListener("hashchange", showTables);
api("/games").then((games) => morph(byId("games"), games.map(gameCard)), fail);
