// The Charts tab: what the chosen move does, and how whole stories go.

import { button, field, h } from "../../lib/dom.js";
import { bench, pin, retype } from "../bench.js";
import { inFormWords } from "../form/wording.js";
import { controlOf, menu } from "../page.js";
import { exhibit, figures, tablesOpen } from "./exhibits.js";
import { ask, study, wishes } from "./study.js";

/** @import { Study } from "./study.js" */

const OF_STORIES = ["endings", "lengths", "policy"];
const REROLLS = [
  { name: "", text: "Never" },
  { name: "not success", text: "On a failure" },
  { name: "1", text: "Always" },
];
const PLAYERS = [
  { name: "1", text: "One, alone" },
  { name: "2", text: "Two" },
];
const TYPED = { name: "typed", text: "Type my own…" };

/** All that `charts` reads, by which the page knows when to draw them again. */
export const chartsDependOn = () => [
  study.found,
  study.job.problem,
  JSON.stringify([study.findings, study.checking.problem]),
  Boolean(bench.mistake && !study.found),
  bench.draft.pinned,
  bench.draft.pinned === bench.draft.good,
  JSON.stringify([wishes, ...tablesOpen]),
];

export function charts() {
  const { found } = study;
  if (!found) {
    const waiting = bench.mistake
      ? "The charts will come once the mistake is mended."
      : "Working out the odds…";
    return refusal() || h("p.soft", waiting);
  }
  const setting = { subject: bench.draft.title, strategies: found.strategies };
  /** @param {boolean} ofStories */
  const some = (ofStories) =>
    found.exhibits
      .filter(({ chart }) => OF_STORIES.includes(chart.id) === ofStories)
      .map((one) => exhibit(one, setting));
  const stories = some(true);
  if (found.best_play.length) stories.splice(2, 0, bestPlay(found));
  const title = found.moves.length > 1 && found.moves.find(({ name }) => name === found.move)?.text;
  return [
    refusal(),
    assumed(found, pinning()),
    figures(found.figures),
    findings(found),
    h("h2", { key: "roll" }, title ? `One roll of ${title}` : "One roll"),
    h("div.exhibits", { key: "roll" }, some(false), inWords(found)),
    stories.length > 0 && [
      h("h2", { key: "stories" }, "The whole story"),
      h("div.exhibits", { key: "stories" }, stories),
    ],
  ];
}

/** @param {Study} found */
const bestPlay = ({ aims, aim, best_play }) =>
  h(
    "section.card.exhibit.advice",
    { key: "best", "aria-label": "Best play" },
    h("h3", "Best play"),
    field(
      "Playing for",
      menu(aims, aim, (name) => ask({ aim: name })),
    ),
    h(
      "ul",
      best_play.map((sentence) => h("li", sentence)),
    ),
  );

const forgetAssumptions = () =>
  ask({ typed: null, cycle: "", inputs: {}, reroll: "", players: null });

const refusal = () =>
  study.job.problem &&
  h(
    "p.notice.refusal",
    { key: "refusal" },
    study.job.problem,
    study.found && " The charts show the last version that could be worked out.",
    button("Try again", () => ask({}), { class: "small" }),
    button("Use the usual assumptions", forgetAssumptions, { class: "small" }),
  );

/**
 * A box whose text is taken once it is left.
 * @param {string} label
 * @param {string} value
 * @param {string} placeholder
 * @param {(typed: string) => void} take
 */
const typedWish = (label, value, placeholder, take) =>
  h(
    "label.field",
    { key: label },
    h("span", label),
    h("input.formula", {
      "data-value": value,
      placeholder,
      maxlength: 500,
      autocapitalize: "off",
      autocomplete: "off",
      spellcheck: "false",
      onchange: (/** @type {Event} */ event) => take(controlOf(event).value.trim()),
    }),
  );

