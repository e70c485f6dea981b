// The socket that updates arrive on. It finds out when it is dead and comes back by itself.

import { ROOT } from "../lib/site.js";
import { patched } from "./network/patching.js";

const PING_EVERY = 15_000;
const PONG_WITHIN = 6_000;
const LONGEST_WAIT = 4_000;

/** `receive` gets each message, and `lost` hears of each failure. Returns `{send, request, close}`. */
export function connect(path, key, { receive, lost }) {
  let socket, timer, view;
  const awaited = new Map();
  let failures = 0;
  const listening = new AbortController();
  const after = (delay, act) => {
    clearTimeout(timer);
    timer = setTimeout(act, delay);
  };

  function open() {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${ROOT}/api${path}`);
    after(2 * PONG_WITHIN, fail);
    socket.onopen = () => send({ key, patches: true });
    socket.onclose = fail;
    socket.onmessage = ({ data }) => {
      failures = 0;
      after(PING_EVERY, check);
      const message = JSON.parse(data);
      if (message.type === "view") view = message.view;
      if (message.type === "patch")
        return receive({ type: "view", view: (view = patched(view, message)) });
      awaited.get(message.request)?.(message);
      awaited.delete(message.request);
      receive(message);
    };
  }

  function hangUp() {
    clearTimeout(timer);
    if (socket) socket.onclose = socket.onmessage = socket.onopen = null;
    socket?.close();
    socket = view = null;
    for (const settle of awaited.values()) settle(null);
    awaited.clear();
  }

  function fail() {
    hangUp();
    after(Math.min(250 * 2 ** failures++, LONGEST_WAIT) * (0.5 + Math.random() / 2), open);
    lost();
  }

  // A phone that slept may hold a socket that only looks open.
  function check() {
    if (!socket) return open();
    send({ type: "ping" });
    after(PONG_WITHIN, fail);
  }

  function send(message) {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  }

  const on = (name, act) => addEventListener(name, act, { signal: listening.signal });
  on("online", check);
  on("offline", fail);
  on("visibilitychange", () => document.hidden || check());
  open();
  return {
    send,
    /** Resolves to the reply to a move, or to null if the socket cannot bring one. */
    request(move) {
      if (!view) return null;
      send(move);
      after(PONG_WITHIN, fail);
      return new Promise((settle) => awaited.set(move.request, settle));
    },
    close() {
      listening.abort();
      hangUp();
    },
  };
}
