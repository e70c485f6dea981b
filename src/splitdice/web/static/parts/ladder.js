// The totals 2 to 12, with good outcomes' pawns on the left and bad ones' on the right.

import { h } from "../lib/dom.js";
import { grid } from "./grid.js";

const RUNGS = [12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2];

export function climb({ pawns, total }) {
  const lanes = (side) => pawns.filter((pawn) => pawn.side === side).map(lane);
  const rungs = RUNGS.map((n) => h("div", { class: n === total && "rolled" }, n));
  return h(
    "div.climb",
    { "aria-hidden": true },
    lanes("good"),
    h("div.rungs", rungs),
    lanes("bad"),
  );
}

export function ladder({ title, pawns, odds, total }) {
  return h(
    "div.panel.ladder",
    h("h3.eyebrow", title, total != null && ` · rolled ${total}`),
    h(
      "div.ladder-body",
      climb({ pawns, total }),
      h(
        "ul.stack.bare",
        pawns.map((pawn) => outcome(pawn, total)),
      ),
      odds.rows.length > 0 && grid(odds),
    ),
  );
}

function lane({ name, side, target, label }) {
  // A pawn that is off the ladder waits just past its end.
  const vars = { rung: Math.min(12.5, Math.max(1.5, target)) };
  const mark = { never: "✕", always: "✓" }[label] ?? label;
  return h("div.lane", { key: side + name, class: side, vars }, h("span.pawn", mark));
}

function outcome({ name, side, target, label, chance, working = [] }, total) {
  const happened = side === "good" ? total >= target : total <= target;
  return h(
    "li",
    { class: side },
    h("span.pawn", label),
    h("b", ` ${name}`),
    h(
      "p.soft",
      `${side} · ${chance}`,
      total != null && h("b", happened ? " · happens" : " · does not happen"),
    ),
    h(
      "ul.working.bare",
      working.map((line) => h("li", line)),
    ),
  );
}
