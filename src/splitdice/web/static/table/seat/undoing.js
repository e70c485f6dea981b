// Undo belongs to whoever last acted on this device, though the screen may have passed on since.

import { button, h } from "../../lib/dom.js";
import { recall, remember } from "../../lib/keys.js";
import { icon } from "../../parts/icons.js";
import { lines } from "../lines.js";
import { move, useTool } from "../moves.js";
import { follow, sit } from "../session.js";
import { ask, changed, isSecretive, isShared, keyTo, seatName, table, watching } from "../state.js";

/** @import { Held, Line, Undo, View } from "../../lib/types.js" */

const MOVER = `mover.${table.id}`;

/**
 * @param {Held | null} held Null when a seat is picked by hand, which then speaks for itself.
 * @param {View} [view] That seat's view.
 */
export function noteMover(held, view) {
  table.mover = held && { held, undo: view?.undo };
  remember(MOVER, held?.seat, "sessionStorage");
}

/** Bring up to date what the last mover could undo, if the screen shows another seat. */
export async function refreshMover() {
  const held = table.mover?.held ?? keyTo(recall(MOVER, "sessionStorage"));
  if (!held || held.key === table.held.key || watching() || isSecretive()) return;
  const mover = (table.mover ??= { held });
  const seen = await ask("/view", { key: held.key }).catch(() => null);
  if (!seen || table.mover !== mover) return;
  mover.undo = seen.view.undo;
  changed();
}

/** The seat in whose name this device undoes and narrates. */
export function actor() {
  const { mover, proxy } = table;
  const stands = mover && proxy === null && !isSecretive() && keyTo(mover.held.seat);
  return stands || table.held;
}

/**
 * @param {Held} held
 * @param {Undo} undo
 */
async function takeBack(held, { stamp }) {
  if (!(await move({ type: "undo", stamp }, held))) return;
  changed({ next: null });
  if (held.key === table.held.key) follow();
  else sit(held);
}

/**
 * The seat's own note, if that is the last thing that it could take back.
 * @param {Held} held
 */
function lastNote({ seat }) {
  /** @type {Line | undefined} */
  const last = lines().findLast(
    (/** @type {Line} */ line) =>
      !line.undone &&
      !line.removed &&
      line.what !== "undone" &&
      // The GM can undo anyone's move.
      (line.seat === seat || (seat === 0 && !line.speaker)),
  );
  return last?.seat === seat && table.proxy === null && last.may?.includes("remove") && last;
}

/** @returns {{label: string, act: () => void} | null} */
function offer() {
  const held = actor();
  const note = lastNote(held);
  if (note) {
    const whose = isShared() ? `${seatName(held.seat)}’s` : "your";
    return {
      label: `Undo ${whose} ${note.what === "chapter" ? "chapter" : "note"}`,
      act: () => useTool("remove-line", { writing: note.writing ?? "" }, held),
    };
  }
  const undo = held.key === table.held.key ? table.view.undo : table.mover?.undo;
  if (!undo) return null;
  const label = isShared() ? `Undo ${seatName(undo.seat)}’s ${undo.what}` : undo.text;
  return { label, act: () => takeBack(held, undo) };
}

export function undoButton() {
  const found = !watching() && offer();
  return (
    found &&
    button([icon("undo"), h("span", isShared() ? found.label : "Undo")], found.act, {
      class: "quiet",
      title: found.label,
      "aria-label": found.label,
    })
  );
}
