// What the table page knows. Modules change it and call `changed`, and the page is drawn afresh.

import { api } from "../lib/api.js";
import { heldTable } from "../lib/keys.js";

export const table = {
  id: location.pathname.split("/")[2],
  /** The `{key, role, seat}` in use. */
  held: null,
  /** The absent seat that the GM is answering for, if any. */
  proxy: null,
  view: null,
  /** A function that draws something in place of the table, such as the form for joining. */
  door: null,
  /** The key of the seat that this device should be passed to. */
  next: null,
  /** The prompt on show, when the seat has several and has picked one. */
  tab: null,
  /** What is picked but not confirmed: `{stamp, places, choice}`. */
  pick: null,
  advice: null,
  /** The dice that other seats are hesitating over, by seat. */
  hovers: new Map(),
  offline: false,
  busy: false,
  problem: "",
};

const events = new EventTarget();
export const onChange = (listener) => events.addEventListener("change", listener);

export function changed(facts) {
  Object.assign(table, facts);
  events.dispatchEvent(new Event("change"));
}

export const route = (path = "") => `/tables/${table.id}${path}`;
export const ask = (path, options) => api(route(path), { key: table.held.key, ...options });

export const seatKeys = () => heldTable(table.id).keys.filter(({ role }) => role !== "watch");
export const keyTo = (seat) => seatKeys().find((held) => held.seat === seat);
export const watching = () => table.held.role === "watch";
/** The GM's key, which serves for running the table whichever seat is on show. */
export const hostKey = () => (watching() ? undefined : keyTo(0)?.key);

export const character = (seat, view = table.view) =>
  view.characters.find((one) => one.seat === seat);
export const hostTitle = (view = table.view) => (view.has_gm ? "GM" : "host");
export const seatName = (seat, view) =>
  seat ? (character(seat, view)?.name ?? "a player who left") : `the ${hostTitle(view)}`;

export const isDue = (prompt) => prompt.urgency === "due";
export const isMain = (prompt) => prompt.urgency !== "side";

export function mainPrompt() {
  const prompts = table.view.prompts.filter(isMain);
  return prompts.find((prompt) => prompt.id === table.tab) ?? prompts[0];
}

/** What names a prompt until it is answered or changes. */
export const stampOf = (prompt) => `${table.view.seat} ${prompt.id} ${prompt.stamp}`;

export const pickFor = (prompt) =>
  prompt && table.pick?.stamp === stampOf(prompt) ? table.pick : { places: [] };
