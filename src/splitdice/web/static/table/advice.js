// What each answer is worth, for a player who has turned advice on.

import { button, field, h } from "../lib/dom.js";
import { heldTable, noteTable } from "../lib/keys.js";
import { withDice } from "../parts/dice.js";
import { icon } from "../parts/icons.js";
import { ask, changed, mainPrompt, onChange, stampOf, table } from "./state.js";

const AIMS = {
  win: "a win",
  successes: "the most successes",
  longest: "the longest story",
  shortest: "the shortest story",
};

const ASK_AGAIN_MS = 2000;

const onOffer = (prompt) => prompt.advisable && table.view.advice_allowed;
/** This device's wish for advice, with its aim. It stands until it is put away. */
const wish = () => heldTable(table.id).advice;
const adviceOn = (prompt) =>
  wish() && onOffer(prompt) && table.advice?.stamp === stampOf(prompt) && table.advice;

function want(advice) {
  noteTable(table.id, { advice });
  changed({ advice: table.advice && { ...table.advice, stamp: null } });
}

function askAdvice(prompt) {
  const { aim } = wish();
  const asked = { stamp: stampOf(prompt), aim, aims: table.advice?.aims, text: "Working it out…" };
  changed({ advice: asked });
  fetchAdvice(asked, { prompt: prompt.id, seat: table.proxy, aim });
}

/** While the game is being solved, the first advice stands until the solved one takes its place. */
async function fetchAdvice(asked, body) {
  if (table.advice !== asked) return;
  const found = await ask("/advice", { body }).catch(({ message }) => ({ text: message }));
  if (table.advice !== asked) return;
  const isNews = !(asked.solving && found.solving);
  if (isNews) changed({ advice: { ...asked, solving: false, ...found } });
  if (found.solving) setTimeout(fetchAdvice, ASK_AGAIN_MS, table.advice, body);
}

onChange(() => {
  const prompt = table.view && !table.seating && wish() && mainPrompt();
  if (prompt && onOffer(prompt) && !adviceOn(prompt)) askAdvice(prompt);
});

export const adviceButton = (prompt) =>
  onOffer(prompt) &&
  button(
    [icon("advice"), h("span", { class: prompt.leads_to_throw && "unseen" }, "Advice")],
    () => want(wish() ? null : {}),
    { key: "advice-switch", "aria-pressed": Boolean(wish()) },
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
  const onchange = ({ target }) => want({ aim: target.value });
  return h(
    "div.notice.stack",
    { key: "advice", role: "status" },
    h("p", withDice(advice.text)),
    prompt.type === "form" &&
      h(
        "ul.bare",
        advice.options
          ?.filter(({ text }) => text)
          .map(({ label, text, best }) => h("li", best && "★ ", `${label} (${text})`)),
      ),
    advice.aims?.length > 1 && field("Play for", h("select", { onchange }, advice.aims.map(aim))),
  );
}

/** A keep that offers several effects is worth as much as the best of them, which is listed first. */
export function worthOf(prompt, option) {
  const worth = adviceOn(prompt)?.options?.find(
    ({ keep, answer }) => (answer || keep) === option.key,
  );
  return worth?.text && h("small.worth", worth.best ? `★ Best: ${worth.text}` : worth.text);
}
