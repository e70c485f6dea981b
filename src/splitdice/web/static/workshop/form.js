// The rules as a form, in plain words.

import { button, h } from "../lib/dom.js";
import { emblem } from "../parts/dice.js";
import { change } from "./bench.js";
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
import { scoring } from "./scoring.js";
import { tracks } from "./tracks.js";

const NAME = { most: 60 };
const PROCEDURES = [
  [null, "Each player rolls and keeps alone"],
  ["lesson", "Spare dice pass to the next player as a Lesson"],
  ["cut", "Another player cuts the dice into two pairs"],
];
const ONLY_IN_TEXT = {
  flow: "its own order of play",
  lookup: "look-up tables",
  leans: "meanings for each lean",
};

export function form() {
  const unseen = Object.entries(ONLY_IN_TEXT).filter(
    ([key]) => written([key]) && written([key]) !== "split",
  );
  return [
    game(),
    tracks(),
    scoring(),
    bands(),
    dice(),
    settings(),
    manual(),
    unseen.length > 0 &&
      h(
        "p.soft",
        `This game also has ${unseen.map(([, words]) => words).join(" and ")}, which you can change as TOML.`,
      ),
  ];
}

function game() {
  const force = (colour, name) =>
    text([emblem(colour), ` ${name} force`], ["forces", colour], {
      ...NAME,
      placeholder: name,
      name: `${name} force`,
    });
  return section(
    "The game",
    {},
    "",
    text("Title", ["title"], { ...NAME, read: (typed) => typed.trim() || "Untitled" }),
    text("What it is about", ["premise"], { rows: 2 }),
    h("div.fields.wide", force("red", "Red"), force("blue", "Blue")),
  );
}

function manual() {
  const about = written(["manual"])
    ? "For the rules page and the printed sheet. In steps and rulings, $goal or another setting shows its value. Check any other numbers yourself."
    : "For the rules page and the printed sheet. With no steps, they are written from the dice.";
  return section(
    "How to play",
    { open: Boolean(written(["manual"])), ...at(["manual"]) },
    about,
    lines("Steps, one to a line", ["manual", "play"]),
    text("An example of play", ["manual", "example"], { rows: 2 }),
    lines("Rulings, one to a line", ["manual", "rulings"]),
    text("Credit", ["manual", "credit"], { rows: 2 }),
  );
}

function dice() {
  const count = (label, key, usual) => number(label, ["dice", key], { usual });
  return section(
    "Dice",
    at(["dice"]),
    "",
    h(
      "div.fields",
      count("Red dice", "red", 2),
      count("Blue dice", "blue", 2),
      numberAt(["dice", "plain"]) > 0 && count("Plain dice", "plain", 0),
      count("Sides", "sides", 6),
      count("Dice kept", "keep", 2),
    ),
    number("Count hits: kept dice that show at least", ["dice", "hit"], {
      empty: null,
      placeholder: "No, add up the kept dice",
    }),
    pick("Who handles the dice", ["procedure"], PROCEDURES),
  );
}

function bands() {
  const listed = written(["bands"]) ?? [];
  const measure = numberAt(["dice", "hit"]) > 0 ? "hits" : "totals";
  return section(
    "What a roll means",
    at(["bands"]),
    `Give each range of ${measure} a name. An empty end runs on to the next band.`,
    listed.map((_, n) => band(n)),
    h(
      "p",
      button("Add a band", () => addBand(listed.length, measure)),
    ),
  );
}

function band(n) {
  const path = (key) => ["bands", n, key];
  const name = (label) => `${label}, band ${n + 1}`;
  const end = (label, key) =>
    number(label, path(key), { empty: null, placeholder: "any", name: name(label) });
  return h(
    "div.item",
    at(["bands", n]),
    h(
      "div.fields.band",
      text("Name", path("name"), { ...NAME, name: name("Name"), read: (typed) => typed }),
      end("From", "from"),
      end("To", "to"),
    ),
    text("What happens", path("text"), { name: name("What happens") }),
    h(
      "div.row.spread",
      flag("Counts as a success", path("success"), name("Counts as a success")),
      remove(`band ${n + 1}`, ["bands", n]),
    ),
  );
}

/** The new band takes what lies above the last one, or else the very top of it. */
function addBand(count, measure) {
  const top =
    numberAt(["dice", "keep"], 2) * (measure === "hits" ? 1 : numberAt(["dice", "sides"], 6));
  if (!count)
    return change(["bands", 0], { name: "success", from: Math.ceil(top * 0.6), success: true });
  const last = ["bands", count - 1];
  const from = Math.min(numberAt([...last, "to"], top) + 1, top);
  if (numberAt([...last, "to"]) >= top) change([...last, "to"], null);
  change(["bands", count], {
    name: "new band",
    from,
    ...(written([...last, "success"]) && { success: true }),
  });
}

function settings() {
  const fields = Object.entries(written(["settings"]) ?? {}).map(([name, { choices, help }]) => {
    const path = ["settings", name, "default"];
    const control = choices.length
      ? pick(
          name,
          path,
          choices.map((choice) => [choice, String(choice)]),
          help,
        )
      : number(name, path, { help });
    return h("div", { key: name, ...at(["settings", name]) }, control);
  });
  return (
    fields.length > 0 &&
    section(
      "Settings",
      at(["settings"]),
      "Each table may change these. Set their usual values here.",
      fields,
    )
  );
}
