// What stands between a person and the table: joining, a hand-over, or a way that is shut.

import { api, requestId } from "../lib/api.js";
import { button, field, h, submitted } from "../lib/dom.js";
import { holdKey, remember } from "../lib/keys.js";
import { changed, route, seatKeys, table } from "./state.js";

const NAME_LENGTH = 60;

export const closedDoor = (message, retry) => () =>
  h(
    "div.card.stack.door",
    h("h1", "This table is closed to you"),
    h("p", message),
    h(
      "p.row",
      retry && button("Try again", retry),
      h("a.button", { href: "/" }, "Back to the games"),
    ),
  );

export function handOver(held, view, enter) {
  const name = held.seat
    ? (view.characters.find(({ seat }) => seat === held.seat)?.name ?? "the next player")
    : `the ${view.has_gm ? "GM" : "host"}`;
  return () =>
    h(
      "div.felt.door",
      { id: "move", tabindex: -1 },
      h("h1", `Pass to ${name}`),
      h("p", "What comes next is secret. Everyone else, look away."),
      button(`I am ${name}`, enter, { class: "primary" }),
    );
}

export function joinDoor(key, { title, premise, players, unclaimed, seats_free }, sit) {
  // One id for every try, so that a retry finds the seat that a lost reply was about.
  const request = requestId();

  function enter(held) {
    remember(`invite.${table.id}`, null, "sessionStorage");
    sit(held);
  }

  async function join(who) {
    if (table.busy) return;
    changed({ busy: true, problem: "" });
    try {
      const joined = await api(route("/join"), { key, body: { request, ...who } });
      const held = { key: joined.key, role: "seat", seat: joined.seat };
      holdKey(table.id, held);
      enter(held);
    } catch (error) {
      changed({ busy: false, problem: error.message });
    }
  }

  const own = seatKeys().findLast(({ role }) => role === "seat");
  const name = { name: "name", required: true, maxlength: NAME_LENGTH, autocomplete: "nickname" };
  return () =>
    h(
      "div.card.stack.door",
      h("p.eyebrow", "You are invited to play"),
      h("h1", title),
      h("p.tale", premise),
      players.length > 0 && h("p.soft", `At the table: ${players.join(", ")}`),
      own && button("Back to your seat", () => enter(own), { class: "primary" }),
      unclaimed.map(({ seat, name }) => button(`I am ${name}`, () => join({ seat }))),
      seats_free > 0
        ? h(
            "form.stack",
            { onsubmit: submitted((data) => join({ name: data.get("name") })) },
            field(own ? "Or add a player to this device" : "Your name", h("input", name)),
            h("button", { class: !own && "primary" }, "Join the table"),
          )
        : !own &&
            !unclaimed.length &&
            h("p.notice", "Every seat is taken. If one is yours, ask the host for its link."),
    );
}
