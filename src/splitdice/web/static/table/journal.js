// The running journal, newest first, under the box for narration.

import { download } from "../lib/api.js";
import { button, h, submitted } from "../lib/dom.js";
import { withDice } from "../parts/dice.js";
import { fetchEarlier, lines } from "./lines.js";
import { attempt, move } from "./moves.js";
import { changed, route, table, watching } from "./state.js";

const NOTE_LENGTH = 4000;
const PAGE = 30;
const REMARKS = {
  typed: "real dice",
  by_gm: "answered by the GM",
  secret: "secret",
  undone: "undone",
};
const drafts = new Map();
let shown = PAGE;

function entry(line) {
  const remarks = Object.keys(REMARKS)
    .filter((flag) => line[flag])
    .map((flag) => REMARKS[flag]);
  return h(
    "li",
    { key: line.number, class: `is-${line.kind}` },
    line.speaker && h("b", `${line.speaker}: `),
    h(line.undone ? "s" : "span", line.kind === "note" ? line.text : withDice(line.text)),
    remarks.length > 0 && h("small.soft", ` (${remarks.join(", ")})`),
  );
}

function narration() {
  const { seat } = table.view;
  const send = submitted(async (data, form) => {
    const text = data.get("text");
    if (!(await move({ type: "note", text }))) return;
    // Whatever was typed while it was on its way stays in the box.
    const box = form.elements.text;
    drafts.set(seat, (box.value = box.value.replace(text, "")));
  });
  const box = {
    name: "text",
    rows: 2,
    required: true,
    maxlength: NOTE_LENGTH,
    placeholder: "Tell what happens…",
    "aria-label": "Narration",
    oninput: ({ target }) => drafts.set(seat, target.value),
    onkeydown(event) {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
        event.target.form.requestSubmit();
    },
  };
  return h(
    "form.narration",
    { key: seat, onsubmit: send },
    h("textarea", box, drafts.get(seat)),
    h("button", "Tell"),
  );
}

async function showEarlier() {
  shown += PAGE;
  if (lines().length < shown) await fetchEarlier();
  changed();
}

const save = () =>
  download(route("/journal.md"), `splitdice-${table.id}.md`, { key: table.held.key });

export function journal() {
  const latest = lines().slice(-shown);
  return h(
    "section.card.stack.journal",
    { key: "journal", "aria-label": "Journal" },
    h(
      "header.row.spread",
      h("h2", "Journal"),
      button("Download", attempt(save), { class: "quiet" }),
    ),
    !watching() && narration(),
    h("ol.bare", latest.map(entry).reverse()),
    latest[0]?.number > 0 && button("Show earlier", attempt(showEarlier)),
  );
}
