// What the rules do: headline figures, findings, and charts with their numbers.

import { button, field, h } from "../lib/dom.js";
import { grid } from "../parts/grid.js";
import { barChart, percent } from "./bars.js";
import { ask, bench, retype } from "./bench.js";
import { inFormWords } from "./fields.js";
import { saveFile, stem } from "./links.js";
import { loyaltyChart } from "./loyalty.js";
import { isWide, mapChart } from "./map.js";
import { LEANS } from "./scoring.js";

const ORDER = ["endings", "lengths", "totals", "hits", "leans", "reds", "loyalty", "policy"];
const LEAN = new RegExp(`^(${Object.keys(LEANS).join("|")})(, | or )?`);
const tablesOpen = new Set();

/** A text that opens with leans, such as `tie or red-high (+1 Red)`, with those in plain words. */
function spelledOut(text) {
  const [opening, lean, joiner] = LEAN.exec(text) ?? [];
  if (!lean) return text;
  const rest = text.slice(opening.length);
  return LEANS[lean].words + (joiner ? ` / ${spelledOut(rest)}` : rest);
}

/** All that `results` reads, by which the page knows when to draw them again. */
export const resultsDependOn = () => {
  const { draft, study, refusal, mistake } = bench;
  return [
    study,
    refusal,
    Boolean(mistake && !study),
    draft.id,
    draft.pinned,
    draft.pinned === draft.good,
    [...tablesOpen].join(),
  ];
};

export function results() {
  const { study, refusal, mistake } = bench;
  const warning =
    refusal &&
    h(
      "p.notice.refusal",
      { key: "refusal" },
      refusal,
      study && " The charts show the last version that could be worked out.",
      button("Try again", () => ask({}), { class: "small" }),
    );
  if (!study)
    return (
      warning ||
      h(
        "p.soft",
        mistake ? "The charts will come once the mistake is mended." : "Working out the odds…",
      )
    );
  const exhibits = [...study.exhibits].sort(
    (a, b) => ORDER.indexOf(a.chart.id) - ORDER.indexOf(b.chart.id),
  );
  return [
    warning,
    h(
      "div.controls",
      { key: "controls" },
      chooser("Strategy", "strategy", study.strategies),
      pinning(),
    ),
    h("dl.figures", study.figures.map(figure)),
    findings(study),
    h("div.exhibits", { key: "exhibits" }, exhibits.map(exhibit)),
  ];
}

const chooser = (label, wish, choices) =>
  field(
    label,
    h(
      "select",
      { key: JSON.stringify(choices), onchange: ({ target }) => ask({ [wish]: target.value }) },
      choices.map(({ name, text }) =>
        h("option", { value: name, selected: name === bench.study[wish] }, text),
      ),
    ),
  );

function pinning() {
  const { pinned, good } = bench.draft;
  const pin = () => ask({ pinned: bench.draft.good });
  if (!pinned) return h("div.row", button("Pin to compare", pin));
  const moved = pinned !== good;
  return h(
    "div.row",
    button("Unpin", () => ask({ pinned: null })),
    moved && [button("Pin this", pin), button("Go back to pinned", () => retype(pinned, null))],
    !moved && h("span.soft", "Pinned. Now change a rule."),
  );
}

const figure = ({ label, value, note, pinned }) =>
  h(
    "div.card",
    { key: label },
    h("dt.eyebrow", label),
    h("dd", h("b", value), h("p.soft", note), pinned && h("p.pinned", `Pinned: ${pinned}`)),
  );

const findings = ({ findings, gaps }) =>
  h(
    "section.card.findings",
    h("h2", "Findings"),
    h(
      "ul",
      findings.map(({ kind, text }) =>
        h("li", { class: kind === "skipped" ? "soft" : "warning" }, inFormWords(text)),
      ),
      !findings.length && h("li.fine", "Nothing in these rules looks amiss."),
      gaps.map((gap) => h("li", { class: gap.includes("Too big") ? "warning" : "soft" }, gap)),
    ),
  );

function drawing(chart, pinned) {
  const strategy = (name) => bench.study.strategies.find((one) => one.name === name)?.text ?? name;
  if (chart.kind === "bars")
    return barChart(chart, pinned, chart.id === "leans" ? spelledOut : String);
  if (chart.kind === "loyalty") return loyaltyChart(chart, pinned, strategy);
  return [mapChart(chart, spelledOut), pinned && [h("h3", "Pinned"), mapChart(pinned, spelledOut)]];
}

function exhibit({ chart, pinned, numbers, csv }) {
  const isMap = chart.kind === "map";
  const toggle = ({ target }) => {
    tablesOpen[target.open ? "add" : "delete"](chart.id);
    bench.redraw();
  };
  const download = () =>
    saveFile(`${stem(bench.draft.title)}-${chart.id}.csv`, `\ufeff${csv}`, "text/csv");
  return h(
    "section.card.exhibit",
    {
      key: chart.id,
      class: isMap && [chart, pinned].some((one) => one && isWide(one)) && "wide",
      "aria-label": chart.title,
    },
    h("header", h("h2", chart.title), h("p.soft", chart.strategy)),
    isMap && chooser("Playing for", "aim", bench.study.aims),
    chart.note && h("p.note", chart.note),
    pinned &&
      (!isMap || pinned.note) &&
      h("p.pinned", !isMap && h("span.hollow"), "Pinned", pinned.note && `: ${pinned.note}`),
    drawing(chart, pinned),
    h(
      "footer",
      h(
        "details",
        { ontoggle: toggle, open: tablesOpen.has(chart.id) },
        h("summary", "Numbers"),
        tablesOpen.has(chart.id) && table(chart.title, numbers),
      ),
      button("CSV", download, { class: "quiet small", "aria-label": `CSV of ${chart.title}` }),
    ),
  );
}

function table(title, { columns, rows, percents }) {
  const shown = (value, n) => {
    if (typeof value !== "number") return value ?? (columns[n] === "Value" ? "infinite" : "");
    return percents.includes(columns[n])
      ? percent(value, 2)
      : value.toLocaleString("en", { maximumFractionDigits: 3 });
  };
  return grid({ title: `Numbers of ${title}`, columns, rows: rows.map((row) => row.map(shown)) });
}
