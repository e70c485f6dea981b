// What the seat is asked, and the dock that holds the button which answers it.

import { button, h, submitted } from "../lib/dom.js";
import { withDice } from "../parts/dice.js";
import { closeSheet, openSheet } from "../parts/sheet.js";
import { adviceButton, adviceNote } from "./advice.js";
import { fields, submitForm } from "./forms.js";
import { openKeypad } from "./keypad.js";
import { answer } from "./moves.js";
import { chosen, confirmation, optionList } from "./options.js";
import { pickFor, table } from "./state.js";

/** The main button is never `disabled`, which would drop the keyboard's focus between moves. */
export const dock = (label, { ready = true, summary, beside, onclick } = {}) =>
  h(
    "div.dock",
    { key: "dock" },
    h("p.summary", { "aria-live": "polite" }, summary),
    h(
      "div.row",
      beside,
      h("button.primary.go", { key: "go", "aria-disabled": !ready || table.busy, onclick }, label),
    ),
  );

export function promptForm(prompt) {
  const { body, act, label, ...rest } = KINDS[prompt.type](prompt);
  return h(
    "form.stack.prompt",
    {
      key: "prompt",
      "data-prompt": prompt.id,
      onsubmit: submitted((_, form) => act(form)),
    },
    adviceNote(prompt),
    h("div.stack.answers", { key: `${table.view.seat} ${prompt.id}` }, body),
    dock(label, rest),
  );
}

function choosing(prompt) {
  const choice = chosen(prompt);
  const left = prompt.count - pickFor(prompt).places.length;
  const idle =
    left > 0
      ? `Tap ${left} ${left < prompt.count ? "more" : left > 1 ? "dice" : "die"}`
      : "Pick one";
  return {
    body: optionList(prompt),
    ready: Boolean(choice),
    // With nothing picked, the button leads to the list, which may be below the fold.
    act: (form) =>
      choice ? answer(prompt, choice.option.key) : form.scrollIntoView({ block: "nearest" }),
    beside: adviceButton(prompt),
    ...(choice ? confirmation(prompt, choice) : { label: idle }),
  };
}

const KINDS = {
  keep: choosing,
  choose: choosing,
  throw: (prompt) => ({
    label: prompt.label === prompt.text ? "Roll" : prompt.label,
    act: () => answer(prompt, ""),
    beside: button("Real dice", () => openKeypad(prompt)),
  }),
  form: (prompt) => ({
    body: fields(prompt),
    label: prompt.label.length > 32 ? "Confirm" : prompt.label,
    act: (form) => submitForm(prompt, form),
  }),
};

/** A side action opens in a sheet, which follows the prompt as the table changes. */
export function openSideAction({ id, label }) {
  openSheet(label, () => {
    const prompt = table.view.prompts.find((one) => one.id === id);
    if (prompt) return [prompt.text !== label && h("p", withDice(prompt.text)), promptForm(prompt)];
    return [h("p", "This is no longer on offer."), button("Back to the table", closeSheet)];
  });
}

export const sideButton = (prompt, props) =>
  button(prompt.label, () => openSideAction(prompt), { key: prompt.id, ...props });

// Every game has these, and they are seldom wanted, so they live in the menu.
export const isHousekeeping = ({ id }) => /^(correct|forces|remove|rename\d*)$/.test(id);
