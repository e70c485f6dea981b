// Headline figures, and charts with their numbers.

import { button, h } from "../../lib/dom.js";
import { grid } from "../../parts/grid.js";
import { barChart, percent } from "../bars.js";
import { LEANS } from "../form/wording.js";
import { saveFile, stem } from "../links.js";
import { loyaltyChart } from "../loyalty.js";
import { isWide, mapChart } from "../map.js";
import { redraw } from "../page.js";
import { lineChart } from "./lines.js";

/**
 * @typedef {{label: string, value: string, note: string, pinned: string}} Figure
 * @typedef {{columns: string[], rows: (string | number | null)[][], percents: string[]}} Numbers
 * @typedef {{chart: any, pinned: any, numbers: Numbers, csv: string}} Exhibit
 *
 * @typedef {object} Setting Where an exhibit is shown.
 * @property {string} subject What its file is named after.
 * @property {import("../page.js").Choice[]} [strategies]
 */

const LEAN = new RegExp(`^(${Object.keys(LEANS).join("|")})(, | or )?`);

/** The charts whose numbers are on show. @type {Set<string>} */
export const tablesOpen = new Set();

/** A text that opens with leans, such as `tie or red-high (+1 Red)`, with those in plain words. @param {string} text @returns {string} */
function spelledOut(text) {
  const [opening, lean, joiner] = LEAN.exec(text) ?? [];
  if (!opening) return text;
  const rest = text.slice(opening.length);
  return LEANS[lean] + (joiner ? ` / ${spelledOut(rest)}` : rest);
}

/** @param {Figure[]} all */
export const figures = (all) =>
  h(
    "dl.figures",
    { key: "figures" },
    all.map(({ label, value, note, pinned }) =>
      h(
        "div.card",
        { key: label },
        h("dt.eyebrow", label),
        h("dd", h("b", value), h("p.soft", note), pinned && h("p.pinned", `Pinned: ${pinned}`)),
      ),
    ),
  );

/** @param {Exhibit} exhibit @param {Setting} setting */
function drawing({ chart, pinned }, { strategies = [] }) {
  const strategy = (/** @type {string} */ name) =>
    strategies.find((one) => one.name === name)?.text ?? name;
  if (chart.kind === "bars")
    return barChart(chart, pinned, chart.id === "leans" ? spelledOut : String);
  if (chart.kind === "loyalty") return loyaltyChart(chart, pinned, strategy);
  if (chart.kind === "lines") return lineChart(chart);
  return [mapChart(chart, spelledOut), pinned && [h("h3", "Pinned"), mapChart(pinned, spelledOut)]];
}

/** @param {Exhibit} shown @param {Setting} setting */
export function exhibit(shown, setting) {
  const { chart, pinned, numbers, csv } = shown;
  const isMap = chart.kind === "map";
  const isOpen = tablesOpen.has(chart.id);
  function toggle() {
    tablesOpen[isOpen ? "delete" : "add"](chart.id);
    redraw();
  }
  // Without the byte-order mark, Excel would not read it as UTF-8.
  const download = () =>
    saveFile(`${stem(`${setting.subject} ${chart.id}`)}.csv`, `\ufeff${csv}`, "text/csv");
  return h(
    "section.card.exhibit",
    {
      key: chart.id,
      class: isMap && [chart, pinned].some((one) => one && isWide(one)) && "wide",
      "aria-label": chart.title,
    },
    h("header", h("h3", chart.title), h("p.soft", chart.strategy)),
    chart.note && h("p.note", chart.note),
    pinned &&
      (!isMap || pinned.note) &&
      h("p.pinned", !isMap && h("span.hollow"), "Pinned", pinned.note && `: ${pinned.note}`),
    drawing(shown, setting),
    h(
      "footer.row.spread",
      button("Numbers", toggle, {
        class: "opener small",
        "aria-expanded": isOpen,
        "aria-label": `Numbers of ${chart.title}`,
      }),
      button("CSV", download, { class: "quiet small", "aria-label": `CSV of ${chart.title}` }),
    ),
    isOpen && table(chart.title, numbers),
  );
}

/** @param {string} title @param {Numbers} numbers */
function table(title, { columns, rows, percents }) {
  /** @param {string | number | null} value @param {number} n */
  function shown(value, n) {
    if (typeof value !== "number") return value ?? (columns[n] === "Value" ? "infinite" : "");
    return percents.includes(columns[n])
      ? percent(value, 2)
      : value.toLocaleString("en", { maximumFractionDigits: 3 });
  }
  return grid(
    /** @type {any} */ ({
      title: `Numbers of ${title}`,
      columns,
      rows: rows.map((row) => row.map(shown)),
    }),
  );
}
