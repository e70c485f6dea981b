// The stakes calculator's trades, its escalation, and saving as a scene.

import { button, field, h, submitted } from "../lib/dom.js";
import { saveFile, stem } from "./links.js";
import { controlOf } from "./page.js";
import { post } from "./server.js";

/**
 * @typedef {object} Stakes
 * @property {{id: string, name: string, side: string, wandering: boolean}[]} outcomes
 * @property {string[][]} trades The ids of the outcome that each lowers, and of the one that it raises.
 * @property {boolean} escalate
 * @property {number} retries
 *
 * @typedef {(changes: Partial<Stakes>) => void} Update
 */

/** @param {Stakes} stakes @param {Update} update */
export function trading({ outcomes, trades }, update) {
  const bad = outcomes.filter(({ side }) => side === "bad");
  const nameOf = (/** @type {string} */ id) => bad.find((one) => one.id === id)?.name;
  /** @param {string} label @param {string} name @param {number} usual */
  const picker = (label, name, usual) =>
    field(
      label,
      h(
        "select",
        { name, key: bad.map(({ id }) => id).join() },
        bad.map((one, n) => h("option", { value: one.id, selected: n === usual }, one.name)),
      ),
    );
  const trade = (/** @type {FormData} */ data) =>
    update({ trades: [...trades, [`${data.get("lowered")}`, `${data.get("raised")}`]] });
  const made = trades.map(([lowered, raised], n) =>
    h(
      "li.row.spread",
      `${nameOf(lowered)} −1, ${nameOf(raised)} +1`,
      button("Take back", () => update({ trades: trades.toSpliced(n, 1) }), {
        class: "quiet small once",
        "aria-label": `Take back trade ${n + 1}`,
      }),
    ),
  );
  return h(
    "section.card.stack",
    { key: "trades" },
    h("h2", "Trades"),
    made.length > 0 && h("ul.bare", made),
    bad.length > 1
      ? h(
          "form.tuner",
          { onsubmit: submitted(trade) },
          picker("Lower by 1", "lowered", 0),
          picker("Raise by 1", "raised", 1),
          h("button.once", "Trade"),
        )
      : h("p.soft", "With two bad outcomes, the player may lower one target by raising the other."),
  );
}

/** @param {Stakes} stakes @param {Update} update */
export function retrying({ outcomes, escalate, retries }, update) {
  const toggle = (/** @type {Event} */ event) => update({ escalate: controlOf(event).checked });
  const count = (/** @type {Event} */ event) =>
    update({ retries: Math.round(Number(controlOf(event).value)) });
  // A fresh set of stakes has new ids, and so gets new controls.
  return h(
    "section.card.stack",
    { key: `escalation ${outcomes[0]?.id}` },
    h("h2", "Escalation"),
    h(
      "label.check",
      h("input", { type: "checkbox", checked: escalate, onchange: toggle }),
      "Retry until something happens, as every bad target rises",
    ),
    (escalate || outcomes.some(({ wandering }) => wandering)) &&
      field(
        "Retries so far",
        h("input", { type: "number", min: 0, max: 99, value: retries, oninput: count }),
      ),
  );
}

/**
 * @param {() => object} wish The stakes as the server takes them.
 * @param {(problem: string) => void} refuse
 */
export function sceneSaver(wish, refuse) {
  async function save(/** @type {FormData} */ data) {
    const title = String(data.get("title"));
    try {
      const { text } = await post("/workshop/scenes", { ...wish(), title });
      saveFile(`${stem(title)}.toml`, text, "application/toml");
    } catch (error) {
      refuse(/** @type {Error} */ (error).message);
    }
  }
  return h(
    "section.card.stack",
    { key: "scene" },
    h("h2", "Keep it as a scene"),
    h(
      "form.tuner",
      { onsubmit: submitted(save) },
      field(
        "Title of the scene",
        h("input", { name: "title", required: true, maxlength: 60, autocomplete: "off" }),
      ),
      h("button", "Save as a scene"),
    ),
    h(
      "p.soft",
      "A GM can load the file at a table. Trades and retries are made there, so it leaves them out.",
    ),
  );
}
