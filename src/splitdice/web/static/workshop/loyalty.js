// The price of loyalty: what each strategy gets from a roll, and which way it is carried.

import { h } from "../lib/dom.js";
import { WIDTH, canvas, clipped, percent } from "./bars.js";

const GAIN = 105;
const [CENTRE, REACH] = [240, 82];

export function loyaltyChart(chart, pinned, words) {
  const bySuccess = chart.rows[0].success != null;
  const gain = (row) => (bySuccess ? (row.success ?? 0) : row.mean);
  const all = [...chart.rows, ...(pinned?.rows ?? [])];
  const most = bySuccess ? 1 : Math.max(1e-9, ...all.map(gain));
  const widest = Math.max(1e-9, ...all.map((row) => Math.abs(row.drift)));
  const step = pinned ? 44 : 36;
  const drift = ({ drift }) => ({
    x: CENTRE + (Math.min(drift, 0) * REACH) / widest,
    width: (Math.abs(drift) * REACH) / widest,
  });

  function row(now, n) {
    const was = pinned?.rows.find(({ strategy }) => strategy === now.strategy);
    const length = (one) => (GAIN * gain(one)) / most;
    const toBlue = now.drift > 0;
    return h(
      "g",
      { transform: `translate(1 ${38 + n * step})` },
      h(
        "text",
        { y: 12, class: now.chosen && "chosen" },
        now.chosen && "▸ ",
        clipped(words(now.strategy), 48),
      ),
      h("rect.mark.tone-good", { y: 17, height: 11, rx: 2, width: length(now) }),
      h(
        "text",
        { x: length(now) + 4, y: 27 },
        bySuccess ? percent(now.success) : now.mean.toFixed(2),
      ),
      h("rect.mark", {
        class: toBlue ? "tone-blue" : "tone-red",
        y: 17,
        height: 11,
        ...drift(now),
      }),
      h("line.bracket", { x1: CENTRE, x2: CENTRE, y1: 15, y2: 30 }),
      h(
        "text",
        { x: CENTRE + (toBlue ? -5 : 5), y: 27, class: toBlue && "end" },
        Math.abs(now.drift).toFixed(2),
      ),
      was && [
        h("rect.was", { y: 31, height: 6, width: length(was) }),
        h("rect.was", { y: 31, height: 6, ...drift(was) }),
      ],
    );
  }
  return canvas(
    38 + chart.rows.length * step,
    `${chart.title}, for ${chart.rows.length} strategies. Its numbers follow.`,
    [
      h("text.faint", { y: 11 }, bySuccess ? "Chance of success" : chart.mean_label),
      h("text.mid.faint", { x: CENTRE, y: 11 }, chart.drift_label),
      h("text.end", { x: CENTRE - 5, y: 27 }, `← ${clipped(chart.red, 13)}`),
      h("text", { x: CENTRE + 5, y: 27 }, `${clipped(chart.blue, 12)} →`),
      h("line.rule", { x2: WIDTH, y1: 33, y2: 33 }),
      chart.rows.map(row),
    ],
  );
}
