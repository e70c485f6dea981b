// A keep or a choice: picking by die or from the list, and seeing what it would do.

import { button, h } from "../lib/dom.js";
import { diceRow, placesOf, spelled, withDice } from "../parts/dice.js";
import { worthOf } from "./advice.js";
import { report } from "./moves.js";
import { tellOthers } from "./session.js";
import { ask, changed, pickFor, stampOf, table } from "./state.js";

const MOST_DRAWN = 6;

function pick(prompt, places, choice) {
  changed({ pick: { stamp: stampOf(prompt), places, choice }, problem: "" });
  if (prompt.dice) tellOthers({ type: "hover", dice: places.map((place) => prompt.dice[place]) });
}

function pickOption(prompt, choice) {
  pick(prompt, prompt.dice ? placesOf(choice.option.dice[0], prompt.dice) : [], choice);
}

export async function tapDie(prompt, place) {
  const before = pickFor(prompt).places;
  // One die too many lets go of the one picked first.
  const places = before.includes(place)
    ? before.filter((other) => other !== place)
    : [...before, place].slice(-prompt.count);
  const value = spelled([...places].sort((a, b) => a - b).map((n) => prompt.dice[n]));
  const listed = prompt.options.find(({ option }) => option.key === value);
  pick(prompt, places, listed);
  if (listed || places.length < prompt.count) return;
  const asked = table.pick;
  try {
    asked.choice = await ask("/preview", { body: { prompt: prompt.id, seat: table.proxy, value } });
    changed();
  } catch (error) {
    if (table.pick === asked) report(error.message);
  }
}

/** The chosen option as the latest view has it, since a correction can change what it would do. */
export function chosen(prompt) {
  const { choice } = pickFor(prompt);
  return (
    choice && (prompt.options?.find(({ option }) => option.key === choice.option.key) ?? choice)
  );
}

const change = ({ label, before, after }) =>
  `${after > before ? "+" : "−"}${Math.abs(after - before)} ${label}`;
const movement = ({ label, before, after }) => `${label} ${before} → ${after}`;

const effects = (previews, describe) =>
  previews.some(({ shifts }) => shifts.length) &&
  previews.map(({ shifts }) => shifts.map(describe).join(", ") || "no change").join(" or ");

function warnings(previews) {
  const texts = [...new Set(previews.map((preview) => preview.warning).filter(Boolean))];
  const avoidable = previews.some((preview) => !preview.warning);
  return texts.map((text) =>
    h("b.warning", `⚠ ${text}`, avoidable && ", unless you choose otherwise"),
  );
}

function score({ total, hits }) {
  if (hits != null) return `${hits} ${hits === 1 ? "hit" : "hits"}`;
  return total != null && `${total}`;
}

/** A handful of dice is drawn, and a heap is counted. */
function group(dice) {
  if (dice.length <= MOST_DRAWN) return diceRow(dice);
  const count = (colour) => dice.filter((one) => one[0] === colour).length;
  const colours = [...new Set(dice.map(([colour]) => colour))];
  return h("span", colours.map((colour) => `${count(colour)} ${colour}`).join(", "));
}

const namedByDice = ({ label, dice }) => label === dice?.map(spelled).join(" / ");

export function optionList(prompt) {
  const picked = chosen(prompt)?.option.key;
  const card = (choice) => {
    const { option, previews } = choice;
    const effect = effects(previews, change);
    const content = [
      h(
        "span.row",
        !namedByDice(option) && h("b", withDice(option.label), " "),
        option.dice?.map((dice, n) => [n > 0 && h("i", " or "), group(dice)]),
        score(option) &&
          h("b.score", `${option.dice && option.hits == null ? " =" : ""} ${score(option)} `),
        option.band && h("span.band", { class: option.success && "success" }, `${option.band} `),
      ),
      option.detail && h("small", `${option.detail} `),
      effect && effect.replaceAll("−", "-") !== option.label && h("small", `${effect} `),
      warnings(previews),
      worthOf(prompt, option),
    ];
    return button(content, () => pickOption(prompt, choice), {
      key: option.key,
      class: "option",
      "aria-pressed": option.key === picked,
    });
  };
  const wordy = prompt.options.some(
    ({ option }) =>
      option.detail?.length > 44 || option.dice?.length > 1 || option.dice?.[0].length > 4,
  );
  const open = prompt.options.filter(({ option }) => !option.barred);
  const barred = prompt.options.map(({ option }) => option).filter((option) => option.barred);
  return [
    h(
      "div.options",
      { class: wordy && "wordy", role: "group", "aria-label": prompt.text },
      open.map(card),
    ),
    barred.length > 0 &&
      h(
        "details.soft",
        h("summary", `${barred.length} not on offer`),
        h(
          "ul",
          barred.map((option) => h("li", h("b", option.label), `: ${option.barred}`)),
        ),
      ),
  ];
}

/** What confirming would do, and the words for the button that does it. */
export function confirmation(prompt, { option, previews }) {
  const result = [score(option), option.band].filter(Boolean).join(", ");
  const plain = namedByDice(option) ? "Confirm" : `Confirm: ${option.label}`;
  return {
    label: prompt.type === "keep" ? `Keep ${result}` : plain,
    summary: [h("span", effects(previews, movement) || option.detail), warnings(previews)],
  };
}
