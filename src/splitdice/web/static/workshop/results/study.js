// What the charts assume, and the server's study of the draft under that.

import { bench, isSending, note } from "../bench.js";
import { Job } from "../jobs.js";
import { redraw } from "../page.js";

/**
 * @import { Choice } from "../page.js"
 * @import { Exhibit, Figure } from "./exhibits.js"
 *
 * @typedef {object} Study
 * @property {string} move
 * @property {Choice[]} moves
 * @property {string[]} words The move in plain words.
 * @property {string[]} best_play
 * @property {{name: string, label: string, tracks: Choice[]}[]} inputs
 * @property {string} usual_story
 * @property {number} players
 * @property {boolean} has_reroll
 * @property {string} strategy
 * @property {Choice[]} strategies
 * @property {string} aim
 * @property {Choice[]} aims
 * @property {Choice[]} measures What can be tuned.
 * @property {string[]} settings
 * @property {Figure[]} figures
 * @property {Exhibit[]} exhibits
 * @property {string[]} gaps
 */

const usualWishes = () => ({
  move: "",
  /** The moves of a story, in turn. */
  cycle: "",
  strategy: "total",
  /** A strategy in the designer's own words, in place of a listed one. @type {string | null} */
  typed: null,
  /** @type {Record<string, string>} */
  inputs: {},
  reroll: "",
  /** @type {number | null} */
  players: null,
  aim: "",
});

export const wishes = usualWishes();

const job = new Job("studies");

export const study = {
  job,
  checking: new Job("findings", job.client),
  /** The latest findings, and the rules that they are of. @type {{kind: string, text: string}[] | null} */
  findings: null,
  checked: "",
  /** The latest. @type {Study | null} */
  found: null,
  /** The question that it answers. */
  asked: "",
};

/** Start afresh, for another draft. @param {import("../drafts/store.js").Draft} draft */
export function forgetStudy({ strategy = "total", aim = "", wishes: kept }) {
  Object.assign(wishes, usualWishes(), { strategy, aim }, kept);
  Object.assign(study, { found: null, asked: "", findings: null, checked: "" });
}

/** @param {Partial<typeof wishes>} changes */
export function ask(changes) {
  note({ wishes: Object.assign(wishes, changes) });
  if (!isSending()) startStudy();
  redraw();
}

/** The rules and assumptions that every question about the draft shares. */
export function assumptions() {
  const { move, cycle, strategy, typed, inputs, reroll, players } = wishes;
  return {
    rules: bench.draft.good,
    move,
    cycle,
    strategy,
    typed: typed ?? "",
    inputs,
    reroll,
    players,
  };
}

/** The findings can take longer than all the charts, so they come after. */
async function startStudy() {
  const question = { ...assumptions(), pinned: bench.draft.pinned, aim: wishes.aim };
  const asked = JSON.stringify(question);
  const { rules } = question;
  forget();
  if (!rules) return;
  if (asked !== study.asked) {
    const found = await job.run(question);
    if (!found) return redraw();
    Object.assign(study, { found, asked });
  }
  const checking = rules !== study.checked && study.checking.run({ rules });
  redraw();
  const findings = await checking;
  if (findings) Object.assign(study, { findings, checked: rules });
  redraw();
}

function forget() {
  job.forget();
  study.checking.forget();
}

bench.follower = { client: job.client, start: startStudy, forget };
