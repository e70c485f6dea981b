// Making moves, one at a time, and showing what came of them.

import { closeSheet, sheetProblem } from "../parts/sheet.js";
import { openKeypad } from "./answering/keypad.js";
import { deliver } from "./network/outbox.js";
import { awaitView, follow } from "./session.js";
import { actorOf, changed, isDue, isMain, table } from "./state.js";
import { noteMover } from "./seat/undoing.js";

/** @import { Held, Prompt, Values, View } from "../lib/types.js" */
/** @import { Move } from "./network/outbox.js" */

const DOUBLE_TAP = { milliseconds: 450, pixels: 40 };

let sending = false;
/** @type {MouseEvent | undefined} */
let lastTap;
/** @type {MouseEvent | undefined} */
let movingTap;

// The second half of a double tap would land on whatever the first half brought up.
addEventListener(
  "click",
  (tap) => {
    if (!tap.detail) return;
    lastTap = tap;
    if (/** @type {Element} */ (tap.target).closest("[data-repeats]")) return;
    if (!movingTap || tap.timeStamp - movingTap.timeStamp > DOUBLE_TAP.milliseconds) return;
    if (Math.hypot(tap.x - movingTap.x, tap.y - movingTap.y) > DOUBLE_TAP.pixels) return;
    tap.stopPropagation();
    tap.preventDefault();
  },
  true,
);
// A move that is made by keyboard has no second half.
addEventListener("keydown", () => (lastTap = undefined), true);

/** @param {string} problem */
export function report(problem) {
  if (!sheetProblem(problem)) changed({ problem });
}

/**
 * Run `act`, and say what went wrong if it fails.
 * @param {() => Promise<unknown>} act
 */
export const attempt = (act) => () => act().catch((error) => report(error.message));

/**
 * @param {Move} body
 * @param {Held} held Another of this device's seats, if it is not the one on show.
 * @returns {Promise<View | null>} That seat's view after the move, or null if it was not made.
 */
export async function move(body, held = table.held) {
  if (table.busy || sending) return null;
  movingTap = lastTap;
  const onShow = held.key === table.held.key;
  const show = onShow ? awaitView() : () => {};
  const proxied = onShow && table.proxy !== null;
  sheetProblem("");
  sending = true;
  changed({ busy: true, problem: "" });
  try {
    const view = await deliver(proxied ? { ...body, seat: table.proxy } : body, held.key);
    if (!proxied) noteMover(held, view);
    show(view);
    return view;
  } catch (error) {
    const { view, message } = /** @type {Error & {view?: View}} */ (error);
    show(view);
    report(message);
    return null;
  } finally {
    sending = false;
    changed({ busy: false });
  }
}

/**
 * A tool names what it works on, and so needs no stamp.
 * @param {string} id
 * @param {Values} value
 * @param {Held} [held]
 */
export const useTool = (id, value, held) => move({ type: "answer", prompt: id, value }, held);

/**
 * @param {Prompt} prompt
 * @param {string | Values} value
 */
async function send(prompt, value) {
  const view = await move({ type: "answer", prompt: prompt.id, stamp: prompt.stamp, value });
  if (!view) return null;
  closeSheet();
  const pressed = view.prompts.find(isDue);
  const busy = view.prompts.some((one) => isDue(one) && one.character === prompt.character);
  // Someone with several characters stays with this one, unless only another is awaited.
  changed({ pick: null, tab: null, actor: actorOf(pressed && !busy ? pressed : prompt) });
  // The dice are at the top, and on a phone the list of keeps may have scrolled them away.
  if (isMain(prompt) || view.prompts.some(isDue)) scrollTo(0, 0);
  return view;
}

/**
 * @param {Prompt} prompt
 * @param {string | Values} value
 * @returns {Promise<boolean>} Whether it was taken.
 */
export async function answer(prompt, value) {
  if (!(await send(prompt, value))) return false;
  follow(prompt);
  return true;
}

/**
 * Answer, and then make the seat's throw if that is what comes next.
 * @param {Prompt} prompt
 * @param {string | Values} value
 * @param {boolean} real Whether the throw is of real dice, for which the keypad opens.
 */
export async function answerAndThrow(prompt, value, real = false) {
  const view = await send(prompt, value);
  if (!view) return false;
  const next = view.prompts.find((one) => isMain(one) && one.character === prompt.character);
  const throws = next?.type === "throw" && (prompt.leads_to_throw || next.urgency === "due");
  if (!throws) follow(prompt);
  else if (real) openKeypad(next);
  else await answer(next, "");
  return true;
}
