// Where a draft begins: three questions, a built-in game, a file, or a draft from before.

import { api } from "../lib/api.js";
import { button, field, h, submitted } from "../lib/dom.js";
import { fileText } from "../lib/files.js";
import { emblem } from "../parts/dice.js";
import { bench, client } from "./bench.js";
import { deleteDraft, draftOf, savedDrafts } from "./drafts.js";

const CONTESTS = [
  ["race", "They race", "Each has its own track, and the first to fill ends the story."],
  [
    "cancel",
    "They cancel",
    "A tug of war: points for one erase the other’s, so a wary player can hold the middle.",
  ],
];
const page = { games: null, problems: {}, busy: false };

function loadGames() {
  page.games = [];
  api("/games")
    .then(
      (games) => (page.games = games),
      (error) => (page.problems = { game: error.message }),
    )
    .then(bench.redraw);
}

/** `begin` is given the draft that is picked. */
export function startPage(begin) {
  if (!page.games) loadGames();
  const from = (way, getRules) => async (given) => {
    if (page.busy) return;
    Object.assign(page, { busy: true, problems: {} });
    bench.redraw();
    try {
      begin(draftOf(await getRules(given)));
    } catch (error) {
      page.problems = { [way]: error.message };
    }
    page.busy = false;
    bench.redraw();
  };
  const problem = (way) => h("p.problem", { role: "alert" }, page.problems[way]);
  const readFile = ({ target }) =>
    target.files[0] && from("file", fileText)(target.files[0]).then(() => (target.value = ""));
  return h(
    "div.start",
    { key: "start" },
    h(
      "header",
      h("h1", { tabindex: -1 }, "The workshop"),
      h("p", "Make a game of your own. Change a rule, see what it does, then play it or print it."),
    ),
    h(
      "form.card.stack",
      { onsubmit: submitted(from("idea", rulesForIdea)) },
      questions(),
      problem("idea"),
    ),
    h(
      "div.stack",
      drafts(begin),
      h(
        "form.card.stack",
        { key: "game", onsubmit: submitted(from("game", rulesOfGame)) },
        h("h2", "Or start from a game"),
        field(
          "Game",
          h(
            "select",
            { key: page.games.length, name: "game", required: true },
            page.games.map(({ id, title }) => h("option", { value: id }, title)),
          ),
        ),
        h("button", "Change this game"),
        problem("game"),
      ),
      h(
        "section.card.stack",
        h("h2", "Or from a file"),
        field("Rules file", h("input", { type: "file", accept: ".toml,.txt", onchange: readFile })),
        problem("file"),
      ),
      h(
        "p",
        h("a", { href: "/workshop/stakes" }, "The stakes calculator"),
        " gives the odds of one roll against several targets.",
      ),
    ),
  );
}

function questions() {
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
  const contest = ([value, name, about], n) =>
    h(
      "label.check",
      h("input", { type: "radio", name: "contest", value, checked: !n }),
      h("span", name, h("small", about)),
    );
  return [
    h("h2", "Answer three questions"),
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
    h("button.primary", { "aria-disabled": page.busy }, page.busy ? "One moment…" : "Make my game"),
  ];
}

async function rulesForIdea(data) {
  const body = { ...Object.fromEntries(data), rolls: Number(data.get("rolls")), client };
  return (await api("/workshop/ideas", { body })).rules;
}

const rulesOfGame = async (data) => (await api(`/games/${data.get("game")}/rules`)).rules;

function drafts(begin) {
  function discard({ id, title }) {
    if (!confirm(`Delete the draft “${title}”? This cannot be undone.`)) return;
    deleteDraft(id);
    bench.redraw();
  }
  const rows = savedDrafts().map((draft) =>
    h(
      "li.row",
      { key: draft.id },
      button(draft.title, () => begin(draft)),
      h(
        "span.soft",
        new Date(draft.seen).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
      ),
      button("Delete", () => discard(draft), {
        class: "quiet danger small",
        "aria-label": `Delete ${draft.title}`,
      }),
    ),
  );
  return (
    rows.length > 0 &&
    h(
      "section.card.stack",
      { key: "drafts" },
      h("h2", "Your drafts"),
      h("ul.bare.stack.drafts", rows),
    )
  );
}
