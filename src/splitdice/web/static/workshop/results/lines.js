// A sweep as lines. Each has its own marker and dashes, so colour is never the only cue.

import { h } from "../../lib/dom.js";
import { WIDTH, canvas, clipped } from "../bars.js";

/**
 * @typedef {{label: string, values: (number | null)[]}} Line
 * @typedef {{title: string, axis: string, across: (number | string)[], lines: Line[], chances: boolean}} LineChart
 */

const MARKERS = [
  "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
  "M-3-3h6v6h-6z",
  "M0-4.5l4 7.5h-8z",
  "M0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
];
const DASHES = ["", "6 3", "2 3"];
const TONES = ["good", "red", "blue", "neutral", "muted"];
const [LEFT, RIGHT, FLOOR, TALL] = [40, WIDTH - 24, 160, 148];

/** Round numbers that take in these values and 0. @param {number[]} values */
function ticksFor(values) {
  const [low, high] = [Math.min(0, ...values), Math.max(1e-9, ...values)];
  const unit = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = [1, 2, 5, 10].map((n) => n * unit).find((size) => (high - low) / size <= 5) ?? unit;
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step - 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, n) => (first + n) * step);
}

/** @param {LineChart} chart */
export function lineChart({ title, axis, across, lines, chances }) {
  const points = across.map(String);
  const ticks = ticksFor(lines.flatMap(({ values }) => values.filter((value) => value !== null)));
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  const x = (/** @type {number} */ n) =>
    LEFT + 10 + ((RIGHT - LEFT - 10) * n) / Math.max(1, points.length - 1);
  const y = (/** @type {number} */ value) => FLOOR - (TALL * (value - low)) / (high - low);
  const every = Math.ceil(
    (Math.max(...points.map(({ length }) => length)) * 6.5 + 8) / (x(1) - x(0)),
  );
  const tickText = (/** @type {number} */ value) =>
    value.toLocaleString("en", {
      style: chances ? "percent" : "decimal",
      notation: "compact",
      maximumSignificantDigits: 3,
    });
  /** @param {number} n @param {(number[] | null)[]} spots A gap is a value that is infinite or unknown. */
  const stroke = (n, spots) =>
    h(
      "g",
      { class: `tone-${TONES[n % TONES.length]}` },
      h("path.line", {
        d: spots.map((spot, at) => (spot ? `${spots[at - 1] ? "L" : "M"}${spot}` : "")).join(""),
        "stroke-dasharray": DASHES[n % DASHES.length],
      }),
      spots.map(
        (spot) =>
          spot &&
          h("path.mark", { d: MARKERS[n % MARKERS.length], transform: `translate(${spot})` }),
      ),
    );
  const legend = lines.length > 1 ? lines : [];
  return canvas(FLOOR + 38 + 17 * legend.length, `${title}, over ${axis}. Its numbers follow.`, [
    ticks.map((value) => [
      h("line.rule", { x1: LEFT, x2: WIDTH, y1: y(value), y2: y(value) }),
      h("text.end.faint", { x: LEFT - 4, y: y(value) + 4 }, tickText(value)),
    ]),
    lines.map(({ values }, n) =>
      stroke(
        n,
        values.map((value, at) => (value === null ? null : [x(at), y(value)])),
      ),
    ),
    points.map((point, n) => n % every === 0 && h("text.mid", { x: x(n), y: FLOOR + 15 }, point)),
    h("text.mid.faint", { x: (LEFT + WIDTH) / 2, y: FLOOR + 31 }, axis),
    legend.map(({ label }, n) => {
      const top = FLOOR + 45 + 17 * n;
      return [
        stroke(n, [
          [LEFT, top],
          [LEFT + 26, top],
        ]),
        h("text", { x: LEFT + 38, y: top + 4 }, clipped(label, 40)),
      ];
    }),
  ]);
}
