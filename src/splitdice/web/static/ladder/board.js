// The ladder with its outcomes beside it, and under it the odds or what the dice brought.

import { button, h } from "../lib/dom.js";
import { diceRow } from "../parts/dice.js";
import { grid } from "../parts/grid.js";
import { climb } from "../parts/ladder.js";
import { openSheet } from "../parts/sheet.js";
import { seatName, table } from "../table/state.js";
import { attemptsIn } from "./attempts.js";

/** @import { Line } from "../lib/types.js" */
/** @import { Attempt, Pawn, Tag } from "./attempts.js" */

const MOST_CHANCES = 4;
const MOST_NAMED = 3;
const AFTERMATH = /^(tags-.*|rolled|escalated|table-row|high|low|ended|scene-missed)$/;

/** @param {Attempt} attempt */
export function board(attempt) {
  const { pawns, dice, open, seat, title } = attempt;
  const rolled = dice.length ? dice.reduce((sum, [, face]) => sum + Number(face), 0) : null;
  const side = (/** @type {string} */ which) =>
    h(
      "div.outcomes",
      { class: which },
      pawns.filter((pawn) => pawn.side === which).map((pawn) => outcome(attempt, pawn)),
    );
  const name = seatName(seat);
  return h(
    "div.card.stakes-board",
    { key: "board" },
    h("h2.eyebrow", title.startsWith(`${name}: `) ? title : `${name}: ${title}`),
    h("div.flanks", side("good"), climb({ pawns, total: rolled }), side("bad")),
    rolled !== null && aftermath(attempt),
    open && odds(attempt),
  );
}

/**
 * @param {Attempt} attempt
 * @param {Pawn} pawn
 */
function outcome(attempt, { name, side, target, label, chance }) {
  const { total, tags } = attempt;
  const happened = total !== null && (side === "good" ? total >= target : total <= target);
  const counting = tags.filter((tag) => tag.outcome === name);
  const verdict = happened ? "happens" : "does not happen";
  return button(
    [
      h("b", name),
      h("span", h("b.target", label), ` ${total === null ? chance : verdict}`),
      h("small", inBrief(counting)),
    ],
    () => openWorking(attempt),
    { key: name, class: `outcome ${happened ? "happened" : ""}` },
  );
}

/**
 * A few tags by name, or more by number. The working has them all.
 * @param {Tag[]} tags
 */
function inBrief(tags) {
  const helping = tags.filter((tag) => tag.helps).length;
  if (tags.length > MOST_NAMED) return `helped by ${helping}, hindered by ${tags.length - helping}`;
  return tags.map((tag) => `${tag.helps ? "−" : "+"}${tag.name}`).join(", ");
}

/** @param {Attempt} attempt */
function odds(attempt) {
  const { chances } = attempt;
  const few = chances.slice(0, MOST_CHANCES).map(([what, p]) => h("span", h("b", p), ` ${what}`));
  const rest = chances.length > MOST_CHANCES && h("span", "and more…");
  return button([h("span.unseen", "Odds: "), few, rest], () => openWorking(attempt), {
    key: "odds",
    class: "quiet chances",
  });
}

/** @param {Attempt} attempt */
function aftermath({ seat, dice }) {
  /** @type {Line[]} */
  const story = table.view.journal.filter((/** @type {Line} */ line) => !line.undone);
  const start = story.findLastIndex((line) => line.what === "outcomes" && line.seat === seat);
  const after = start < 0 ? [] : story.slice(start + 1);
  const end = after.findIndex(({ what = "", kind }) => kind === "event" && !AFTERMATH.test(what));
  const told = after
    .slice(0, end < 0 ? undefined : end)
    .filter(({ what = "" }) => AFTERMATH.test(what));
  return h(
    "div.aftermath",
    { key: "aftermath", role: "status" },
    diceRow(dice),
    h(
      "p",
      h("b", story[start]?.text ?? ""),
      told.map((line) => ` ${line.text}`),
    ),
  );
}

/** @param {Attempt} opened */
function openWorking(opened) {
  openSheet("The odds", () => {
    const attempt = attemptsIn(table.view).find(({ seat }) => seat === opened.seat) ?? opened;
    const working = (/** @type {Pawn} */ pawn) => [
      h("h3", `${pawn.name} ${pawn.label}`),
      h(
        "ul.working.bare",
        pawn.working.map((line) => h("li", line)),
      ),
    ];
    return [
      h("p.soft", attempt.odds.title),
      grid(/** @type {any} */ (attempt.odds)),
      attempt.pawns.map(working),
    ];
  });
}
