// The notebook: its pages by kind, one page with where it was mentioned, and writing one.

import { button, h } from "../../lib/dom.js";
import { markup, pageLink } from "../../parts/markup.js";
import { openSheet, redrawSheet } from "../../parts/sheet.js";
import { submitForm } from "../answering/forms.js";
import { entry } from "../journal/entries.js";
import { attempt, useTool } from "../moves.js";
import { ask, query, table, watching } from "../state.js";
import { listedTools, openForm } from "./tools.js";

/** @import { Line, Values } from "../../lib/types.js" */

/**
 * @typedef {object} Page
 * @property {string} id
 * @property {string} title
 * @property {string} kind
 * @property {string} heading
 * @property {string} text
 * @property {string} html
 * @property {boolean} hidden
 * @property {number} author
 * @property {string} writing
 */
/** @typedef {{pages: Page[], mentions: Line[]}} Found */

const PAGES_WITHOUT_SEARCH = 6;
const HOW = "Keep pages on people, places and open threads. A note links to one as [[Mara]].";

/** @type {(wishes?: Parameters<typeof query>[0]) => Promise<Found>} */
const fetchPages = (wishes) => ask(`/notebook${query(wishes)}`);

/**
 * A sheet that is fetched again whenever the story has changed.
 * @type {(title: string, draw: (found: Found) => unknown, load: () => Promise<Found>) => void}
 */
function openFollowing(title, draw, load) {
  const mark = () => `${table.view?.revision} ${table.view?.journal.at(-1)?.number}`;
  let seen = mark();
  /** @type {Found | undefined} */
  let latest;
  async function refresh() {
    const asked = (seen = mark());
    const found = await load().catch(() => latest);
    if (asked === seen) latest = found;
    redrawSheet();
  }
  /** @param {Found} first */
  function follow(first) {
    if (seen !== mark()) refresh();
    return draw(latest ?? first);
  }
  openSheet(title, follow, load);
}

export function openNotebook() {
  let search = "";
  const searchBox = () =>
    h("input", {
      type: "search",
      placeholder: "Search",
      "aria-label": "Search the notebook",
      /** @param {{target: HTMLInputElement}} event */
      oninput({ target }) {
        search = target.value.toLowerCase();
        redrawSheet();
      },
    });
  const fits = (/** @type {Page} */ { title, text }) =>
    search.split(" ").every((word) => `${title} ${text}`.toLowerCase().includes(word));
  const item = (/** @type {Page} */ { id, title, hidden }) =>
    button(hidden ? `${title} (hidden)` : title, () => openPage(title), { key: id });

  /** @param {Found} found */
  function draw({ pages }) {
    const shown = pages.filter(fits);
    const section = (/** @type {string} */ heading) => [
      h("h3.eyebrow", heading),
      h("div.menu", shown.filter((page) => page.heading === heading).map(item)),
    ];
    return [
      pages.length > PAGES_WITHOUT_SEARCH && searchBox(),
      [...new Set(shown.map(({ heading }) => heading))].map(section),
      h("p.soft", { role: "status" }, pages.length && !shown.length ? "Nothing found." : HOW),
      writer("New page", {}),
    ];
  }
  openFollowing("Notebook", draw, fetchPages);
}

/** @param {string} title */
export function openPage(title) {
  /** @param {Line} line */
  const mention = (line) =>
    line.page ? h("li", { key: line.number }, "The page ", pageLink(line.page)) : entry(line);
  /** @param {Found} found */
  const draw = ({ pages, mentions }) => [
    pages.length > 0 &&
      pages[0].title.toLowerCase() !== title.toLowerCase() &&
      h("p.soft", `It is now called ${pages[0].title}.`),
    pages.map(shownPage),
    !pages.length && [h("p.soft", "It has no page yet."), writer("Begin its page", { title })],
    mentions.length > 0 && [
      h("h3.eyebrow", "Mentioned in"),
      h("ol.bare.journal", mentions.map(mention)),
    ],
    button("All pages", openNotebook),
  ];
  openFollowing(title, draw, () => fetchPages({ title }));
}

/** @param {Page} page */
function shownPage(page) {
  const { id, title, kind, text, html, hidden, author, writing } = page;
  const mayRemove = !watching() && [0, author].includes(table.view.seat);
  /** @type {(question: string, tool: string, more?: Values) => () => Promise<unknown>} */
  const ifSure = (question, tool, more) => async () =>
    confirm(question) && (await useTool(tool, { writing, ...more })) && openNotebook();
  const was = { was: text, "was-title": title, "was-kind": kind };
  const remove = ifSure(`Remove the page ${title} for good?`, "remove-line", { author });
  return h(
    "section.stack",
    { key: id },
    hidden && h("p.notice", "Hidden: only you can read this at the table."),
    html ? markup(html) : h("p.written", text),
    h(
      "div.menu",
      writer("Edit", { title, kind, text, page: id, ...was }, hidden),
      hidden && button("Reveal to everyone", ifSure(`Show everyone ${title}?`, "reveal-line")),
      mayRemove && button("Remove", remove, { class: "danger" }),
    ),
  );
}

/** @type {(label: string, start: Values, hidden?: boolean) => unknown} */
const writer = (label, start, hidden = false) =>
  !watching() &&
  button(
    label,
    attempt(() => write(start, hidden)),
  );

/**
 * @param {Values} start What the form begins with. A `page` is rewritten.
 * @param {boolean} hidden Whether that page is.
 */
async function write(start, hidden) {
  const tool = (await listedTools()).find(({ id }) => id === "write-page");
  const readers = hidden ? "Only you can read it at the table." : "Everyone can read it.";
  const fields = (tool?.fields ?? [])
    .filter(({ id }) => !(start.page && id === "hidden"))
    .map((one) => ({
      ...one,
      ...(one.id in start && { default: `${start[one.id]}`, required: true }),
      ...(start.page && one.id === "title" && { label: "Name" }),
      ...(start.page && one.id === "text" && { readers }),
    }));
  const form = { id: "write-page", subject: `${start.page ?? start.title ?? ""}`, fields };
  /** @type {Page | undefined} As someone else has left it, if that is why a save was refused. */
  let theirs;

  /** @param {Values} given */
  async function save(given) {
    const done = await useTool(form.id, given);
    if (!table.view) return done;
    if (done) {
      openPage(`${given.title}`);
    } else {
      const { pages } = await fetchPages().catch(() => ({ pages: [] }));
      theirs = pages.find(({ id, text }) => id === start.page && text !== given.was);
      redrawSheet();
    }
    return done;
  }
  const clash = (/** @type {Page} */ { text }) =>
    h(
      "div.notice.stack.clash",
      h("p", "The page now says:"),
      h("p.written", { tabindex: 0 }, text),
      button("Replace it with mine", () => submitForm(form, (own) => save({ ...own, was: text }))),
    );
  openForm(start.page ? `${start.title}` : "New page", form, save, () => ({
    below: theirs && clash(theirs),
  }));
}
