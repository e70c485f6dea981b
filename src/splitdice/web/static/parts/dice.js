// Dice. Blue ones show numerals and red ones dots, so colour is never the only cue.

import { h } from "../lib/dom.js";

// Where each face has its dots, on a grid of nine places numbered row by row.
const DOTS = ["", "4", "26", "246", "0268", "02468", "023568", "0234568", "01235678", "012345678"];
const LETTERS = { blue: "B", red: "R", plain: "" };

export const spelled = (dice) => dice.map(([colour, face]) => LETTERS[colour] + face).join(" ");

export const spoken = (dice) =>
  dice.map(([colour, face]) => `${LETTERS[colour] && colour} ${face || "die"}`.trim()).join(", ");

/** The dice of a pool, not yet rolled, which is a face of 0. */
export const unrolled = (pool) =>
  Object.keys(LETTERS).flatMap((colour, n) => Array(pool[n]).fill([colour, 0]));

/** One die, as a picture. A red face too high for dots is a numeral in a ring of them. */
export function die([colour, face]) {
  const dots = colour !== "blue" && DOTS[face];
  const long = face > 9;
  const place = (n) => 26 + 24 * Math.floor(n);
  const marks = dots
    ? [...dots].map((n) => h("circle", { cx: place(n % 3), cy: place(n / 3), r: 9.5 }))
    : h("text", { x: 50, y: long ? 65 : 74, class: long && "long" }, face || "");
  const ring = colour === "red" && !dots && h("circle.ring", { cx: 50, cy: 50, r: 40 });
  return h("svg.die", { class: colour, viewBox: "0 0 100 100", "aria-hidden": true }, marks, ring);
}

export const diceRow = (dice) =>
  h("span.dice", { role: "img", "aria-label": spoken(dice) }, dice.map(die));

/** A small die that marks a thing as one force's. */
export const emblem = (colour) => h("span.dice", die([colour, 3]));

/** The places in `dice` that hold `some`, or null if they are not all there. */
export function placesOf(some, dice) {
  const left = dice.map(String);
  const places = some.map((one) => {
    const place = left.indexOf(String(one));
    left[place] = null;
    return place;
  });
  return places.includes(-1) ? null : places;
}

const MOST_INLINE = 12;
const RUN = /\b([BR]\d{1,3}(?: [BR]\d{1,3})+)\b/;
const read = (run) => run.split(" ").map((one) => [one[0] === "B" ? "blue" : "red", +one.slice(1)]);

/** The game's own words, with each short run of notation such as `B2 R5` drawn as dice. */
export const withDice = (text, draw = diceRow) =>
  text
    .split(RUN)
    .map((part, n) => (n % 2 && read(part).length <= MOST_INLINE ? draw(read(part)) : part));
