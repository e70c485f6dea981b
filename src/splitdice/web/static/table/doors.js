// What stands between a person and the table: joining, a hand-over, or a way that is shut.

import { api, requestId } from "../lib/api.js";
import { button, field, h, submitted } from "../lib/dom.js";
import { holdKey, remember } from "../lib/keys.js";
import { siteUrl } from "../lib/site.js";
import { changed, route, seatKeys, seatName, table } from "./state.js";

const NAME_LENGTH = 60;

export const LOST_SEAT =
  "To get your seat back, open the link to it that you kept, or copy it from Menu on a device where you are still seated. Or else the GM or host makes you a new one, under Menu, Absent players and lost seats.";

export const closedDoor = (message, retry, advice) => () =>
  h(
    "div.card.stack.door",
    h("h1", "This table is closed to you"),
    h("p", message),
    advice && h("p.notice", advice),
    h(
      "p.row",
      retry && button("Try again", retry),
      h("a.button", { href: siteUrl("/") }, "Back to the games"),
    ),
  );

/** `view` is the last seat's, and lends nothing but the names. */
export function handOver(held, view, sit) {
  const name = seatName(held.seat, view);
  const other = (one) =>
    one.seat !== held.seat &&
    button(`Pass to ${seatName(one.seat, view)}`, () =>
      changed({ door: handOver(one, view, sit) }),
    );
  return () => [
    h(
      "div.felt.door",
      { id: "move", tabindex: -1 },
      h("h1", `Pass to ${name}`),
      h("p", "What comes next is secret. Everyone else, look away."),
      button(`I am ${name}`, () => sit(held), { class: "primary" }),
    ),
    h("details", h("summary", "Someone else"), h("div.menu", seatKeys().map(other))),
  ];
}

export function joinDoor(
  key,
  { name: called, title, premise, players, unclaimed, seats_free },
  sit,
) {
  // One id for every try, so that a retry finds the seat that a lost reply was about.
  const request = requestId();
  let taken = false;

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
      const same = (name) => !name.localeCompare(who.name?.trim(), [], { sensitivity: "accent" });
      taken = !who.name || players.some(same);
      changed({ busy: false, problem: error.message });
    }
  }

  const own = seatKeys().at(-1);
  const name = { name: "name", required: true, maxlength: NAME_LENGTH, autocomplete: "nickname" };
  return () =>
    h(
      "div.card.stack.door",
      h("p.eyebrow", "You are invited to play"),
      h("h1", called || title),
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
        : !own && !unclaimed.length && h("p.notice", "Every seat is taken."),
      taken
        ? h("p.notice", `Is that seat yours? ${LOST_SEAT}`)
        : players.length > unclaimed.length &&
            h("details", h("summary", "I already have a seat here"), h("p", LOST_SEAT)),
    );
}
