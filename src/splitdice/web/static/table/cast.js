// The characters and the panels that the whole table shares.

import { h } from "../lib/dom.js";
import { panel } from "../parts/panels.js";
import { isAloft } from "./felt.js";
import { chosen } from "./options.js";
import { mainPrompt, table } from "./state.js";

/** Where the picked option would leave the meters, unless a further choice decides that. */
function shifts() {
  const previews = chosen(mainPrompt())?.previews;
  return previews?.length === 1 ? previews[0].shifts : [];
}

function card({ seat, name, player, retired, ending, hidden, panels }) {
  const mine = seat === table.view.seat;
  return h(
    "li.card.stack.character",
    { key: seat, class: mine && "mine" },
    h(
      "header.row",
      h("h2", name),
      player !== name && h("span.soft", player),
      mine && h("span.badge", "you"),
      (retired || ending) &&
        h("span.badge.ended", [retired && "retired", ending].filter(Boolean).join(": ")),
    ),
    panels.map((one) => panel(one, mine ? shifts() : [])),
    hidden && h("p.soft", "Their tracks are secret."),
  );
}

export function cast() {
  const { characters, seat } = table.view;
  const ordered = [...characters].sort((a, b) => (b.seat === seat) - (a.seat === seat));
  return h("ul.bare.cast", { key: "cast", "aria-label": "Characters" }, ordered.map(card));
}

export function board() {
  const all = table.view.panels;
  const draw = (one) => panel(one, shifts());
  const card = (one) =>
    h(
      "div.card",
      { key: one.type, class: `holds-${one.type}${isAloft(one) ? " grounded" : ""}` },
      draw(one),
    );
  // Pictures of how things stand come first, and small panels share a card.
  const pictures = all.filter(({ type }) => type === "ladder" || type === "scales");
  const small = all.filter(({ type }) => type === "tags" || type === "meter");
  return (
    all.length > 0 &&
    h(
      "section.board",
      { key: "board" },
      h("h2.unseen", "On the table"),
      pictures.map(card),
      small.length > 0 && h("div.card.stack", small.map(draw)),
      all.filter(({ type }) => type === "notebook").map(card),
    )
  );
}
