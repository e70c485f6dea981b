// The stakes screen.

import { h } from "../lib/dom.js";
import { ladder } from "../parts/ladder.js";

/**
 * @param {import("../lib/types.js").View} view
 * @returns {import("../table/screens.js").Screen | null}
 */
export function screen(view) {
  const panel = view.panels.find(({ type, total }) => type === "ladder" && total == null);
  if (!panel || view.rolls.length) return null;
  const node = h("section.card.aloft", ladder(/** @type {any} */ (panel)));
  return { node, prompts: [], panels: [panel] };
}
