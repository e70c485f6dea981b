// The form's scoring: what each keep does to each track.

import { button, h } from "../lib/dom.js";
import { diceRow } from "../parts/dice.js";
import { change } from "./bench.js";
import { at, number, numberAt, remove, section, written } from "./fields.js";
import { trackKeys, trackLabel } from "./tracks.js";

export const LEANS = {
  "red-pair": {
    words: "Two red",
    dice: [
      ["red", 3],
      ["red", 5],
    ],
  },
  "red-high": {
    words: "One of each, red higher",
    dice: [
      ["blue", 3],
      ["red", 5],
    ],
  },
  tie: {
    words: "One of each, equal",
    dice: [
      ["blue", 3],
      ["red", 3],
    ],
  },
  "blue-high": {
    words: "One of each, blue higher",
    dice: [
      ["blue", 5],
      ["red", 3],
    ],
  },
  "blue-pair": {
    words: "Two blue",
    dice: [
      ["blue", 3],
      ["blue", 5],
    ],
  },
};
const COUNTED = { per_die: "die", per_pip: "pip", per_hit: "hit" };

export function scoring() {
  const hasLean = numberAt(["dice", "keep"], 2) === 2 && !numberAt(["dice", "plain"]);
  const scored = Object.keys(written(["score"]) ?? {}).length > 0;
  const countsHits = numberAt(["dice", "hit"]) > 0;
  const leftOver = [
    !hasLean &&
      scored &&
      h(
        "p",
        button("Stop scoring by the colours of a pair", () => change(["score"], null)),
      ),
    !countsHits &&
      written(["per_hit"]) &&
      h(
        "p",
        at(["per_hit"]),
        button("Stop scoring for hits", () => change(["per_hit"], null)),
      ),
  ];
  if (!trackKeys().length)
    return section(
      "Scoring",
      at(["score"]),
      "Add a track, and then say here what moves it.",
      leftOver,
    );
  const tables = Object.keys(COUNTED).filter((table) => table !== "per_hit" || countsHits);
  const counting = !hasLean || tables.some((table) => written([table]));
  return section(
    "Scoring",
    at(["score"]),
    "The points that each keep adds to each track. A minus takes points away.",
    hasLean && Object.keys(LEANS).map(lean),
    leftOver,
    h(
      "details",
      { key: `counted ${counting}`, open: counting },
      h("summary", "Points for each die, pip or hit"),
      h(
        "div.stack",
        tables.map((table) =>
          h("div.stack", at([table]), counted(table, "red"), counted(table, "blue")),
        ),
      ),
    ),
  );
}

const effect = (path, words) =>
  h(
    "div.fields",
    trackKeys().map((key) =>
      number(trackLabel(key), [...path, key], {
        empty: null,
        zero: null,
        placeholder: "0",
        name: `${trackLabel(key)}: ${words}`,
      }),
    ),
  );

function lean(name) {
  const { words, dice } = LEANS[name];
  const path = ["score", name];
  const given = written(path) ?? {};
  const choices = Array.isArray(given) ? given.map((one) => one ?? {}) : [given];
  const without = (n) =>
    choices.length > 2 ? choices.filter((_, other) => other !== n) : (choices[1 - n] ?? {});
  const choice = (_, n) => [
    h(
      "div.row.spread",
      h("span.soft", n ? "or" : "The player picks either"),
      remove(`choice ${n + 1} for ${words}`, path, without(n)),
    ),
    effect([...path, n], `${words}, choice ${n + 1}`),
  ];
  const offer = button("Add a choice", () => change(path, [...choices, {}]), {
    class: "quiet small",
    "aria-label": `Add a choice for ${words}`,
  });
  return h(
    "div.item.keep",
    { key: name, ...at(path) },
    h("div", h("h3", h("span", { "aria-hidden": true }, diceRow(dice)), ` ${words}`), offer),
    h("div", Array.isArray(given) ? choices.map(choice) : effect(path, words)),
  );
}

function counted(table, colour) {
  const words = `Each kept ${colour} ${COUNTED[table]}`;
  return h("div.item.keep", at([table, colour]), h("h3", words), effect([table, colour], words));
}
