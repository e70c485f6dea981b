// The workshop's page: the rules on one side, and what they do on the other.

import { api } from "../lib/api.js";
import { button, byId, field, h, morph } from "../lib/dom.js";
import { holdKey, noteTable, takeFromLink } from "../lib/keys.js";
import { openSheet } from "../parts/sheet.js";
import { bench, isBusy, open, settled, undo, wholeText } from "./bench.js";
import { draftOf, lastDraft, savedDrafts } from "./drafts.js";
import { fillControls, inFormWords, placeMistake } from "./fields.js";
import { form } from "./form.js";
import { linkTo, rulesFrom, saveFile, stem } from "./links.js";
import { results, resultsDependOn } from "./results.js";
import { startPage } from "./start.js";
import { textEditor } from "./text.js";

const page = { starting: true, editor: "form", charts: false, notice: "", opening: false };
const editorPane = h("section.editor", { "aria-label": "The rules" });
const resultsPane = h("section.results.stack", { "aria-label": "What the rules do", tabindex: 0 });
const panes = h("div", { key: "panes" }, editorPane, resultsPane);
const editors = {
  form: h("div.stack.sheaf", { key: "form" }),
  text: h("div.stack.sheaf", { key: "text" }),
};
const drawnFrom = new Map();

/** The big parts are drawn only when something that they show has changed. */
function drawPart(root, sources, build) {
  if (sources.every((source, n) => source === drawnFrom.get(root)?.[n])) return false;
  drawnFrom.set(root, sources);
  morph(root, build());
  return true;
}

function show(facts) {
  Object.assign(page, facts);
  draw();
}

function draw() {
  const notice =
    page.notice &&
    h(
      "p.notice.row.spread",
      { key: "notice", role: "status" },
      page.notice,
      button("Dismiss", () => show({ notice: "" }), { class: "small" }),
    );
  byId("main").classList.toggle("bench", !page.starting);
  if (page.starting) return morph(byId("main"), notice, startPage(begin));

  // Text that is not TOML has no form, so it can only be mended as text.
  if (bench.read && !bench.outline) page.editor = "text";
  panes.className = `panes ${page.editor}${page.charts ? " charting" : ""}`;
  morph(byId("main"), toolbar(), notice, panes, status());
  morph(editorPane, tabs(), editors[page.editor]);
  drawPart(resultsPane, resultsDependOn(), results);
  resultsPane.setAttribute("aria-busy", isBusy());
  (page.editor === "form" ? drawForm : drawText)();
}

function drawForm() {
  const { outline, mistake, study } = bench;
  const drawn = drawPart(
    editors.form,
    [outline, mistake, study?.aims.length > 0],
    () => outline && form(),
  );
  if (drawn && mistake) placeMistake(editors.form, mistake);
  fill();
}

function drawText() {
  const { draft, mistake } = bench;
  drawPart(editors.text, [draft.rules, draft.pending.length, mistake], textEditor);
  if (byId("toml").value !== draft.rules) byId("toml").value = draft.rules;
}

function fill() {
  if (bench.outline && !bench.draft.pending.length) fillControls(editors.form);
}

function begin(draft, notice = "") {
  Object.assign(page, { starting: false, editor: "form", charts: false, notice });
  open(draft);
  editorPane.scrollTop = resultsPane.scrollTop = 0;
  scrollTo(0, 0);
  document.querySelector("h1").focus();
}

const toolbar = () =>
  h(
    "header.toolbar",
    h("h1", { tabindex: -1 }, bench.draft.title),
    h(
      "div.row",
      button("New or open", () => show({ starting: true, notice: "" })),
      h("a.button", { href: "/workshop/stakes" }, "Stakes"),
      button("Share", () =>
        openSheet("Share these rules", sharing, () => wholeText().then(linkTo)),
      ),
      button("Download", download),
      h("a.button", { href: `/sheet?draft=${bench.draft.id}`, target: "_blank" }, "Print"),
      button("Play these rules", play, { class: "primary", "aria-disabled": page.opening }),
    ),
  );

