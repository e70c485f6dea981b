// Bar charts. Pinned rules are hollow, dashed bars, and every bar is labelled in words or numbers.

import { h } from "../lib/dom.js";

export const WIDTH = 340;
const LETTER = 6.2;

/** Only the impossible is 0%, and only the certain 100%. */
export function percent(chance, places = 1) {
  if (chance <= 0 || chance >= 1) return chance <= 0 ? "0%" : "100%";
  const step = 10 ** -places;
  const shown = (100 * chance).toFixed(places);
  if (shown < step) return `<${step.toFixed(places)}%`;
  return shown >= 100 ? `>${(100 - step).toFixed(places)}%` : `${shown}%`;
}

export const clipped = (text, most) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

export const canvas = (height, label, children, width = WIDTH) =>
  h("svg.chart", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, children);

/** Every label of either version, with each version's bar. */
function paired(chart, pinned) {
  const find = (one, label) => one?.bars.find((bar) => bar.label === label);
  const labels = [...new Set([...chart.bars, ...(pinned?.bars ?? [])].map((bar) => bar.label))];
  const tail = (label) => ({ under: -1e15, over: 1e15 })[label.split(" ")[0]] ?? 0;
  const place = (label) => tail(label) + parseFloat(label.replace(/,|^[a-z ]+/g, ""));
  if (chart.numeric) labels.sort((a, b) => place(a) - place(b));
  return labels.map((label) => ({
    chance: 0,
    ...find(chart, label),
    label: chart.numeric ? label.replace("under ", "<").replace("over ", ">") : label,
    was: pinned && (find(pinned, label)?.chance ?? 0),
  }));
}

export function barChart(chart, pinned, words) {
  const bars = paired(chart, pinned);
  return chart.numeric ? columns(chart, bars) : rows(chart, bars, words);
}

function rows(chart, bars, words) {
  const step = bars[0]?.was == null ? 36 : 47;
  const row = ({ label, chance, was, tone }, n) =>
    h(
      "g",
      { key: label, transform: `translate(1 ${n * step})` },
      h("text", { y: 13 }, clipped(words(label), was == null ? 42 : 30)),
      h(
        "text.end",
        { x: WIDTH - 2, y: 13 },
        percent(chance),
        was != null && ` (was ${percent(was)})`,
      ),
      h("rect.whole", { y: 18, height: 11, rx: 2, width: WIDTH - 2 }),
      h("rect.mark", {
        class: `tone-${tone}`,
        y: 18,
        height: 11,
        rx: 2,
        width: (WIDTH - 2) * chance,
      }),
      was != null && h("rect.was", { y: 32, height: 7, width: (WIDTH - 2) * was }),
    );
  const told = bars.map((bar) => `${words(bar.label)} ${percent(bar.chance)}`).join(", ");
  return canvas(bars.length * step, `${chart.title}: ${told}`, bars.map(row));
}

function columns(chart, bars) {
  const most = Math.max(1e-9, ...bars.flatMap((bar) => [bar.chance, bar.was ?? 0]));
  const [left, floor, tall] = [36, 160, 140];
  const unit = 10 ** Math.floor(Math.log10(most / 4));
  const tick = [1, 2, 5, 10].map((n) => n * unit).find((size) => most / size <= 4);
  const ticks = Array.from({ length: Math.floor(most / tick + 1e-9) + 1 }, (_, n) => n * tick);
  const step = (WIDTH - left - 6) / bars.length;
  const y = (chance) => floor - (tall * chance) / most;
  const middle = (n) => left + step * (n + 0.5);
  const every = Math.ceil((Math.max(...bars.map((bar) => bar.label.length)) * LETTER + 9) / step);
  const width = Math.min(step * 0.8, 48) / (bars[0].was == null ? 1 : 2);
  const column = ({ label, chance, was, tone }, n) => {
    const x = middle(n) - (was == null ? width / 2 : 0);
    const fits = middle(n) + (label.length * LETTER) / 2 <= WIDTH;
    return h(
      "g",
      was != null &&
        h("rect.was", { x: x - width, y: y(was), width: width - 1, height: floor - y(was) }),
      h("rect.mark", { class: `tone-${tone}`, x, y: y(chance), width, height: floor - y(chance) }),
      step > 22 &&
        was == null &&
        h(
          "text.mid.faint",
          { x: middle(n), y: y(chance) - 4 },
          chance < 0.005 && chance ? "<1" : Math.round(100 * chance),
        ),
      n % every === 0 && fits && h("text.mid", { x: middle(n), y: floor + 14 }, label),
    );
  };
  const groups = groupsOf(bars);
  const bracket = ({ group, tone, first, last }, n) => {
    const [from, to] = [middle(first) - step * 0.42, middle(last) + step * 0.42];
    const name = clipped(group, 18) + (tone === "good" ? " ✓" : "");
    const half = (name.length * LETTER) / 2;
    // Names take turns on two lines, since a band is often narrower than its name.
    const x = Math.min(Math.max((from + to) / 2, half), WIDTH - half);
    return h(
      "g",
      h("path.bracket", {
        d: `M${from} ${floor + 18}v4H${to}v-4M${(from + to) / 2} ${floor + 22}v${n % 2 ? 15 : 3}`,
      }),
      h("text.mid", { x, y: floor + (n % 2 ? 48 : 35) }, name),
    );
  };
  const foot = floor + (groups.length ? 66 : 32);
  const peak = bars.reduce((best, bar) => (bar.chance > best.chance ? bar : best));
  return canvas(
    foot + 4,
    `${chart.title}. The likeliest is ${peak.label}, at ${percent(peak.chance)}.`,
    [
      ticks.map((chance) => [
        h("line.rule", { x1: left, x2: WIDTH, y1: y(chance), y2: y(chance) }),
        h(
          "text.end.faint",
          { x: left - 4, y: y(chance) + 4 },
          `${Number((100 * chance).toPrecision(2))}%`,
        ),
      ]),
      bars.map(column),
      groups.map(bracket),
      h(
        "text.mid.faint",
        { x: (left + WIDTH) / 2, y: foot },
        chart.axis,
        bars.some((bar) => bar.tone === "good") && " (✓ succeeds)",
      ),
    ],
  );
}

function groupsOf(bars) {
  const groups = [];
  bars.forEach(({ group, tone }, n) => {
    const open = groups.at(-1);
    if (group && open?.group === group && open.last === n - 1) open.last = n;
    else if (group) groups.push({ group, tone, first: n, last: n });
  });
  return groups;
}
