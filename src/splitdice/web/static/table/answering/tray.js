// How dice lie on the felt.

import { h } from "../../lib/dom.js";
import { die, needsName } from "../../parts/dice.js";

/** @import { Die, Group } from "../../lib/types.js" */

/** @param {Die[]} dice */
export const traySize = (dice) => (dice.length > 24 ? "heap" : dice.length > 4 ? "many" : "");

/**
 * A die, over the name of its group if its looks alone would not tell it from the others.
 * @param {Die} one
 * @param {Die[]} dice
 * @param {Group[]} [groups]
 */
export const named = (one, dice, groups) => [
  die(one, groups),
  needsName(one[0], dice) && h("small", one[0]),
];