function tabs() {
  const tab = (label, facts, pressed, extra) =>
    button(label, () => (show(facts), scrollTo(0, 0)), { "aria-pressed": pressed, ...extra });
  const editing = (editor) => page.editor === editor && !page.charts;
  return h(
    "div.tabs",
    tab("Form", { editor: "form", charts: false }, editing("form"), {
      disabled: bench.read && !bench.outline,
    }),
    tab("TOML", { editor: "text", charts: false }, editing("text")),
    tab("Charts", { charts: true }, page.charts, { class: "narrow-only" }),
    button("Undo", undo, { class: "quiet", disabled: !bench.history.length }),
  );
}

/** Always in view: what is wrong, or else, on a phone, the headline figures. */
function status() {
  const { mistake, problem, study, refusal } = bench;
  const figures = study?.figures
    .filter(({ label }) => label !== "Temptation")
    .map(({ label, value }) => h("span", `${label} `, h("b", value)));
  const trouble =
    problem ||
    (mistake && (page.editor === "form" ? inFormWords(mistake.problem) : mistake.problem));
  return h(
    "footer.status",
    { class: trouble && "troubled" },
    h("p", { role: "status" }, trouble || refusal || figures),
    mistake && study && h("span.soft.behind", "The charts show the last version with no mistake."),
    mistake && !problem && button("Show me", goToMistake, { class: "small" }),
  );
}

function goToMistake() {
  show({ charts: false });
  const { line } = bench.mistake;
  const text = byId("toml");
  const start = text?.value
    .split("\n", (line ?? 1) - 1)
    .reduce((length, one) => length + one.length + 1, 0);
  text?.setSelectionRange(start, start);
  document.querySelector("[aria-invalid=true]")?.focus({ preventScroll: true });
  byId("mistake").scrollIntoView({ block: "center" });
}

function sharing(link) {
  const copy = ({ target }) => {
    byId("link").select();
    // The clipboard API needs HTTPS, which a table on a home network does not have.
    target.textContent = document.execCommand("copy") ? "Copied" : "Copy it from the box";
  };
  const onlyHere = /^(localhost|127\..*|\[::1\])$/.test(location.hostname);
  return [
    field(
      "Link",
      h("input", { id: "link", readonly: true, value: link }),
      "The link holds the rules as they are now. Whoever opens it gets a copy of their own.",
    ),
    onlyHere &&
      h(
        "p.notice",
        "This address works only on a computer that runs splitdice. For anyone else, start it with “splitdice serve --lan”, or send them the downloaded file.",
      ),
    h("p", button("Copy", copy, { class: "primary" })),
  ];
}

async function download() {
  const rules = await wholeText();
  saveFile(`${stem(bench.draft.title)}.toml`, rules, "application/toml");
}

async function play() {
  if (page.opening) return;
  await settled();
  if (bench.mistake) return goToMistake();
  show({ opening: true });
  try {
    const { table, key } = await api("/tables", { body: { rules: bench.draft.rules } });
    holdKey(table, { key, role: "gm", seat: 0 });
    noteTable(table, { title: bench.draft.title, seen: Date.now() });
    location.assign(`/t/${table}`);
  } catch (error) {
    show({ opening: false, notice: error.message });
  }
}

async function arrive() {
  const shared = takeFromLink("rules");
  try {
    const kept = savedDrafts().length ? " Your other drafts are under “New or open”." : "";
    if (shared)
      return begin(
        draftOf(await rulesFrom(shared)),
        `These rules came by link, and this copy is yours.${kept}`,
      );
  } catch (error) {
    page.notice = error.message;
  }
  if (!bench.draft && lastDraft()) begin(lastDraft(), page.notice);
  else draw();
}

bench.redraw = draw;
addEventListener("focusout", () => setTimeout(fill));
addEventListener("hashchange", arrive);
addEventListener("pageshow", ({ persisted }) => persisted && show({ opening: false }));
arrive();
