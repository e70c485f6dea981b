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
 * @property {Choice[]} inputs
 * @property {boolean} has_reroll
 * @property {string} strategy
 * @property {Choice[]} strategies
 * @property {string} aim
 * @property {Choice[]} aims
 * @property {Choice[]} measures What can be tuned.
 * @property {string[]} settings
 * @property {Figure[]} figures
 * @property {Exhibit[]} exhibits
 * @property {{kind: string, text: string}[]} findings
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
  aim: "",
});

export const wishes = usualWishes();

export const study = {
  job: new Job("studies"),
  /** The latest. @type {Study | null} */
  found: null,
  /** The question that it answers. */
  asked: "",
};

/** Start afresh, for the draft that is now on the bench. */
export function forgetStudy() {
  const { strategy = "total", aim = "", wishes: kept } = bench.draft;
  Object.assign(wishes, usualWishes(), { strategy, aim }, kept);
  Object.assign(study, { found: null, asked: "" });
}

/** @param {Partial<typeof wishes>} changes */
export function ask(changes) {
  note({ wishes: Object.assign(wishes, changes) });
  if (!isSending()) startStudy();
  redraw();
}

/** The rules and assumptions that every question about the draft shares. */
export function assumptions() {
  const { move, cycle, strategy, typed, inputs, reroll } = wishes;
  return { rules: bench.draft.good, move, cycle, strategy, typed: typed ?? "", inputs, reroll };
}

async function startStudy() {
  const question = { ...assumptions(), pinned: bench.draft.pinned, aim: wishes.aim };
  const asked = JSON.stringify(question);
  if (!question.rules || asked === study.asked) return study.job.forget();
  const found = await study.job.run(question);
  if (found) Object.assign(study, { found, asked });
  redraw();
}

bench.follower = { job: study.job, start: startStudy };
