// The form's tracks, with their endings and stages.

import { button, field, h, submitted } from "../lib/dom.js";
import { emblem } from "../parts/dice.js";
import { bench, change, tune } from "./bench.js";
import {
  at,
  flag,
  lines,
  number,
  numberAt,
  pick,
  remove,
  section,
  text,
  written,
} from "./fields.js";

const COLOURS = ["red", "blue"];
const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);

export const trackKeys = () => Object.keys(written(["tracks"]) ?? {});

export const forceName = (colour) => String(written(["forces", colour]) ?? capital(colour));

function colourOf(key) {
  const colour = String(written(["tracks", key, "colour"]) ?? key).toLowerCase();
  return COLOURS.includes(colour) && colour;
}

const usualLabel = (key) => (colourOf(key) ? forceName(colourOf(key)) : capital(key));

export const trackLabel = (key) => String(written(["tracks", key, "label"]) || usualLabel(key));

export const tracks = () =>
  section(
    "Tracks and endings",
    at(["tracks"]),
    "Kept dice move a character along tracks. Reaching the end of one can end their story.",
    trackKeys().map(track),
    h("p", button("Add a track", addTrack)),
    bench.study?.aims.length > 0 && tuner(),
  );

function track(key) {
  const path = (...rest) => ["tracks", key, ...rest];
  const label = trackLabel(key);
  const name = (words) => `${words}, ${label}`;
  const count = (words, field, options) =>
    number(words, path(field), { name: name(words), ...options });
  const runsBothWays = written(path("at_min")) || !(numberAt(path("min"), 0) >= 0);
  const colours = [
    [null, COLOURS.includes(key) ? forceName(key) : "Neither force"],
    ...COLOURS.filter((c) => c !== key).map((c) => [c, forceName(c)]),
  ];

  function ending(end, words) {
    const called = written(path(end));
    return h(
      "div.stack",
      { key: end },
      text(words, path(end), { whole: true, most: 60, placeholder: "None", name: name(words) }),
      called &&
        text("How it is told", path(end, "text"), {
          rows: 2,
          value: written(["endings", called]) ?? "",
          name: `How it is told, ${called}`,
        }),
    );
  }
  const bottom = ending("at_min", "Ending at the bottom");
  return h(
    "div.item",
    { key, ...at(path()) },
    h(
      "div.row.spread",
      h("h3", colourOf(key) && !runsBothWays && emblem(colourOf(key)), ` ${label}`),
      remove(`the track ${label}`, path()),
    ),
    h(
      "div.fields",
      count("Bottom", "min", { usual: 0, empty: "none", placeholder: "none" }),
      count("Start", "start", { usual: 0, empty: null }),
      count("Top", "max", { empty: null, placeholder: "none" }),
    ),
    ending("at_max", "Ending at the top"),
    runsBothWays && bottom,
    h(
      "details",
      h("summary", "Name, stages and more"),
      h(
        "div.stack",
        h(
          "div.fields.wide",
          text("Name", path("label"), {
            placeholder: usualLabel(key),
            name: `Name of the track ${key}`,
          }),
          pick("Its top stands for", path("colour"), colours),
        ),
        !runsBothWays && bottom,
        stages(path("stages")),
        count("An event every so many points", "event_every", {
          empty: null,
          placeholder: "Never",
        }),
        flag("Only its player and the GM see it", path("secret")),
        flag("The whole table shares one", path("shared")),
        flag("Each player may rename it", path("personal")),
      ),
    ),
  );
}

function stages(path) {
  const place = written([...path, "past"]) ? "past" : "at";
  const points = (typed) =>
    typed.match(/[^\s,]+/g)?.map((word) => (/^-?\d+$/.test(word) ? Number(word) : word)) ?? null;
  const spaced = written([...path, "every"]) ?? written([...path, "count"]);
  return h(
    "div.stack",
    at(path),
    spaced === undefined
      ? text(`Stages ${place}`, [...path, place], {
          whole: true,
          read: points,
          value: (written([...path, place]) ?? []).join(", "),
          placeholder: "Such as 3, 6",
        })
      : h(
          "div.fields",
          number("Stages", [...path, "count"], { empty: null }),
          number("Points apart", [...path, "every"], { empty: null }),
        ),
    written(path) && [
      lines("Their names, one to a line", [...path, "names"]),
      flag("It never falls below a stage reached", [...path, "floor"]),
    ],
  );
}

function addTrack() {
  let n = trackKeys().length + 1;
  while (written(["tracks", `track${n}`])) n += 1;
  change(["tracks", `track${n}`], { label: `Track ${n}`, max: 5 });
}

const tuner = () =>
  h(
    "form.tuner",
    { onsubmit: submitted((data) => tune(Number(data.get("rolls")))) },
    field(
      "Rolls a story should last",
      h("input", { name: "rolls", type: "number", min: 1, max: 1000, value: 15, required: true }),
    ),
    h("button", "Move the endings to fit"),
  );
