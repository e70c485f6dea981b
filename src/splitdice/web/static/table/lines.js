// The lines of the journal that the page holds, and their announcement to screen readers.

import { byId, h } from "../lib/dom.js";
import { spelled, spoken, withOwnDice } from "../parts/dice.js";
import { ask, changed, table } from "./state.js";

const MOST_ANNOUNCED = 6;
let held = [];
let reader = {};
let revised = 0;

/** Oldest first, with no gaps. */
export const lines = () => (held.length ? held : table.view.journal);

export function forgetLines() {
  held = [];
  reader = {};
}

/** Join a view's tail to what is held. Returns the lines that are new. */
export function takeLines({ journal: tail, revision }) {
  if (!tail.length) return [];
  const last = held.at(-1)?.number ?? -1;
  const news = held.length ? tail.filter((line) => line.number > last) : [];
  if (tail[0].number > last + 1) held = [];
  merge(tail);
  if (revision !== revised) {
    revised = revision;
    // The line that was undone, edited or removed may be older than the tail.
    fetchLines(tail[0].number, held[0].number).catch(() => {});
  }
  announce(news.map((line) => (line.speaker ? `${line.speaker}: ${line.text}` : line)));
  return news;
}

function merge(fresh) {
  const byNumber = new Map([...held, ...fresh].map((line) => [line.number, line]));
  held = [...byNumber.values()].sort((a, b) => a.number - b.number);
}

async function fetchLines(before, downTo) {
  const asker = reader;
  const seat = table.proxy === null ? "" : `&seat=${table.proxy}`;
  while (before > downTo) {
    const page = (await ask(`/journal?before=${before}${seat}`)).lines;
    if (asker !== reader || !page.length) return;
    merge(page);
    before = page[0].number;
    changed();
  }
}

export const fetchEarlier = () => fetchLines(lines()[0].number, lines()[0].number - 1);

function aloud(line) {
  const { text, recalled = [], dice = recalled } = line;
  return withOwnDice(
    { text: dice.length ? text.replace(` ${spelled(dice)}`, ` ${spoken(dice)}`) : text },
    spoken,
  );
}

/** What was said stays to be heard out when the seat changes, unless it is said `afresh`. */
export function announce(texts, { afresh = false } = {}) {
  const region = byId("announcer");
  if (afresh) region.replaceChildren();
  region.append(...texts.slice(-MOST_ANNOUNCED).map((one) => h("p", one.text ? aloud(one) : one)));
  while (region.childElementCount > MOST_ANNOUNCED) region.firstChild.remove();
}
