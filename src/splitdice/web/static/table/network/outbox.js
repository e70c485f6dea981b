// Getting a move to the server exactly once, through a lost network and even a reload.

import { api, requestId } from "../../lib/api.js";
import { recall, remember } from "../../lib/keys.js";
import { bySocket } from "../session.js";
import { changed, route, table } from "../state.js";

/** @import { View } from "../../lib/types.js" */
/** @typedef {{type: string} & Record<string, unknown>} Move */
/** @typedef {{key: string, move: Move, request: string, waiting: boolean}} Parcel */

const FIRST_WAIT = 300;
const LONGEST_WAIT = 4000;
const REFUSED = 400;
const SHELF = `outbox.${table.id}`;

/** @returns {Parcel | undefined} */
const shelved = () => recall(SHELF, "sessionStorage");
/** @param {Parcel | null} parcel */
const shelve = (parcel) => remember(SHELF, parcel, "sessionStorage");

/** The move that was still on its way when the page was last closed or reloaded. */
export const leftOver = () => (shelved()?.waiting ? shelved() : undefined);

/**
 * @param {Move} move
 * @param {string} key
 * @returns {Promise<View>}
 */
export async function deliver(move, key) {
  // A move keeps its id until it is acknowledged, since even an error may hide one that was saved.
  const last = shelved();
  const again = last?.key === key && JSON.stringify(last.move) === JSON.stringify(move);
  const parcel = { key, move, request: again ? last.request : requestId(), waiting: true };
  shelve(parcel);
  for (let tries = 0; ; tries++) {
    try {
      const view = await sendOnce({ ...move, request: parcel.request }, key);
      shelve(null);
      table.unsent = false;
      return view;
    } catch (error) {
      if (/** @type {{status: number}} */ (error).status) {
        shelve({ ...parcel, waiting: false });
        table.unsent = false;
        throw error;
      }
      changed({ unsent: true });
      await pause(Math.min(FIRST_WAIT * 2 ** tries, LONGEST_WAIT));
    }
  }
}

/**
 * @param {Move} body
 * @param {string} key
 * @returns {Promise<View>}
 */
async function sendOnce(body, key) {
  // On the socket, the changed view comes before the reply.
  const reply = await bySocket(body, key);
  if (reply?.error) throw Object.assign(new Error(reply.error.message), { status: REFUSED });
  return reply ? table.view : (await api(route("/moves"), { body, key, patience: 15 })).view;
}

/** @param {number} milliseconds Or less, if the network comes back first. */
function pause(milliseconds) {
  return new Promise((done) => {
    setTimeout(done, milliseconds);
    addEventListener("online", done, { once: true, signal: AbortSignal.timeout(milliseconds) });
  });
}
