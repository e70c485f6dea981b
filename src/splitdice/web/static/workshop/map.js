// The map of best play: a letter for the keep to hope for, at each place on the tracks.

import { h } from "../lib/dom.js";
import { canvas, clipped } from "./bars.js";

const WIDTH = 420;

export function mapChart(chart, words) {
  const { across, down, cells, legend } = chart;
  const left = down.length ? 48 : 4;
  const wide = Math.min(44, (WIDTH - left - 8) / across.length);
  const tall = down.length ? Math.min(Math.max(wide, 15), 30, 380 / down.length) : 34;
  const floor = tall * cells.length + 2;
  const middle = left + (wide * across.length) / 2;
  const x = (n) => left + n * wide;
  const y = (n) => floor - (n + 1) * tall;
  const every = Math.ceil((Math.max(...across.map((n) => `${n}`.length)) * 6.5 + 4) / wide);
  // Keeps of one colour differ in depth of shade, and always in their letter.
  const look = legend.map(({ tone }, key) => ({
    class: `tone-${tone}`,
    vars: { depth: [0.5, 0.2, 0.35][legend.slice(0, key).filter((other) => other.tone === tone).length % 3] },
  }));
  const cell = (row) => ({ key, sacrifice }, n) => [
    h("rect.cell", { ...look[key], x: x(n), y: y(row), width: wide - 1, height: tall - 1 }),
    h("text.mid", { x: x(n + 0.5) - 0.5, y: y(row - 0.5) + 3.5 }, legend[key].symbol),
    sacrifice && h("path.corner", { d: `M${x(n + 1) - 1} ${y(row)}h-6l6 6z` }),
  ];
  const tracks = [chart.across_label, chart.down_label].filter(Boolean).join(" and ");
  const drawing = [
    cells.map((row, n) => row.map(cell(n))),
    across.map((value, n) => n % every === 0 && h("text.mid.faint", { x: x(n + 0.5), y: floor + 13 }, `${value}`)),
    down.map((value, n) => h("text.end.faint", { x: left - 5, y: y(n - 0.5) + 4 }, `${value}`)),
    h("text.mid", { x: middle, y: floor + 30 }, clipped(chart.across_label, 40)),
    down.length > 0 && h("text.mid", { transform: `translate(11 ${floor / 2}) rotate(-90)` }, clipped(chart.down_label, Math.max(8, floor / 7))),
  ];
  return h(
    "div.map",
    canvas(floor + 36, `${chart.title}, over ${tracks}. Its numbers follow.`, drawing, WIDTH),
    h(
      "ul.bare.legend",
      legend.map(({ symbol, text }, key) => h("li", h("b.swatch", look[key], symbol), words(text))),
      cells.flat().some((one) => one.sacrifice) && h("li", h("b.swatch.cornered"), "Here it sometimes pays to pass over a success"),
    ),
  );
}
