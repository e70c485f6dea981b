// Sending moves, each of them once.

import { requestId } from "../lib/api.js";
import { closeSheet, sheetProblem } from "../parts/sheet.js";
import { awaitView, follow } from "./session.js";
import { ask, changed, table } from "./state.js";

const RETRY_WAITS = [300, 1000, 2000, 4000];
const DOUBLE_TAP = { milliseconds: 450, pixels: 40 };

// A move keeps its id until it is acknowledged, since even an error may hide one that was saved.
let unsettled = null;
let lastTap = null;
let movingTap = null;

// The second half of a double tap would land on whatever the first half brought up.
addEventListener(
  "click",
  (tap) => {
    if (!tap.detail) return;
    lastTap = tap;
    if (!movingTap || tap.timeStamp - movingTap.timeStamp > DOUBLE_TAP.milliseconds) return;
    if (Math.hypot(tap.x - movingTap.x, tap.y - movingTap.y) > DOUBLE_TAP.pixels) return;
    tap.stopPropagation();
    tap.preventDefault();
  },
  true,
);

export function report(problem) {
  if (!sheetProblem(problem)) changed({ problem });
}

/** Run `act`, and say what went wrong if it fails. */
export const attempt = (act) => () => act().catch((error) => report(error.message));

/** Returns whether the move was made. */
export async function move(body) {
  if (table.busy) return false;
  movingTap = lastTap;
  if (table.proxy !== null) body.seat = table.proxy;
  const what = table.held.key + JSON.stringify(body);
  if (unsettled?.what !== what) unsettled = { what, request: requestId() };
  const show = awaitView();
  sheetProblem("");
  changed({ busy: true, problem: "" });
  try {
    show((await deliver({ ...body, request: unsettled.request }, table.held.key)).view);
    unsettled = null;
    return true;
  } catch (error) {
    show(error.view);
    report(error.message);
    return false;
  } finally {
    changed({ busy: false });
  }
}

async function deliver(body, key) {
  for (const wait of RETRY_WAITS) {
    try {
      return await ask("/moves", { body, key, patience: 15 });
    } catch (error) {
      if (error.status) throw error;
      await new Promise((done) => setTimeout(done, wait));
    }
  }
  return ask("/moves", { body, key, patience: 15 });
}

export async function answer(prompt, value) {
  if (!(await move({ type: "answer", prompt: prompt.id, stamp: prompt.stamp, value })))
    return false;
  closeSheet();
  changed({ pick: null, tab: null });
  // The dice are at the top, and on a phone the list of keeps may have scrolled them away.
  scrollTo(0, 0);
  follow(prompt);
  return true;
}

export async function undo() {
  if (!(await move({ type: "undo", stamp: table.view.undo.stamp }))) return;
  changed({ next: null });
  follow();
}
