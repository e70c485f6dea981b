// For slow play: what is unread, a call when it is the seat's go, and a link that is worth keeping.

import { button, h } from "../../lib/dom.js";
import { heldTable, noteTable, recall, remember } from "../../lib/keys.js";
import { siteUrl } from "../../lib/site.js";
import { icon } from "../../parts/icons.js";
import { entryText } from "../journal/entries.js";
import { openOwnLink } from "../invite.js";
import { lines } from "../lines.js";
import { attempt } from "../moves.js";
import { changed, isSecretive, onChange, table, tableName, watching } from "../state.js";

/** @import { Line, Prompt, View } from "../../lib/types.js" */

/** The number of the last line that was read before the reader came back. */
let lastRead = Infinity;

/** @param {View} view */
const latest = (view) => view.journal.at(-1)?.number ?? -1;
/** @type {() => Record<number, number>} By seat, since each seat's lines have their own numbers. */
const readBySeat = () => heldTable(table.id).read ?? {};

/** @param {View} view */
export function beginReading(view) {
  const read = readBySeat()[view.seat];
  // Someone who is handed the device has been at the table all along.
  lastRead = read < latest(view) && !table.mover ? read : Infinity;
}

/** @param {number} number A line's. */
export const isUnread = (number) => number > lastRead;

onChange(() => {
  const { view } = table;
  if (!view || document.hidden || !heldTable(table.id).keys.length) return;
  if (readBySeat()[view.seat] !== latest(view))
    noteTable(table.id, { read: { ...readBySeat(), [view.seat]: latest(view) } });
});
addEventListener("visibilitychange", () => {
  if (document.hidden || !table.view) return;
  lastRead = readBySeat()[table.view.seat] ?? Infinity;
  if (lastRead >= latest(table.view)) lastRead = Infinity;
  changed();
});

// Phones show a notification only through a service worker, and both need HTTPS or localhost.
const canNotify = "Notification" in window && "serviceWorker" in navigator;
const notifying = () => canNotify && recall("notify") && Notification.permission === "granted";
const notifier = () => navigator.serviceWorker.register(siteUrl("/static/table/seat/notifier.js"));

async function toggleNotifying() {
  const wanted = !notifying();
  if (wanted && (await Notification.requestPermission()) !== "granted")
    throw new Error("This browser blocks notifications here. Allow them in its site settings.");
  if (wanted) await notifier();
  remember("notify", wanted || null);
  changed();
}

export const notificationSwitch = () =>
  canNotify &&
  button("Notify me on my go", attempt(toggleNotifying), { "aria-pressed": Boolean(notifying()) });

/** @param {Prompt} prompt */
export async function callToGo(prompt) {
  if (!document.hidden || !notifying()) return;
  // A locked screen is no place for a secret.
  const body = isSecretive() ? "" : prompt.text;
  const details = { body, tag: table.id, data: location.href };
  await (await notifier()).showNotification(`Your go · ${tableName()}`, details);
}

/** On a phone the journal is out of sight, and a whisper should not be missed. */
export function whisperNotice() {
  const { seat } = table.view;
  const heard = heldTable(table.id).heard ?? {};
  /** @type {Line | undefined} */
  const line = lines().find(
    (/** @type {Line} */ one) =>
      one.what === "whisper" && one.seat !== seat && !one.removed && !(one.number <= heard[seat]),
  );
  if (!line) return null;
  function dismiss() {
    noteTable(table.id, { heard: { ...heard, [seat]: line?.number } });
    changed();
  }
  return h(
    "div.notice.hint.whisper",
    { key: "whisper" },
    h("div", h("b", `${line.speaker}: `), entryText(line)),
    button(icon("close"), dismiss, { class: "quiet", "aria-label": "Put the whisper away" }),
  );
}

export function seatLinkAdvice() {
  if (watching() || heldTable(table.id).advised) return null;
  function dismiss() {
    noteTable(table.id, { advised: true });
    changed();
  }
  return h(
    "div.notice.hint.soft",
    h("span", "Only this browser knows your seat."),
    button("Keep a link to it", openOwnLink),
    button(icon("close"), dismiss, { class: "quiet", "aria-label": "Not now" }),
  );
}
