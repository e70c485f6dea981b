// Parts of the page that are fetched only when a table has use for them.

import { report } from "./moves.js";
import { changed } from "./state.js";

/** @import { Panel, Prompt, View } from "../lib/types.js" */

/**
 * @typedef {object} Screen What a game's own module drew, which the page then leaves out.
 * @property {unknown} node
 * @property {Prompt[]} prompts
 * @property {Panel[]} panels
 * @property {boolean} [ownsDice]
 */

/**
 * @template Module
 * @param {() => Promise<Module>} load
 * @returns {() => Module | undefined} The module once it has come, when the page is drawn again.
 */
function fetchedOnUse(load) {
  /** @type {Module | undefined} */
  let module;
  let asked = false;
  return () => {
    if (!asked) {
      asked = true;
      load().then((loaded) => {
        module = loaded;
        changed();
      }, missed);
    }
    return module;
  };
}

/** A browser remembers that a module failed to load, so asking again would not help. */
const missed = () => report("Part of this page did not load. Reload it when you are online.");

/** @param {(module: typeof import("./campaign/index.js")) => unknown} use */
export const campaign = (use) => import("./campaign/index.js").then(use, missed);

const stakes = fetchedOnUse(() => import("../ladder/screen.js"));

/**
 * @param {View} view
 * @returns {Screen | null}
 */
export function ownScreen(view) {
  const panels = view.panels.filter(({ type, screen }) => type === "ladder" || screen === "ladder");
  const prompts = view.prompts.filter(({ screen }) => screen === "ladder");
  if (!panels.length && !prompts.length) return null;
  const module = stakes();
  return module ? module.screen(view) : { node: null, prompts, panels };
}
