// An `if` as a menu of common conditions, any of which can be opened as its expression.

import { h } from "../../lib/dom.js";
import { bench, change, edit } from "../bench.js";
import { menu, titleOf } from "../page.js";
import { action, at, formula, labelled, scalar, setUnfolded, unfolded } from "./controls.js";
import { Place, plain } from "./schema.js";
import { LEANS, entryName, wordingOf } from "./wording.js";

/** @typedef {{name: string, text: string, usual?: number}} Condition `name` is the expression, with # for a number. */

const OWN = "own";

/** @param {Place} place @returns {Condition[]} Those that use only what is known at that point of the move. */
function conditionsAt({ pattern, move }) {
  const tracks = Place.file().child("tracks").entries;
  const groups = Object.keys(move.dice ?? {});
  const isBoth = (/** @type {unknown} */ key) =>
    groups.map(plain).includes(plain(key)) && tracks.some(({ step }) => plain(step) === plain(key));
  /** @param {string} kind @param {unknown} key */
  const named = (kind, key) => (isBoth(key) ? `${kind}.` : "") + plain(key);
  const bands = (move.bands ?? []).map((/** @type {any} */ band) => String(band?.name));
  const isEffect = pattern.startsWith("effects");
  const hasTotal = pattern !== "reroll.if";
  const hasLean = hasTotal && groups.includes("red") && groups.includes("blue");
  return [
    { name: "", text: pattern.startsWith("bands") ? "On any roll in that range" : "Always" },
    isEffect && [
      { name: "success", text: "On a success" },
      { name: "not success", text: "On a failure" },
      bands.map((/** @type {string} */ band) => ({
        name: band.includes("'") ? `band == "${band}"` : `band == '${band}'`,
        text: `When the band is “${band}”`,
      })),
    ],
    hasTotal && [
      { name: "total >= #", text: "When the total is at least…", usual: 10 },
      { name: "total <= #", text: "When the total is at most…", usual: 4 },
    ],
    { name: "count(all, #) > 0", text: "When a die shows…", usual: 1 },
    groups.length > 1 &&
      groups.map((one) => ({
        name: `count(${named("dice", one)}, #) > 0`,
        text: `When a ${titleOf(one)} die shows…`,
        usual: 1,
      })),
    { name: "max(all) < #", text: "When no die reaches…", usual: 5 },
    { name: "alike(all) >= 2", text: "On doubles" },
    hasTotal && move.reroll && { name: "rerolls > 0", text: "After a reroll" },
    hasLean &&
      Object.entries(LEANS).map(([lean, words]) => ({
        name: `lean == '${lean}'`,
        text: `On keeping: ${words.toLowerCase()}`,
      })),
    groups.flatMap((one) =>
      groups
        .filter((other) => other !== one)
        .map((other) => ({
          name: `max(${named("dice", one)}) > max(${named("dice", other)})`,
          text: `When ${titleOf(one)} rolls higher than ${titleOf(other)}`,
        })),
    ),
    tracks.map((track) => [
      {
        name: `${named("track", track.step)} >= #`,
        text: `While ${entryName(track)} is at least…`,
        usual: 3,
      },
      {
        name: `${named("track", track.step)} <= #`,
        text: `While ${entryName(track)} is at most…`,
        usual: 1,
      },
    ]),
  ]
    .flat(2)
    .filter(Boolean);
}

/** @param {string} text */
const squeezed = (text) => text.replace(/\s+/g, "").replaceAll('"', "'");

/** @param {Place} place */
export function condition(place) {
  const { label } = wordingOf(place);
  const written = String(place.value ?? "");
  const conditions = conditionsAt(place);
  const digits = /(?<![\p{L}\d_'])-?\d+/u;
  const found = conditions.find(({ name }) =>
    [written, written.replace(digits, "#")].some((text) => squeezed(text) === squeezed(name)),
  );
  const id = `${place.key} as an expression`;
  // An expression that is being typed must not turn into a menu as it passes through one.
  if (!found) unfolded.set(id, true);
  const isOpen = unfolded.get(id) || bench.mistake?.key === place.key;
  const name = place.called(label);
  if (isOpen || !found) {
    function close() {
      unfolded.set(id, false);
      if (!found) edit([{ path: place.path, value: null }]);
      setUnfolded(id, false);
    }
    const back = action("Menu", `Pick from a menu: ${name}`, close, "quiet");
    return h(
      "div.condition",
      { key: "if", ...at(place) },
      formula(place, { placeholder: "Always" }),
      back,
    );
  }

  function pick(/** @type {string} */ picked) {
    if (picked === OWN) return setUnfolded(id, true);
    const { usual } = /** @type {Condition} */ (conditions.find((one) => one.name === picked));
    edit([{ path: place.path, value: picked.replace("#", String(usual)) || null }]);
  }
  const choices = [...conditions, { name: OWN, text: "Write an expression…" }];
  const number =
    found.usual !== undefined &&
    scalar(place, {
      label: "Number",
      value: digits.exec(written)?.[0],
      required: true,
      props: { type: "number" },
      write: (value) => change(place.path, found.name.replace("#", value)),
    });
  return h(
    "div.condition",
    { key: "if", ...at(place) },
    labelled(place, label, menu(choices, found.name, pick, { "aria-label": name }), null),
    number,
    written && action("ƒx", `Open as an expression: ${name}`, () => setUnfolded(id, true), "quiet"),
  );
}
