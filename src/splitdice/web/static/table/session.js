// Sitting at a seat, and keeping its view up to date.

import { dropKey, noteTable, remember } from "../lib/keys.js";
import { closeSheet, sheetIsOpen } from "../parts/sheet.js";
import { connect } from "./connection.js";
import { closedDoor, handOver } from "./doors.js";
import { announce, forgetLines, takeLines } from "./lines.js";
import {
  ask,
  changed,
  character,
  isDue,
  isMain,
  keyTo,
  route,
  seatKeys,
  table,
  watching,
} from "./state.js";

let live = null;
let sitting = 0;
let pushes = 0;

const engaged = () => sheetIsOpen() || document.activeElement.matches("input, textarea, select");

export const tellOthers = (message) => table.proxy === null && live?.send(message);

/**
 * Show the table as `held` sees it, or as the seat `proxy` does if `held` is the GM's key.
 * With `seek`, move on to another of this device's seats if this one has nothing to do.
 */
export function sit(held, { proxy = null, seek = false } = {}) {
  live?.close();
  closeSheet();
  forgetLines();
  const mine = ++sitting;
  remember(`key.${table.id}`, held.key, "sessionStorage");
  // The last seat's view stays up for a moment, so that nothing flashes, but it takes no moves.
  Object.assign(table, { held, proxy, door: null, next: null, tab: null, pick: null });
  changed({ problem: "", busy: true });
  let first = true;
  async function arrived(view) {
    const push = ++pushes;
    if (proxy !== null) view = (await ask(`/view?seat=${proxy}`).catch(() => null))?.view;
    if (mine !== sitting || push !== pushes) return;
    if (!view) return sit(held);
    if (first) table.busy = false;
    const news = show(view);
    if (first && seek) follow({});
    else if (news.length && !table.busy) follow();
    first = false;
  }
  live = connect(route("/live"), held.key, {
    receive(message) {
      if (table.offline) changed({ offline: false });
      if (message.type === "view") arrived(message.view);
      if (message.type === "hover")
        changed({ hovers: table.hovers.set(message.seat, message.dice) });
      if (message.type === "closed") shutOut(held, message.message);
    },
    lost: () => changed({ offline: true }),
  });
}

/** Change seat on this device, behind a screen if the game has secrets. */
export function switchTo(held) {
  if (!table.view.secretive) return sit(held);
  stand();
  changed({ door: handOver(held, table.view, sit), view: null });
}

function stand() {
  sitting++;
  live?.close();
  closeSheet();
  forgetLines();
  table.offline = false;
}

/** The server hung up. A key is dropped only if the server then says that it opens nothing. */
async function shutOut(held, message) {
  stand();
  const status = await ask("/view").then(
    () => 200,
    (error) => error.status,
  );
  const dead = [401, 403, 404].includes(status);
  if (dead) dropKey(table.id, held.key);
  const other = dead && held.role !== "watch" && seatKeys()[0];
  if (other && table.view) return switchTo(other);
  if (other) return sit(other);
  changed({ door: closedDoor(message), view: null });
}

/** Returns the journal's new lines. */
function show(view) {
  // A hesitation ends with its roll. A seat with no roll of its own hesitates over someone else's.
  const rolled = (rolls, seat) => JSON.stringify(rolls.find((roll) => roll.seat === seat) ?? rolls);
  for (const seat of table.hovers.keys()) {
    if (rolled(table.view?.rolls ?? [], seat) !== rolled(view.rolls, seat))
      table.hovers.delete(seat);
  }
  const [wasDue, due] = [table.view, view].map((one) => one?.prompts.find(isDue));
  table.view = view;
  const players = view.characters.map((one) => one.name);
  noteTable(table.id, { title: view.title, players, seen: Date.now() });
  const news = takeLines(view.journal);
  if (due && due.stamp !== wasDue?.stamp) announce([`Your move: ${due.text}`]);
  if (news.some(({ kind }) => kind === "ending") && !engaged()) scrollTo(0, 0);
  changed();
  return news;
}

/** Returns a function that shows a reply's view, unless a push has overtaken it by then. */
export function awaitView() {
  const [mine, heard] = [sitting, pushes];
  // Pushes show the GM's own view, so they overtake nothing while the GM answers for another.
  return (view) =>
    view && mine === sitting && (table.proxy !== null || heard === pushes) && show(view);
}

/** With several seats on one device, go to whoever must act. `answered` is our own last prompt. */
export async function follow(answered) {
  const { view, proxy } = table;
  if (proxy !== null && answered?.urgency === "due" && !view.prompts.some(isDue)) sit(table.held);
  if (!view || proxy !== null || watching() || seatKeys().length < 2) return;
  const mine = sitting;
  const held = await nextSeat(view, answered).catch(() => null);
  if (mine !== sitting) return;
  const ended = answered && character(view.seat)?.retired;
  // Secrets and endings deserve a look before the device moves on.
  if (held && !view.secretive && !engaged() && !ended) sit(held);
  else if (held || answered || view.prompts.some(isDue)) changed({ next: held });
}

async function nextSeat(view, answered) {
  if (view.prompts.some(isDue)) return null;
  const awaited = view.waiting.map(({ seat }) => keyTo(seat)).find(Boolean);
  if (awaited || !answered || view.waiting.length) return awaited;
  const free = view.prompts.some(isMain);
  if (free && !isDue(answered) && answered.type !== "throw") return null;
  const players = seatKeys().filter(({ seat }) => seat && !character(seat)?.retired);
  const clockwise = [
    ...players.filter(({ seat }) => seat > view.seat),
    ...players.filter(({ seat }) => seat < view.seat),
  ];
  for (const held of [...clockwise, !free && view.seat && keyTo(0)].filter(Boolean)) {
    if ((await ask("/view", { key: held.key })).view.prompts.some(isMain)) return held;
  }
  return null;
}
