// A track: a meter, a two-way meter, a staged track, or a plain count if it has no top.

import { h } from "../lib/dom.js";
import { emblem } from "./dice.js";

const OPPOSITE = { red: "blue", blue: "red" };
const MOST_CELLS = 30;

/** `after` is where a choice that is not yet confirmed would leave it. */
export function meter(track, after = track.value) {
  const { label, value, colour, stages = [] } = track;
  const twoWay = track.min == null || track.min < 0;
  const reach = Math.max(5, Math.abs(value), Math.abs(after));
  const min = track.min ?? -reach;
  const max = track.max ?? (twoWay ? reach : stages.length && Math.max(reach, stages.at(-1).at));
  const place = (n) => (n - min) / (max - min);
  const signed = (n) => (twoWay && n > 0 ? `+${n}` : n);
  const side = (n) => (n < 0 ? OPPOSITE[colour] : (n || !twoWay) && colour);
  const span = (kind, a, b) =>
    h(`div.${kind}`, {
      key: kind,
      class: side(a + b),
      vars: { from: place(Math.min(a, b)), to: place(Math.max(a, b)) },
    });
  const notch = (at) => h("div.notch", { vars: { at: place(at) } });
  const barProps = {
    role: "meter",
    "aria-label": label,
    "aria-valuenow": value,
    "aria-valuemin": min,
    "aria-valuemax": max,
    "aria-valuetext": twoWay
      ? `${Math.abs(value)} ${value < 0 ? track.low_label : value ? track.high_label : ""}`
      : `${value} of ${max}`,
    vars: { cells: max - min > MOST_CELLS ? 1 : max - min },
  };
  const end = (n, name) => h("span", side(n) && emblem(side(n)), name);
  return h(
    "div.panel.meter",
    { key: track.track, class: side(value) },
    h(
      "header",
      h(
        "span",
        colour && !twoWay && emblem(colour),
        label,
        track.secret && h("small.soft", " secret"),
      ),
      h(
        "span.reading",
        h("b", signed(value), after !== value && ` → ${signed(after)}`),
        !twoWay && track.max != null && ` / ${max}`,
      ),
    ),
    (twoWay || track.max != null || stages.length > 0) &&
      h(
        "div.bar",
        barProps,
        span("fill", Math.min(max, Math.max(min, 0)), value),
        after !== value && span("ghost", value, after),
        twoWay && max > 0 && notch(0),
        stages.map((stage) => notch(stage.at)),
      ),
    twoWay && h("footer", end(-1, track.low_label), end(1, track.high_label)),
    stages.length > 0 && h("ol.stages.bare", stages.map(stageItem)),
  );
}

const stageItem = ({ at, name, marked }) =>
  h("li", { class: marked && "marked" }, marked ? `✓ ${name}` : `${name} at ${at}`);
