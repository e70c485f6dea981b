// The map of best play: a letter for the keep to hope for, at each place on the tracks.

import { h } from "../lib/dom.js";
import { canvas, clipped } from "./bars.js";

const WIDTH = 400;
const NARROWEST_CELL = 25;

/** Whether the map needs more room than other charts get. */
export const isWide = ({ across }) => across.length > 14;

export function mapChart(chart, words) {
  const { across, down, cells, legend } = chart;
  const left = down.length ? 48 : 4;
  const width = isWide(chart) ? left + 8 + NARROWEST_CELL * across.length : WIDTH;
  const wide = Math.min(44, (width - left - 8) / across.length);
  const tall = down.length ? Math.min(30, 450 / down.length) : 34;
  const floor = tall * cells.length + 2;
  const middle = left + (wide * across.length) / 2;
  const x = (n) => left + n * wide;
  const y = (n) => floor - (n + 1) * tall;
  const every = Math.ceil((Math.max(...across.map((n) => `${n}`.length)) * 6.5 + 4) / wide);
  // Keeps of one colour differ in depth of shade, and always in their letter.
  const look = legend.map(({ tone }, key) => ({
    class: `tone-${tone}`,
    vars: {
      depth: [0.5, 0.2, 0.35][
        legend.slice(0, key).filter((other) => other.tone === tone).length % 3
      ],
    },
  }));
  // A run of like cells is one block with one letter, which keeps a big map calm.
  const block =
    (row) =>
    ({ key, first, length }) => [
      h("rect.cell", {
        ...look[key],
        x: x(first),
        y: y(row),
        width: wide * length - 1,
        height: tall - 1,
      }),
      h(
        "text.mid.symbol",
        {
          x: x(first + length / 2) - 1,
          y: y(row - 0.5) + 4,
          class: length === 1 && wide < 32 && legend[key].symbol.length > 2 && "tight",
        },
        legend[key].symbol,
      ),
    ];
  const corners = cells.flatMap((row, up) =>
    row.map(({ sacrifice }, n) => (sacrifice ? `M${x(n + 1) - 1} ${y(up)}h-5l5 5z` : "")),
  );
  const seams = across.slice(1).map((_, n) => `M${x(n + 1) - 0.5} 2V${floor}`);
  const tracks = [chart.across_label, chart.down_label].filter(Boolean).join(" and ");
  const drawing = [
    h("path.seams", { d: seams.join("") }),
    cells.map((row, n) => runsOf(row).map(block(n))),
    h("path", { d: corners.join("") }),
    across.map(
      (value, n) =>
        n % every === 0 && h("text.mid.faint", { x: x(n + 0.5), y: floor + 13 }, `${value}`),
    ),
    down.map((value, n) => h("text.end.faint", { x: left - 5, y: y(n - 0.5) + 4 }, `${value}`)),
    h("text.mid", { x: middle, y: floor + 30 }, clipped(chart.across_label, 40)),
    down.length > 0 &&
      h(
        "text.mid",
        { transform: `translate(11 ${floor / 2}) rotate(-90)` },
        clipped(chart.down_label, Math.max(8, floor / 7)),
      ),
  ];
  return h(
    "div.map",
    { vars: { width: `${width}px` } },
    h(
      "div.scroll",
      isWide(chart) ? { tabindex: 0, role: "group", "aria-label": "Map" } : {},
      canvas(floor + 36, `${chart.title}, over ${tracks}. Its numbers follow.`, drawing, width),
    ),
    h(
      "ul.bare.legend",
      legend.map(({ symbol, text }, key) => h("li", h("b.swatch", look[key], symbol), words(text))),
      cells.flat().some((one) => one.sacrifice) &&
        h("li", h("b.swatch.cornered"), "Here it sometimes pays to pass over a success"),
    ),
  );
}

function runsOf(row) {
  const runs = [];
  row.forEach(({ key }, first) => {
    if (runs.at(-1)?.key === key) runs.at(-1).length += 1;
    else runs.push({ key, first, length: 1 });
  });
  return runs;
}
