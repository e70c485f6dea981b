// A seat may play several characters, and the stage shows one of them at a time.

import { button, field, h } from "../../lib/dom.js";
import { actorOf, acting, changed, character, isDue, isMain, seatName, table } from "../state.js";

const MOST_BUTTONS = 4;

export function actorPicker() {
  const { prompts, seat: own } = table.view;
  const actors = [...new Set([own, ...prompts.filter(isMain).map(actorOf)])];
  if (actors.length < 2) return null;
  /** @param {number} seat */
  function label(seat) {
    const due = prompts.some((prompt) => isDue(prompt) && actorOf(prompt) === seat);
    const notes = [character(seat)?.unrevealed && "hidden", due && "to act"].filter(Boolean);
    return `${seatName(seat)}${notes.length ? ` (${notes.join(", ")})` : ""}`;
  }
  const turnTo = (/** @type {number} */ seat) => changed({ actor: seat, tab: null });
  if (actors.length <= MOST_BUTTONS) {
    const tab = (/** @type {number} */ seat) =>
      button(label(seat), () => turnTo(seat), { key: seat, "aria-pressed": seat === acting() });
    return h("div.row.actions", { role: "group", "aria-label": "Act as" }, actors.map(tab));
  }
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => turnTo(Number(target.value));
  const item = (/** @type {number} */ seat) =>
    h("option", { value: seat, selected: seat === acting() }, label(seat));
  return field("Act as", h("select", { "data-controlled": true, onchange }, actors.map(item)));
}
