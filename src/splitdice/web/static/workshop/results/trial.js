// The Try tab: make a move a step at a time, and see the tracks move, with no table.

import { button, field, h } from "../../lib/dom.js";
import { diceRow } from "../../parts/dice.js";
import { meter } from "../../parts/meter.js";
import { bench } from "../bench.js";
import { Job } from "../jobs.js";
import { capitalised, controlOf, menu, redraw, tabs, titleOf } from "../page.js";
import { ask, wishes } from "./study.js";

/**
 * @import { Die } from "../../lib/types.js"
 * @import { Choice } from "../page.js"
 *
 * @typedef {{name: string, label: string, value: number | string, min: number, max: number, tracks: Choice[], options: Choice[], pick: number}} Input
 * @typedef {{keep: Die[], slots: string, reading: string, success: boolean, text: string, changes: string, ends: boolean, after: Record<string, number>, hands: object, seat: number, inputs: Record<string, number | string>, ending: string}} Option
 *
 * @typedef {{tracks: Record<string, number>, hands: object, seat: number, done: object[]}} Standing
 *
 * @typedef {object} Trial
 * @property {any[]} meters
 * @property {{label: string, faces: string}[]} hands
 * @property {string} ending
 * @property {string} step
 * @property {string} barred
 * @property {string} verb
 * @property {Input[]} inputs
 * @property {string} pool
 * @property {any[]} groups
 * @property {Die[] | null} dice
 * @property {{held: Die[], free: Die[], pick: boolean, most: number | null} | null} reroll
 * @property {Option[]} options
 * @property {boolean} more_options
 * @property {boolean} has_flow
 * @property {Choice[]} actions
 */

const job = new Job("trials");

const untouched = () => ({
  /** @type {Record<string, number>} */
  tracks: {},
  hands: {},
  seat: 0,
  /** The steps made so far in this move. @type {object[]} */
  done: [],
  /** @type {Record<string, number | string>} */
  inputs: {},
  /** The action that is being made in place of the move. */
  action: "",
  /** The rules and the move that `trial` is of. */
  asked: "",
  /** @type {Trial | null} */
  trial: null,
  rerolls: 0,
  /** The places among the free dice of those picked to roll again. @type {number[]} */
  picked: [],
  /** What each step came to, the latest first, and how things stood before it. @type {{told: string, before: Standing}[]} */
  rolls: [],
});
const tab = untouched();

/** From the draft, since a game that is too large to chart can still be tried. @returns {Choice[]} */
const moves = () =>
  Object.entries(bench.outline?.moves ?? {}).map(([name, move]) => ({
    name,
    text: move?.label || titleOf(name),
  }));

const chosenMove = () => (moves().find(({ name }) => name === wishes.move) ?? moves().at(0))?.name;

export function forgetTrial() {
  job.cancel();
  Object.assign(tab, untouched());
}

/** @param {Die[] | null} [staying] The dice that are not rolled. With none given, nothing is. @param {number} [rerolls] */
async function send(staying = null, rerolls = 0) {
  const { tracks, hands, seat, done, inputs, action } = tab;
  const trial = await job.run({
    rules: bench.draft.good,
    move: chosenMove(),
    action,
    tracks,
    hands,
    seat,
    done,
    inputs,
    staying,
    rerolls,
  });
  if (trial) Object.assign(tab, { trial, rerolls, picked: [] });
  redraw();
}

/** @param {Partial<typeof tab>} facts */
function setOut(facts) {
  Object.assign(tab, { action: "" }, facts);
  if (tab.trial) tab.trial = { ...tab.trial, dice: null };
  send();
  redraw();
}

export function trialTab() {
  if (!bench.draft.good) return h("p.soft", "Mend the rules, and a move can be tried here.");
  const asked = JSON.stringify([bench.draft.good, chosenMove()]);
  if (asked !== tab.asked) {
    // The steps of a move that is under way mean nothing to other rules, or to another move.
    const rolls = tab.rolls.slice(tab.done.length).filter(({ before }) => !before.done.length);
    Object.assign(tab, { asked, done: [], rolls, action: "" });
    if (tab.trial) tab.trial.dice = null;
    send();
  }
  const { trial } = tab;
  return h(
    "div.trial",
    h(
      "section.card.stack",
      { "aria-label": "The roll" },
      moves().length > 1 &&
        h(
          "div.row",
          { role: "group", "aria-label": "Move to try" },
          tabs(moves(), String(chosenMove()), (move) => ask({ move })),
        ),
      trial?.has_flow &&
        h(
          "p.soft",
          "This move has an order of play of its own. Only its roll is tried here: play these rules to see the rest.",
        ),
      trial?.step && !trial.ending && h("h3", { key: "step" }, trial.step),
      trial && (trial.dice ? outcome(trial, trial.dice) : setUp(trial)),
      job.progress("Rolling…"),
      h("p.problem", { key: "problem", role: "alert" }, job.problem),
    ),
    trial && standing(trial),
  );
}

/** @param {Trial} trial */
function setUp({ inputs, pool, verb, ending, barred, actions }) {
  if (ending) return h("p.notice", { key: "ending" }, ending);
  const input = (/** @type {Input} */ { name, label, value, min, max, tracks, options, pick }) => {
    const set = (/** @type {number | string} */ to) =>
      setOut({ inputs: { ...tab.inputs, [name]: to }, action: tab.action });
    const onchange = (/** @type {Event} */ event) =>
      set(Math.round(Number(controlOf(event).value)));
    if (typeof value === "string") return picks(label, options, value, pick, set);
    return field(
      label,
      tracks.length
        ? menu(tracks, String(tab.inputs[name] ?? tracks[0].name), set)
        : h("input", { type: "number", min, max, "data-value": value, onchange }),
    );
  };
  return [
    inputs.length > 0 && h("div.controls", { key: "inputs" }, inputs.map(input)),
    barred
      ? h("p.notice", { key: "barred" }, barred)
      : button(pool ? `${verb} ${pool}` : "Go on", () => send([]), {
          key: "roll",
          class: "primary once",
        }),
    actions.length > 0 &&
      h("div.row", { key: "actions", role: "group", "aria-label": "Actions" }, actions.map(offer)),
  ];
}

