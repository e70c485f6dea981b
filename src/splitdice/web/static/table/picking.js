// Choosing before confirming: by tapping dice, or from the list.

import { placesOf, spelled } from "../parts/dice.js";
import { report } from "./moves.js";
import { tellOthers } from "./session.js";
import { ask, changed, pickFor, stampOf, table } from "./state.js";

function pick(prompt, places, choice) {
  changed({ pick: { stamp: stampOf(prompt), places, choice }, problem: "" });
  if (prompt.dice) tellOthers({ type: "hover", dice: places.map((place) => prompt.dice[place]) });
}

export function pickOption(prompt, choice) {
  pick(prompt, prompt.dice ? placesOf(choice.option.dice[0], prompt.dice) : [], choice);
}

export async function tapDie(prompt, place) {
  const before = pickFor(prompt).places;
  // One die too many lets go of the one picked first.
  const places = before.includes(place)
    ? before.filter((other) => other !== place)
    : [...before, place].slice(-prompt.count);
  const value = spelled([...places].sort((a, b) => a - b).map((n) => prompt.dice[n]));
  const listed = prompt.options.find(({ option }) => option.key === value);
  pick(prompt, places, listed);
  if (listed || places.length < prompt.count) return;
  const asked = table.pick;
  try {
    asked.choice = await ask("/preview", { body: { prompt: prompt.id, seat: table.proxy, value } });
    changed();
  } catch (error) {
    if (table.pick === asked) report(error.message);
  }
}

/** The chosen option as the latest view has it, since a correction can change what it would do. */
export function chosen(prompt) {
  const { choice } = pickFor(prompt);
  return (
    choice && (prompt.options?.find(({ option }) => option.key === choice.option.key) ?? choice)
  );
}
