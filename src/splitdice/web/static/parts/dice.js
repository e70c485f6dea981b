// Dice of any kind. Colour is never the only cue: blue ones show numerals, red ones light dots,
// plain ones dark dots, and all others stand beside the name of their group.

import { h } from "../lib/dom.js";

/** @import { Die, Face, Group } from "../lib/types.js" */

// Where each face has its dots, on a grid of nine places numbered row by row.
const DOTS = ["", "4", "26", "246", "0268", "02468", "023568", "0234568", "01235678", "012345678"];
const LETTERS = new Map([
  ["blue", "B"],
  ["red", "R"],
]);
/** For groups that name no colour. */
const SPARE_COLOURS = ["#f7f0dc", "#e9a820", "#7a4fc0", "#0f7f78", "#3b3b42", "#e58ab8"];
/** @type {Record<number, string>} Outlines by the number of sides. Any other die is a square. */
const OUTLINES = {
  4: "M50 2 99 92H1z",
  8: "M50 0 100 50 50 100 0 50z",
  10: "M50 1 99 44 96 66 50 99 4 66 1 44z",
  12: "M50 1 99 38 81 97H19L1 38z",
  20: "M50 1 95 25V75L50 99 5 75V25z",
};
const MOST_INLINE = 12;
const SPLIT_DICE = /\b([BR]\d{1,3}(?: [BR]\d{1,3})+)\b/;

/** @type {Group[]} */
let tableGroups = [];

/** @param {Group[]} groups The kinds of dice in the rules, for dice drawn with no word of theirs. */
export function knowGroups(groups) {
  tableGroups = groups;
}

/** @param {Face | null} face */
const isLabelled = (face) => typeof face === "object" && face !== null;
/** @param {Face | null} face */
export const valueOf = (face) => (isLabelled(face) ? face.value : (face ?? 0));
/** @param {Face | null} face As it is typed: a number, or a label in brackets. */
export const written = (face) => (isLabelled(face) ? `[${face.label}]` : `${face}`);
/** @param {string} name */
export const areCards = (name) => tableGroups.some((group) => group.name === name && group.cards);

/** @param {Die[]} dice Whether the name of their group would say nothing. */
const speakForThemselves = (dice) =>
  dice.every(([group]) => group === dice[0][0]) &&
  dice.every(([group, face]) => isLabelled(face) || group === "die" || group === "dice");

/** @param {Die[]} dice As the journal tells them. */
export const shown = (dice) =>
  speakForThemselves(dice) ? dice.map(([, face]) => written(face)).join(" ") : spelled(dice);

/**
 * Dice as they are typed and stored, such as `B2 dark 1 5`.
 * @param {Die[]} dice
 */
export const spelled = (dice) =>
  dice
    .map(([group, rolled], n) => {
      const face = written(rolled);
      if (LETTERS.has(group)) return `${LETTERS.get(group)}${face}`;
      return group === (dice[n - 1]?.[0] ?? "plain") ? face : `${group} ${face}`;
    })
    .join(" ");

/** @param {Die[]} dice */
export const spoken = (dice) =>
  dice
    .map(([group, face]) => {
      if (isLabelled(face)) return face.label;
      return `${group === "plain" ? "" : `${group} `}${face ?? (areCards(group) ? "" : "die")}`;
    })
    .join(", ");

/** @param {Group[]} groups */
export const unrolled = (groups) =>
  groups.flatMap(({ name, count }) =>
    Array.from({ length: count }, () => /** @type {Die} */ ([name, null])),
  );

/**
 * Whether the dice of this group need their name beside them to be told from the rest.
 * @param {string} group
 * @param {Die[]} dice
 */
export const needsName = (group, dice) =>
  !LETTERS.has(group) &&
  !speakForThemselves(dice) &&
  !(areCards(group) && dice.every(([other]) => other === group)) &&
  (group !== "plain" || dice.some(([other]) => other !== group && !LETTERS.has(other)));

/** @type {Map<string, {body: string, marks: string}>} */
const paints = new Map();

/**
 * The body colour, and marks that show on it. A canvas knows every colour's name.
 * @param {string} colour
 * @param {string} spare For a colour that is none.
 */
function paint(colour, spare) {
  const known = paints.get(colour + spare);
  if (known) return known;
  const pen = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));
  pen.fillStyle = spare;
  pen.fillStyle = colour.replaceAll(" ", "");
  const body = pen.fillStyle.startsWith("#") ? pen.fillStyle : spare;
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(body.slice(at, at + 2), 16) / 255);
  const light = 0.21 * red ** 2.2 + 0.72 * green ** 2.2 + 0.07 * blue ** 2.2 > 0.2;
  const made = { body, marks: light ? "#16140f" : "#fff" };
  paints.set(colour + spare, made);
  return made;
}

/**
 * A card, or a die with a label. What else it counts for is in small print.
 * @param {Die} rolled
 * @param {object} vars
 */
