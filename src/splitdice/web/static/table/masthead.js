// The bar across the top: the game, the seat, and the ways to the rules and the menu.

import { button, h } from "../lib/dom.js";
import { icon } from "../parts/icons.js";
import { openInvite } from "./invite.js";
import { openMenu, openRules, openSeats } from "./menu.js";
import { hostKey, seatKeys, seatName, table, watching } from "./state.js";

const tool = (name, label, onclick) =>
  button([icon(name), h("span.label", label)], onclick, {
    key: name,
    class: "quiet",
    "aria-label": label,
  });

export function masthead() {
  const { view } = table;
  const home = h(
    "a.brand",
    { href: "/" },
    h("img", { src: "/static/icon.svg", alt: "All tables", width: 28, height: 28 }),
  );
  if (!view || table.door) return h("header.masthead", home);
  const who = watching() ? "Watching" : `Playing as ${seatName(view.seat)}`;
  return h(
    "header.masthead",
    home,
    h("div.titles", h("h1", view.title), h("p", who)),
    !watching() && seatKeys().length > 1 && tool("seats", "Switch seat", openSeats),
    hostKey() && tool("invite", "Invite", openInvite),
    tool("rules", "Rules", openRules),
    tool("menu", "Menu", openMenu),
  );
}
