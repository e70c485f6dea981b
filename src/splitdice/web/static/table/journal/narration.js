// The box for telling the story. Its draft outlasts a reload and a change of seat.

import { h, submitted } from "../../lib/dom.js";
import { recall, remember } from "../../lib/keys.js";
import { NOTE_LENGTH } from "../../lib/limits.js";
import { move } from "../moves.js";
import { deliver, leftOver } from "../network/outbox.js";
import { changed, isShared, keyTo, seatKeys, seatName, table } from "../state.js";
import { actor } from "../seat/undoing.js";

const DRAFT = `note.${table.id}`;

/** @type {{text: string, seat?: number}} `seat` is the teller, once one is picked or has begun. */
let draft = recall(DRAFT) ?? { text: "" };

/** @param {typeof draft} next */
function redraft(next) {
  draft = next;
  remember(DRAFT, next.text ? next : null);
  changed();
}

const teller = () => (draft.seat !== undefined && keyTo(draft.seat)) || actor();

/** @param {string} text Whatever was typed while it was on its way stays in the box. */
function told(text) {
  const left = draft.text.replace(text, "");
  redraft(left ? { ...draft, text: left } : { text: "" });
}

/** Finish sending what a reload cut short. */
export async function sendLeftOver() {
  const parcel = leftOver();
  if (!parcel) return;
  try {
    await deliver(parcel.move, parcel.key);
    if (parcel.move.type === "note") told(`${parcel.move.text}`);
    changed();
  } catch (error) {
    changed({ problem: /** @type {Error} */ (error).message });
  }
}

async function tell() {
  const { text } = draft;
  if (await move({ type: "note", text }, teller())) told(text);
}

function tellerPicker() {
  const { seat: current } = teller();
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => redraft({ ...draft, seat: Number(target.value) });
  return h(
    "select",
    { "aria-label": "Told by", "data-controlled": true, onchange },
    seatKeys().map(({ seat }) =>
      h("option", { value: seat, selected: seat === current }, `as ${seatName(seat)}`),
    ),
  );
}

export function narration() {
  const box = {
    name: "text",
    rows: 2,
    required: true,
    maxlength: NOTE_LENGTH,
    placeholder: "Tell what happens…",
    "aria-label": "Narration",
    "data-controlled": true,
    /** @param {{target: HTMLTextAreaElement}} event */
    oninput: ({ target }) =>
      redraft(target.value ? { text: target.value, seat: teller().seat } : { text: "" }),
    /** @param {KeyboardEvent & {target: HTMLTextAreaElement}} event */
    onkeydown(event) {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
        event.target.form?.requestSubmit();
    },
  };
  return h(
    "form.narration",
    { onsubmit: submitted(tell) },
    h("textarea", box, draft.text),
    h("div.stack", isShared() && tellerPicker(), h("button", "Tell")),
  );
}