function tile([name, face], vars) {
  const kind = areCards(name) ? `playing-card ${face === null ? "back" : ""}` : "painted";
  const props = { class: kind, vars, "aria-hidden": true };
  if (!isLabelled(face)) return h("span.die.tile", props, h("b.numeral", face));
  const symbols = face.symbols.map(([symbol, count]) =>
    count === 1 ? symbol : `${count}×${symbol}`,
  );
  const notes = [face.value, ...symbols].filter((note) => note && !face.label.includes(`${note}`));
  return h(
    "span.die.tile",
    props,
    h("b", face.label.replaceAll("+", "+\u200b")),
    notes.length > 0 && h("em", notes.join(" · ")),
  );
}

/**
 * One die, as a picture. A red face that dots cannot show is a numeral in a ring of them.
 * @param {Die} rolled
 * @param {Group[]} [groups] The kinds of dice in this roll.
 */
export function die([name, face], groups) {
  const own = Array.isArray(groups) ? groups : [];
  const kinds = [...own, ...tableGroups].filter((one) => one.name === name);
  // A die from a hand may have been rolled as another kind.
  const group = kinds.find((one) => one.faces.includes(face ?? 0)) ?? kinds[0];
  const colour = group?.colour || name;
  const rank = tableGroups.filter((one) => !one.colour).findIndex((one) => one.name === name);
  const spare = SPARE_COLOURS[areCards(name) ? 0 : Math.max(0, rank) % SPARE_COLOURS.length];
  const painted = () => paint(colour, spare);
  if (isLabelled(face) || areCards(name)) return tile([name, face], painted());
  const force = LETTERS.has(colour);
  const outline = !force && OUTLINES[group?.faces.length ?? 6];
  const cube = !group || group.faces.join() === "1,2,3,4,5,6";
  const dotted =
    colour === "red" || (["plain", "die", "dice"].includes(colour) && cube && Number(face) <= 6);
  const dots = dotted && DOTS[face ?? 0];
  const place = (/** @type {number} */ n) => 26 + 24 * Math.floor(n);
  const numeral = `${face ?? ""}`.replace("-", "−");
  const size = (numeral.length > 2 ? 36 : numeral.length > 1 ? 50 : 68) * (outline ? 0.82 : 1);
  const middle = outline === OUTLINES[4] ? 64 : 51;
  const marks = dots
    ? [...dots].map((n) => h("circle", { cx: place(+n % 3), cy: place(+n / 3), r: 9.5 }))
    : h("text", { x: 50, y: middle + size * 0.35, "font-size": size }, numeral);
  return h(
    "svg.die",
    {
      class: force ? colour : outline ? "shaped" : "painted",
      vars: force ? {} : painted(),
      viewBox: "0 0 100 100",
      "aria-hidden": true,
    },
    outline && h("path", { d: outline }),
    marks,
    colour === "red" && !dots && h("circle.ring", { cx: 50, cy: 50, r: 40 }),
  );
}

/**
 * @param {Die[]} dice
 * @param {Group[]} [groups]
 */
export const diceRow = (dice, groups) =>
  h(
    "span.dice",
    { role: "img", "aria-label": spoken(dice) },
    dice.map((one, n) => [
      needsName(one[0], dice) && one[0] !== dice[n - 1]?.[0] && h("small", one[0]),
      die(one, groups),
    ]),
  );

/**
 * Marks a thing as one force's: a blue diamond or a red disc, which nobody takes for a count.
 * @param {string} colour
 */
export const emblem = (colour) => h("span.emblem", { class: colour, "aria-hidden": true });

/**
 * The places in `dice` that hold `some`, or null if they are not all there.
 * @param {Die[]} some
 * @param {Die[]} dice
 */
export function placesOf(some, dice) {
  const nameOf = (/** @type {Die} */ [group, face]) => `${group} ${written(face)}`;
  const left = dice.map(nameOf);
  const places = some.map((one) => {
    const place = left.indexOf(nameOf(one));
    left[place] = "";
    return place;
  });
  return places.includes(-1) ? null : places;
}

/**
 * The game's own words, with each short run of notation such as `B2 R5` drawn as dice.
 * @param {string} text
 * @param {(dice: Die[]) => unknown} [draw]
 */
export const withDice = (text, draw = diceRow) =>
  text.split(SPLIT_DICE).map((part, n) => {
    const run = part.split(" ");
    if (n % 2 === 0 || run.length > MOST_INLINE) return part;
    return draw(run.map((one) => [one[0] === "B" ? "blue" : "red", Number(one.slice(1))]));
  });

/**
 * A journal line's words, with its own dice drawn where it spells them out.
 * @param {{text: string, dice?: Die[], recalled?: Die[]}} line
 * @param {(dice: Die[]) => unknown} [draw]
 */
export function withOwnDice({ text, recalled = [], dice = recalled }, draw = diceRow) {
  const [before, after, ...more] = text.split(` ${shown(dice)}`);
  const once = after !== undefined && !more.length && !/^\d/.test(after);
  if (!once || !dice.length || dice.length > MOST_INLINE) return withDice(text, draw);
  return [withDice(before, draw), " ", draw(dice), withDice(after, draw)];
}