/** The controls for what the charts assume. @param {Study} found @param {unknown} [beside] */
export function assumed(found, beside) {
  const { moves, strategies, inputs } = found;
  const isTyped = wishes.typed !== null;
  /** @param {string} name */
  const pickStrategy = (name) =>
    ask(name === TYPED.name ? { typed: found.strategy } : { strategy: name, typed: null });
  const only = moves.map(({ name, text }) => ({ name, text: `Only ${text}` }));
  const cycles = [
    { name: "", text: found.usual_story || only[0].text },
    ...only.slice(found.usual_story ? 0 : 1),
    { name: moves.map(({ name }) => name).join(","), text: "Each move in turn" },
  ];
  const isOwnCycle = !cycles.some(({ name }) => name === wishes.cycle);
  const ownCycle = {
    name: isOwnCycle ? wishes.cycle : [moves[0], ...moves].map(({ name }) => name).join(","),
    text: TYPED.text,
  };
  return h(
    "div.controls",
    { key: "controls" },
    moves.length > 1 &&
      field(
        "Move",
        menu(moves, found.move, (move) => ask({ move })),
      ),
    field(
      "Strategy",
      menu([...strategies, TYPED], isTyped ? TYPED.name : found.strategy, pickStrategy),
    ),
    isTyped &&
      typedWish("Your strategy", wishes.typed ?? "", "success,least:sum(red)", (typed) =>
        ask({ typed }),
      ),
    moves.length > 1 &&
      field(
        "A story is",
        menu([...cycles, ownCycle], wishes.cycle, (cycle) => ask({ cycle })),
      ),
    found.players > 0 &&
      field(
        "Players",
        menu(PLAYERS, String(wishes.players ?? found.players), (name) =>
          ask({ players: Number(name) }),
        ),
      ),
    isOwnCycle && typedWish("Moves, over and over", wishes.cycle, "", (cycle) => ask({ cycle })),
    inputs.map(({ name, label, tracks }) => {
      const set = (/** @type {string} */ to) => ask({ inputs: { ...wishes.inputs, [name]: to } });
      return tracks.length
        ? field(label, menu(tracks, wishes.inputs[name] || tracks[0].name, set))
        : typedWish(label, wishes.inputs[name] ?? "", "usual", set);
    }),
    found.has_reroll && rerollRule(),
    beside,
  );
}

function rerollRule() {
  const isOwn = !REROLLS.some(({ name }) => name === wishes.reroll);
  const own = { name: isOwn ? wishes.reroll : "total < 2", text: TYPED.text };
  const set = (/** @type {string} */ reroll) => ask({ reroll });
  return [
    field("Reroll", menu([...REROLLS, own], wishes.reroll, set)),
    isOwn && typedWish("Reroll when", wishes.reroll, "", set),
  ];
}

function pinning() {
  const { pinned, good = null } = bench.draft;
  const pinThis = () => pin(bench.draft.good ?? null);
  if (!pinned) return h("div.row", button("Pin to compare", pinThis, { class: "once" }));
  return h(
    "div.row.long",
    button("Unpin", () => pin(null), { class: "once" }),
    pinned === good
      ? h("span.soft", "Pinned. Now change a rule.")
      : [
          button("Pin this", pinThis, { class: "once" }),
          button("Go back to pinned", () => goBackTo(pinned), { class: "once" }),
        ],
  );
}

/** @param {string} pinned */
function goBackTo(pinned) {
  bench.notice = "You are back at the pinned rules. Undo brings back the later ones.";
  retype(pinned, null);
}

/** @param {Study} found */
function findings({ gaps }) {
  const { findings, checking } = study;
  const finding = (/** @type {{kind: string, text: string}} */ { kind, text }) =>
    h("li", { class: kind === "skipped" ? "soft" : "warning" }, inFormWords(text));
  return h(
    "section.card.findings",
    h("h2", "Findings"),
    h(
      "ul",
      checking.problem
        ? h("li.soft", `These rules were not checked. ${checking.problem}`)
        : [
            findings?.map(finding) ?? h("li.soft", "Looking…"),
            findings?.length === 0 && h("li.fine", "Nothing in these rules looks amiss."),
          ],
      gaps.map((gap) => h("li", { class: gap.includes("Too big") ? "warning" : "soft" }, gap)),
    ),
  );
}

/** @param {Study} found */
const inWords = ({ words }) =>
  h(
    "section.card.exhibit.advice",
    { key: "words", "aria-label": "In plain words" },
    h("h3", "In plain words"),
    h(
      "ul",
      words.map((sentence) => h("li", sentence)),
    ),
  );
