// The centre of the page: endings, the dice, the seat's move, and who is awaited.

import { button, h } from "../lib/dom.js";
import { withDice } from "../parts/dice.js";
import { icon } from "../parts/icons.js";
import { openSheet } from "../parts/sheet.js";
import { felt } from "./felt.js";
import { openInvite } from "./invite.js";
import { lines } from "./lines.js";
import { undo } from "./moves.js";
import { dock, isHousekeeping, promptForm, sideButton } from "./prompt.js";
import { sit, switchTo } from "./session.js";
import {
  changed,
  character,
  hostKey,
  isMain,
  keyTo,
  mainPrompt,
  seatName,
  table,
  watching,
} from "./state.js";

const MOST_ACTIONS = 3;

const isFarewell = ({ id }) => id === "epilogue" || id === "new";
const sideActions = () =>
  table.view.prompts.filter((one) => !isMain(one) && !isHousekeeping(one) && !isFarewell(one));
const openActions = () =>
  openSheet("More to do", () =>
    h(
      "div.menu",
      sideActions().map((one) => sideButton(one)),
    ),
  );

export function stage() {
  const { view, next, proxy } = table;
  const prompt = mainPrompt();
  const others = view.prompts.filter((one) => isMain(one) && one !== prompt);
  const sides = sideActions();
  const crowded = sides.length > MOST_ACTIONS;
  const gathering = view.seats_to_fill > 0 || !view.characters.length;
  return h(
    "div.stack.stage",
    proxy !== null &&
      h(
        "p.notice.row.spread",
        { key: "proxy" },
        `You are answering for ${seatName(proxy)}.`,
        button("Back to your seat", () => sit(table.held)),
      ),
    endings(),
    gathering ? lobby() : felt(prompt),
    h(
      "section.stack.move",
      { key: "move", id: "move", tabindex: -1, "aria-label": "Your move" },
      h(
        "header.question",
        prompt && !next ? h("h2", withDice(prompt.text)) : !gathering && idle(),
        view.undo &&
          button([icon("undo"), "Undo"], undo, {
            class: "quiet",
            title: view.undo.text,
            "aria-label": view.undo.text,
          }),
      ),
      next ? passOn(next) : prompt && promptForm(prompt),
      view.waiting.map(awaited),
      h(
        "div.row.actions",
        { key: "actions" },
        others.map((one) =>
          button(one.label, () => changed({ tab: one.id, next: null }), { key: one.id }),
        ),
        sides.slice(0, crowded ? MOST_ACTIONS - 1 : MOST_ACTIONS).map((one) => sideButton(one)),
        crowded && button("More…", openActions, { key: "more" }),
      ),
    ),
  );
}

function lobby() {
  const wanted = Math.max(1, table.view.seats_to_fill);
  return h(
    "section.felt.lobby",
    { key: "lobby" },
    h("h2", "The table is set"),
    h("p", `Play begins when ${wanted} more ${wanted > 1 ? "players join" : "player joins"}.`),
    hostKey() && button("Invite players", openInvite, { class: "primary" }),
  );
}

function idle() {
  const { outcome, waiting, seat } = table.view;
  if (outcome || waiting.length || watching() || character(seat)?.retired) return null;
  return h(
    "p.soft",
    seat
      ? "Nothing is asked of you just now."
      : "Set the scene. The players roll when the story calls for it.",
  );
}

const passOn = (held) =>
  dock(`Pass to ${seatName(held.seat)}`, {
    onclick: () => table.busy || switchTo(held),
    beside: button("Stay", () => changed({ next: null })),
  });

function awaited({ seat, text }) {
  const held = !watching() && keyTo(seat);
  const action = held
    ? button(`Play as ${seatName(seat)}`, () => switchTo(held))
    : table.held.role === "gm" &&
      seat > 0 &&
      button(`Answer for ${seatName(seat)}`, () => sit(table.held, { proxy: seat }));
  return h("p.row.spread.waiting", { key: text }, h("span", `${text}.`), !table.next && action);
}

/** An ending holds the table until the next roll, and its own player's until they move on. */
function endings() {
  const { view } = table;
  const story = lines().filter((line) => !line.undone);
  const since = story.slice(story.findLastIndex((line) => line.kind === "roll") + 1);
  const fresh = since.filter((line) => line.kind === "ending");
  const ended = view.characters.filter(
    (one) =>
      one.retired && (one.seat === view.seat || fresh.some((line) => line.seat === one.seat)),
  );
  const card = (key, ...body) => h("section.ending", { key }, body);
  const epilogues = (seat) =>
    since.filter(
      (line) => line.seat === seat && line.kind === "note" && line.text.startsWith("Epilogue: "),
    );
  return [
    ended.map(({ seat, name, ending, ending_text }) =>
      card(
        `ending ${seat}`,
        h("p.eyebrow", `An ending${ending ? `: ${ending}` : ""}`),
        h("h2", `${name}’s story ends`),
        h("p.tale", ending_text),
        epilogues(seat).map((line) => h("p.tale", line.text)),
        seat === view.seat &&
          h(
            "div.row",
            view.prompts
              .filter(isFarewell)
              .map((one, n) => sideButton(one, { class: !n && "primary" })),
          ),
      ),
    ),
    // Not every ending retires someone: a world may fall, or a prisoner break in secret.
    fresh
      .filter(({ seat, text }) => !character(seat)?.retired && text !== view.outcome)
      .map(({ number, text, secret }) =>
        card(number, h("p.eyebrow", secret ? "A secret ending" : "An ending"), h("p.tale", text)),
      ),
    view.outcome &&
      (ended.length
        ? h("p.notice", view.outcome)
        : card("outcome", h("p.eyebrow", "The end"), h("h2", view.outcome))),
  ];
}
