// A closed server lets only its owner begin tables.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { recall } from "../lib/keys.js";

/** @returns {string | undefined} */
export const ownerKey = () => recall("owner");

/** @returns {Promise<boolean>} Whether this browser may only join tables. */
export const isShutOut = async () => !ownerKey() && (await api("/site")).closed;

export const closedNotice = () =>
  h(
    "p.notice",
    "Only this server’s owner begins tables here. To play, open the invite link that your GM sent. ",
    "If the server is yours, open the owner’s link that it printed when it started.",
  );
