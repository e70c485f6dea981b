// Where a draft begins: one from before, the gallery, three questions, a built-in game or a file.

import { button, field, h, submitted } from "../../lib/dom.js";
import { fileText } from "../../lib/files.js";
import { siteUrl } from "../../lib/site.js";
import { emblem } from "../../parts/dice.js";
import { Job } from "../jobs.js";
import { filePicker, kit, redraw, rulesOfGame } from "../page.js";
import { diceLine } from "../results/notation.js";
import { draftList } from "./list.js";
import { newDraft, savedDrafts } from "./store.js";
import { post } from "../server.js";

/** @import { Draft } from "./store.js" */

const BLANK = `format = 2
title = "Untitled"

[moves.roll]
dice.plain = { count = 2 }
`;
const CONTESTS = [
  ["race", "They race", "Each has its own track, and the first to fill ends the story."],
  [
    "cancel",
    "They cancel",
    "A tug of war: points for one erase the other’s, so a wary player can hold the middle.",
  ],
];
const writing = new Job("ideas");
const page = { busy: false, problems: /** @type {Record<string, string>} */ ({}) };

/** A new draft of these rules, under their title if the server can be asked for it. @param {string} rules */
export async function draftOf(rules) {
  const read = await post("/workshop/edits", { rules }).catch(() => null);
  return newDraft({ rules, title: String(read?.outline?.title || "Untitled") });
}

/** @param {(draft: Draft) => void} begin Is given the draft that is picked or made. */
export function startPage(begin) {
  /** @param {string} way @param {() => Promise<string | undefined> | string} getRules */
  async function from(way, getRules) {
    if (page.busy) return;
    Object.assign(page, { busy: true, problems: {} });
    try {
      const coming = getRules();
      redraw();
      const rules = await coming;
      if (rules !== undefined) begin(await draftOf(rules));
    } catch (error) {
      page.problems = { [way]: /** @type {Error} */ (error).message };
    }
    page.busy = false;
    redraw();
  }
  const problem = (/** @type {string} */ way) =>
    h("p.problem", { role: "alert" }, page.problems[way]);
  const example = (/** @type {import("../page.js").Game} */ { id, title, premise, mechanic }) =>
    h(
      "li",
      button(
        [h("b", title), h("span.mechanic", mechanic), h("span.soft", premise)],
        () => from("gallery", () => rulesOfGame(id)),
        {
          class: "example once",
          "aria-label": `Start from ${title}`,
        },
      ),
    );
  const drafts = draftList(begin);
  const hasDrafts = savedDrafts().length > 0;
  return h(
    "div.start",
    { key: "start" },
    h(
      "header",
      h("h1", { tabindex: -1 }, "The workshop"),
      h("p", "Make a game of your own. Change a rule, see what it does, then play it or print it."),
    ),
    h(
      "div.stack",
      hasDrafts && drafts,
      h(
        "section.card.stack",
        { key: "gallery" },
        h(
          "div.row.spread",
          h("h2", "Start a new draft"),
          button("A blank game", () => from("gallery", () => BLANK), { class: "once" }),
        ),
        h("ul.bare.gallery", kit.gallery.map(example)),
        problem("gallery"),
      ),
      h(
        "form.card.stack",
        {
          onsubmit: submitted((/** @type {FormData} */ data) =>
            from("idea", () => rulesForIdea(data)),
          ),
        },
        questions(),
        writing.progress("Fitting the length…"),
        h("p.problem", { key: "problem", role: "alert" }, writing.problem),
      ),
    ),
    h(
      "div.stack",
      diceLine(),
      h(
        "form.card.stack",
        {
          key: "game",
          onsubmit: submitted((/** @type {FormData} */ data) =>
            from("game", () => rulesOfGame(String(data.get("game")))),
          ),
        },
        h("h2", "Or start from a built-in game"),
        field(
          "Game",
          h(
            "select",
            { name: "game" },
            kit.games.map(({ id, title }) => h("option", { value: id }, title)),
          ),
        ),
        h(
          "div.row",
          h("button.once", "Change this game"),
          filePicker("Open a rules file", (file) => from("game", () => fileText(file))),
        ),
        problem("game"),
      ),
      !hasDrafts && drafts,
      h(
        "p",
        h("a", { href: siteUrl("/workshop/stakes") }, "The stakes calculator"),
        " gives the odds of one roll against several targets.",
      ),
    ),
  );
}

function questions() {
  /** @param {string} colour @param {string} label @param {string} example */
  const force = (colour, label, example) =>
    field(
      [emblem(colour), ` ${label}`],
      h("input", {
        name: colour,
        "aria-label": label,
        placeholder: `${example}?`,
        maxlength: 60,
        required: true,
        autocomplete: "off",
      }),
    );
  /** @param {string[]} contest @param {number} n */
  const contest = ([value, name, about], n) =>
    h(
      "label.check",
      h("input", { type: "radio", name: "contest", value, checked: !n }),
      h("span", name, h("small", about)),
    );
  return [
    h("h2", "Or answer three questions"),
    h(
      "fieldset",
      h("legend", "1. Which two forces pull at a character?"),
      h(
        "div.fields.wide",
        force("red", "Red force", "Ambition"),
        force("blue", "Blue force", "Family"),
      ),
    ),
    h("fieldset", h("legend", "2. Do they race or cancel?"), h("div.stack", CONTESTS.map(contest))),
    h(
      "fieldset",
      h("legend", "3. How long should a story last?"),
      field(
        "Rolls for each character",
        h("input", { name: "rolls", type: "number", min: 1, max: 1000, value: 12, required: true }),
        "Try 6 for a scene, 12 for an evening, or 40 for a campaign.",
      ),
    ),
    h("button.primary", { "aria-disabled": writing.busy }, "Make my game"),
  ];
}

/** @param {FormData} data @returns {Promise<string | undefined>} */
const rulesForIdea = async (data) =>
  (await writing.run({ ...Object.fromEntries(data), rolls: Number(data.get("rolls")) }))?.rules;
