// What each keep is worth, for a player who asks.

import { button, field, h } from "../lib/dom.js";
import { withDice } from "../parts/dice.js";
import { icon } from "../parts/icons.js";
import { attempt } from "./moves.js";
import { ask, changed, stampOf, table } from "./state.js";

const AIMS = {
  successes: "the most successes",
  longest: "the longest story",
  shortest: "the shortest story",
};

const onOffer = (prompt) =>
  prompt.advisable && table.view.advice_possible && table.view.advice_allowed;
const adviceOn = (prompt) =>
  onOffer(prompt) && table.advice?.stamp === stampOf(prompt) && table.advice;

async function askAdvice(prompt, aim) {
  const stamp = stampOf(prompt);
  changed({ advice: { stamp, aim, aims: table.advice?.aims, text: "Working it out…" } });
  try {
    const advice = await ask("/advice", { body: { prompt: prompt.id, seat: table.proxy, aim } });
    if (table.advice?.stamp === stamp) changed({ advice: { stamp, ...advice } });
  } catch (error) {
    changed({ advice: null });
    throw error;
  }
}

export const adviceButton = (prompt) =>
  onOffer(prompt) &&
  button(
    [icon("advice"), h("span", { class: prompt.leads_to_throw && "unseen" }, "Advice")],
    attempt(() => askAdvice(prompt, table.advice?.aim)),
    { key: "advice" },
  );

export function adviceNote(prompt) {
  const advice = adviceOn(prompt);
  if (!advice) return h("div", { key: "advice", role: "status" });
  const aim = (value) =>
    h(
      "option",
      { value, selected: value === advice.aim },
      AIMS[value] ?? `the ${value.replace(":", " ")}`,
    );
  const onchange = ({ target }) => attempt(() => askAdvice(prompt, target.value))();
  return h(
    "div.notice.stack",
    { key: "advice", role: "status" },
    h("p", withDice(advice.text)),
    prompt.type === "form" &&
      h(
        "ul.bare",
        advice.options?.map(({ label, text, best }) => h("li", best && "★ ", `${label}: ${text}`)),
      ),
    advice.aims && field("Play for", h("select", { onchange }, advice.aims.map(aim))),
  );
}

/** A keep that offers several effects is worth as much as the best of them, which is listed first. */
export function worthOf(prompt, option) {
  const worth = adviceOn(prompt)?.options?.find(
    ({ keep, answer }) => (answer || keep) === option.key,
  );
  return worth && h("small.worth", worth.best ? `★ Best: ${worth.text}` : worth.text);
}