/** A second tap goes back to the move. @param {Choice} action */
const offer = ({ name, text }) =>
  button(text, () => setOut({ action: name === tab.action ? "" : name }), {
    class: "small",
    "aria-pressed": name === tab.action,
  });

/**
 * Options of which so many are picked. A further pick takes the place of the first.
 * @param {string} label
 * @param {Choice[]} options
 * @param {string} value Those picked, joined by a plus.
 * @param {number} count
 * @param {(value: string) => void} set
 */
function picks(label, options, value, count, set) {
  const picked = value.split("+");
  const option = (/** @type {Choice} */ { name, text }) =>
    button(
      text,
      () => set([...picked.filter((one) => one !== name), name].slice(-count).join("+")),
      {
        "aria-pressed": picked.includes(name),
      },
    );
  return h("div.row", { role: "group", "aria-label": label }, h("b", label), options.map(option));
}

/** @param {Trial} trial @param {Die[]} dice */
function outcome(trial, dice) {
  const { options, groups, reroll } = trial;
  const option = (/** @type {Option} */ one, /** @type {number} */ n) =>
    button(
      [
        one.keep.length < dice.length && diceRow(one.keep, groups),
        h("b", one.slots && `${one.slots}. `, one.reading, one.success && " ✓"),
        h("span", capitalised(one.changes), one.ending && `, and the ending “${one.ending}”`),
        one.text && h("span.soft", one.text),
      ],
      () => take(one, n, dice),
      { class: "tried once" },
    );
  return [
    dice.length > 0 && h("div.felt.thrown", { key: "dice" }, diceRow(dice, groups)),
    reroll && rerolling(reroll, groups),
    h("h3", { key: "pick" }, options.length > 1 ? "Pick one" : "Take the result"),
    h("div.options", { key: "options" }, options.map(option)),
    trial.more_options && h("p.soft", `Only the first ${options.length} options are shown.`),
  ];
}

/** @param {NonNullable<Trial["reroll"]>} offer @param {any[]} groups */
function rerolling({ held, free, pick, most }, groups) {
  const staying = [...held, ...(pick ? free.filter((_, n) => !tab.picked.includes(n)) : [])];
  const toggle = (/** @type {Die} */ die, /** @type {number} */ n) => {
    const isPicked = tab.picked.includes(n);
    function flip() {
      tab.picked = isPicked ? tab.picked.filter((other) => other !== n) : [...tab.picked, n];
      redraw();
    }
    return button(diceRow([die], groups), flip, { "aria-pressed": isPicked });
  };
  return h(
    "div.row",
    { key: "reroll", role: "group", "aria-label": "Reroll" },
    pick && [
      h("p.soft.whole", `Tap ${most ? `up to ${most} of the` : "any"} dice to roll again.`),
      free.map(toggle),
    ],
    button(pick ? "Roll those again" : "Roll again", () => send(staying, tab.rerolls + 1), {
      class: "once",
      disabled:
        pick && free.length > 0 && !(tab.picked.length && tab.picked.length <= (most ?? Infinity)),
    }),
    held.length > 0 && h("span.soft", "These stay: ", diceRow(held, groups)),
  );
}

/** @param {Option} taken @param {number} option Its place. @param {Die[]} dice */
function take({ reading, changes, ends, after, ...then }, option, dice) {
  const { tracks, hands, seat, done, inputs, rerolls } = tab;
  const told = `${reading}. ${capitalised(changes)}.`;
  const rolls = [{ told, before: { tracks, hands, seat, done } }, ...tab.rolls];
  const next = ends
    ? { tracks: after, hands: then.hands, seat: then.seat, done: [] }
    : { done: [...done, { inputs, rerolls, dice, option }] };
  setOut({ ...next, rolls, inputs: then.inputs });
}

/** @param {Trial} trial */
function standing({ meters, hands }) {
  const [latest, ...earlier] = tab.rolls;
  const nudge = (/** @type {any} */ { track, label, value }, /** @type {number} */ by) =>
    button(by > 0 ? "+" : "−", () => setOut({ tracks: { ...tab.tracks, [track]: value + by } }), {
      class: "small",
      disabled: tab.done.length > 0,
      "aria-label": `${by > 0 ? "Raise" : "Lower"} ${label}`,
    });
  return h(
    "section.card.stack",
    { "aria-label": "The tracks" },
    meters.map((one) =>
      h("div.nudged", { key: one.track }, meter(one), nudge(one, -1), nudge(one, 1)),
    ),
    hands.map(({ label, faces }) => h("p", h("b", `${label}: `), faces || "empty")),
    !meters.length && h("p.soft", "This game has no tracks."),
    h(
      "div.row",
      { key: "again" },
      button("Take back", () => setOut({ ...latest.before, rolls: earlier }), {
        class: "small",
        disabled: !latest,
      }),
      button("Start again", () => setOut({ tracks: {}, hands: {}, seat: 0, done: [], rolls: [] }), {
        class: "small",
      }),
    ),
    latest &&
      h(
        "ol.soft.rolls",
        { key: "rolls", reversed: true, "aria-label": "Rolls so far" },
        tab.rolls.map(({ told }) => h("li", told)),
      ),
  );
}
