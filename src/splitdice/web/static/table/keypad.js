// Entering real dice: one tap a die, or a line of notation.

import { button, h, submitted } from "../lib/dom.js";
import { die, spelled, spoken, unrolled } from "../parts/dice.js";
import { openSheet, redrawSheet } from "../parts/sheet.js";
import { answer } from "./moves.js";

export function openKeypad(prompt) {
  const dice = unrolled(prompt.pool);
  const sides = prompt.pool[3];
  let at = 0;

  function go(place) {
    at = place;
    redrawSheet();
  }

  function enter(face) {
    dice[at] = [dice[at][0], face];
    const empty = dice.findIndex((one) => !one[1]);
    go(empty < 0 ? at : empty);
  }

  const slot = (one, place) =>
    button(die(one), () => go(place), {
      class: place === at && "held",
      "aria-label": `Die ${place + 1}: ${spoken([one])}`,
      "aria-pressed": place === at,
    });
  const key = (_, n) => {
    const face = [dice[at][0], n + 1];
    return button(die(face), () => enter(n + 1), { "aria-label": spoken([face]) });
  };
  const send = submitted((data) => answer(prompt, data.get("typed").trim() || spelled(dice)));

  openSheet("Enter real dice", () => {
    const missing = dice.filter((one) => !one[1]).length;
    const example = spelled(dice.slice(0, 4).map(([colour], n) => [colour, (n % sides) + 1]));
    return h(
      "form.stack",
      { onsubmit: send },
      h("div.felt", h("div.tray", { class: dice.length > 24 ? "heap" : "many" }, dice.map(slot))),
      h(
        "p",
        { "aria-live": "polite" },
        missing ? `Tap the face of each die: ${missing} to go.` : "Tap a die above to change it.",
      ),
      h("div.keypad", Array.from({ length: sides }, key)),
      h(
        "details",
        h("summary", "Type them instead"),
        h("input", {
          name: "typed",
          "aria-label": "Dice",
          placeholder: example,
          autocomplete: "off",
          oninput: redrawSheet,
        }),
      ),
      h(
        "button.primary",
        { disabled: missing > 0 && !document.querySelector("dialog [name=typed]")?.value },
        "Use these dice",
      ),
    );
  });
}
