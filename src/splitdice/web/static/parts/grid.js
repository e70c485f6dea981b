// Rows of text, and the pages that are made of them.

import { h } from "../lib/dom.js";

/** A table. Without `columns` it is a list of names and values. */
export function grid({ title, columns = [], rows, empty }, cell = (text) => text) {
  if (!rows.length) return h("p.soft", empty || "Nothing yet.");
  const named = !columns.length;
  const row = (texts) =>
    h(
      "tr",
      texts.map((text, n) => h(named && !n && texts.length > 1 ? "th" : "td", cell(text))),
    );
  const head = (name) => (name ? h("th", { scope: "col" }, name) : h("td"));
  return h(
    "div.scroll",
    // A wide table may scroll sideways, which a keyboard can do only if it takes focus.
    columns.length > 2 ? { tabindex: 0, role: "group", "aria-label": title || "Table" } : {},
    h(
      "table",
      { class: named && rows[0].length > 1 && "pairs" },
      !named && h("thead", h("tr", columns.map(head))),
      h("tbody", rows.map(row)),
    ),
  );
}

const BLOCKS = {
  heading: ({ text }) => h("h3", text),
  paragraph: ({ text }) => h("p", text),
  items: ({ items, numbered }) =>
    h(
      numbered ? "ol" : "ul",
      items.map((item) => h("li", item)),
    ),
  grid,
};

/** A document such as a game's manual, less its title. */
export const prose = (blocks) =>
  h(
    "div.stack.prose",
    blocks.filter((b) => b.level !== 1).map((b) => BLOCKS[b.type](b)),
  );
