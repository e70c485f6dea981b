// Sitting at a seat, and keeping its view up to date.

import { dropKey, noteTable, remember } from "../lib/keys.js";
import { knowGroups } from "../parts/dice.js";
import { closeSheet, sheetIsOpen } from "../parts/sheet.js";
import { beginReading, callToGo } from "./seat/attention.js";
import { connect } from "./connection.js";
import { closedDoor, handOver, LOST_SEAT } from "./doors.js";
import { announce, forgetLines, takeLines } from "./lines.js";
import {
  ask,
  changed,
  character,
  isDue,
  isMain,
  isSecretive,
  keyTo,
  noteSecrets,
  route,
  seatKeys,
  table,
  watching,
} from "./state.js";
import { noteMover, refreshMover } from "./seat/undoing.js";

let live = null;
let sitting = 0;
let pushes = 0;
let retrying;
const refused = new Set();
const RETRY_EVERY = 5000;

const engaged = () => sheetIsOpen() || document.activeElement.matches("input, textarea, select");

/** Pushes show the key's own seat, so a move for any other goes by HTTP. */
export const bySocket = (move, key) =>
  key === table.held?.key && table.proxy === null ? live?.request(move) : null;

export const tellOthers = (message) => table.proxy === null && live?.send(message);

/**
 * Show the table as `held` sees it, or as the seat `proxy` does if `held` is the GM's key.
 * With `seek`, move on to another of this device's seats if this one has nothing to do.
 */
export function sit(held, { proxy = null, seek = false } = {}) {
  stand();
  // A reopened tab may have only its address to say that it was a watcher.
  history.replaceState(null, "", location.pathname + (held.role === "watch" ? "?watch" : ""));
  const mine = ++sitting;
  remember(`key.${table.id}`, held.key, "sessionStorage");
  // The last seat's view stays up for a moment, so that nothing flashes, but it takes no moves.
  Object.assign(table, { held, proxy, door: null, next: null, actor: null, tab: null, pick: null });
  changed({ problem: "", busy: true });
  let first = true;
  async function arrived(view) {
    const push = ++pushes;
    if (proxy !== null) view = (await ask(`/view?seat=${proxy}`).catch(() => null))?.view;
    if (mine !== sitting || push !== pushes) return;
    if (!view) return sit(held);
    if (first) {
      table.busy = false;
      refused.delete(held.key);
      beginReading(view);
    }
    const news = show(view);
    if (first || news.length) refreshMover();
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
      if (message.type === "here") changed({ here: message.seats });
      if (message.type === "closed") shutOut(held, message.message);
    },
    lost: () => changed({ offline: true }),
  });
}

/** Change seat on this device, behind a screen if the game has secrets. */
export function switchTo(held) {
  noteMover(null);
  if (!isSecretive()) return sit(held);
  stand();
  changed({ door: handOver(held, table.view, sit), view: null });
}

function stand() {
  sitting++;
  clearTimeout(retrying);
  live?.close();
  closeSheet();
  forgetLines();
  table.offline = false;
}

/** The server hung up. A key is dropped only if the server then says that it opens nothing. */
async function shutOut(held, message) {
  stand();
  const { status, removed } = await refusalOf(held);
  const dead = [401, 403, 404].includes(status);
  if (dead && !removed) dropKey(table.id, held.key);
  if (dead) refused.add(held.key);
  const other = dead && held.role !== "watch" && seatKeys().find(({ key }) => !refused.has(key));
  if (other && table.view) return switchTo(other);
  if (other) return sit(other);
  const advice = status === 401 && !removed && held.role !== "watch" && LOST_SEAT;
  changed({ door: closedDoor(message, removed && (() => sit(held)), advice), view: null });
  if (removed) awaitReturn(held, sitting);
}

const refusalOf = ({ key }) =>
  ask("/view", { key }).then(
    () => ({ status: 200 }),
    (error) => error,
  );

/** A removal may be undone, which gives the seat back to the same key. */
function awaitReturn(held, mine) {
  retrying = setTimeout(async () => {
    const { status } = document.hidden ? {} : await refusalOf(held);
    if (mine === sitting) status === 200 ? sit(held) : awaitReturn(held, mine);
  }, RETRY_EVERY);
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
  knowGroups(view.groups);
  noteSecrets(view);
  const players = view.characters
    .filter(({ seat, keeper }) => seat === keeper)
    .map((one) => one.name);
  noteTable(table.id, { name: view.name, title: view.title, players, seen: Date.now() });
  const news = takeLines(view);
  if (due && due.stamp !== wasDue?.stamp) announce([`Your go: ${due.text}`]);
  if (due && !wasDue) {
    table.actor = null;
    callToGo(due);
  }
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
  const held = await nextSeat(view, answered).then(lookAhead, () => null);
  // A move made meanwhile decides for itself who is next.
  if (mine !== sitting || table.busy) return;
  const ended = answered && character(view.seat)?.retired;
  // Secrets and endings deserve a look before the device moves on.
  if (held && !isSecretive(view) && !engaged() && !ended) sit(held);
  else if (held || answered || view.prompts.some(isDue)) changed({ next: held });
}

/** The next seat may have been whispered to since it was last on show. */
async function lookAhead(held) {
  const seen = held && (await ask("/view", { key: held.key }).catch(() => null));
  if (seen) noteSecrets(seen.view);
  return seen && held;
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
