// The faces that this table has rolled, set against what fair dice would give.

import { api } from "../lib/api.js";
import { byId, h, morph } from "../lib/dom.js";
import { heldTable, recall } from "../lib/keys.js";
import { ROOT, siteUrl } from "../lib/site.js";
import { diceRow } from "../parts/dice.js";

// With fewer rolls of each face than this, the chi-squared test says little.
const FEWEST_EXPECTED = 5;

/** The chance that fair dice stray at least this far: the chi-squared distribution's upper tail. */
export function chanceOfStraying(statistic, freedom) {
  if (!statistic) return 1;
  const [a, x] = [freedom / 2, statistic / 2];
  if (x > 500) return 0;
  let term = Math.exp(-x) * x ** a;
  for (let n = a; n > 0; n--) term /= n;
  if (freedom % 2) term /= Math.sqrt(Math.PI);
  let below = 0;
  for (let n = 1; n < x || term > 1e-12; n++) {
    below += term;
    term *= x / (a + n);
  }
  return Math.max(0, 1 - below);
}

function verdict(counts, expected) {
  if (expected < FEWEST_EXPECTED) return "That is too few to judge by.";
  const statistic = counts.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
  const percent = Math.round(100 * chanceOfStraying(statistic, counts.length - 1));
  return `Fair dice are at least this uneven at ${percent ? `about ${percent}` : "under 1"}% of tables.`;
}

function tally([colour, counts]) {
  const rolled = counts.reduce((sum, count) => sum + count);
  const expected = rolled / counts.length;
  const top = Math.max(...counts, 2 * expected);
  const row = (count, n) =>
    h(
      "tr",
      h("th", { scope: "row" }, diceRow([[colour.replace(/ d\d+$/, ""), n + 1]])),
      h("td", count),
      h("td", expected.toFixed(1)),
      h(
        "td",
        h(
          "div.bar",
          h("div.fill", { vars: { from: 0, to: count / top } }),
          h("div.notch", { vars: { at: expected / top } }),
        ),
      ),
    );
  return h(
    "section.card.panel",
    { class: colour },
    h("h2", `${rolled} ${colour} ${rolled === 1 ? "die" : "dice"}`),
    h("p.soft", verdict(counts, expected)),
    h(
      "table.tally",
      h(
        "thead",
        h(
          "tr",
          ["Face", "Rolled", "Fair"].map((name) => h("th", name)),
          h("td"),
        ),
      ),
      h("tbody", counts.map(row)),
    ),
  );
}

const id = location.pathname.slice(ROOT.length).split("/")[2];
// The seat that this tab was last showing, so that no other seat's secret rolls are counted.
const key = recall(`key.${id}`, "sessionStorage") ?? heldTable(id).keys.at(-1)?.key;
const show = (...content) => morph(byId("tallies"), content);

byId("back").href = siteUrl(`/t/${id}${location.search}`);
api(`/tables/${id}/faces`, { key }).then(
  ({ counts }) => {
    const tallies = Object.entries(counts).map(tally);
    show(tallies.length ? tallies : h("p.notice", "It has rolled nothing here yet."));
  },
  (error) => show(h("p.problem", { role: "alert" }, error.message)),
);
